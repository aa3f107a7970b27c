"""A seat's combatants can be changed. It then sees the whole log as a seat of its new ones does."""

import pytest

from events.log.files import export
from rules.verification import verify
from tests.support.combat import DUEL, Combat, attack, ok, refused
from tests.support.feed import Table

LURKER = {"id": "lurker", "name": "Lurker", "side": "blue", "preset": "bandit", "hidden": True}


def change(combat, seat, **body):
    return combat.request("PATCH", f"seats/{seat['id']}", json=body)


def test_the_same_token_acts_for_the_new_combatant_and_not_the_old(api):
    combat = Combat(api)
    seat = combat.seat("astrid")
    ok(change(combat, seat, combatants=["bjorn"]))
    refused(combat.declare("astrid", attack("bjorn"), seat["token"]), 403, "not_your_combatant")
    ok(combat.declare("bjorn", attack("astrid"), seat["token"]))
    assert ok(change(combat, seat, name="Åsa"))["state"]["seats"] == [
        {"id": seat["id"], "name": "Åsa", "combatants": ["bjorn"]}
    ]


def test_its_past_and_its_export_are_those_of_its_new_combatant(api):
    combat = Combat(api)
    seat, like_it = combat.seat("astrid"), combat.seat("bjorn")
    then = combat.exchange()["seq"]
    before = combat.events(seat["token"])
    ok(change(combat, seat, combatants=["bjorn"]))
    after = combat.events(seat["token"])
    assert after == combat.events(like_it["token"])
    assert [event for event in before if event not in after]
    past = {it["id"]: it["sheet"] for it in combat.state(seat["token"], at=then)["combatants"]}
    assert (past["astrid"], bool(past["bjorn"])) == (None, True)
    logs = [combat.get("export", token).content for token in (seat["token"], like_it["token"], None)]
    assert logs[0].splitlines()[1:] == logs[1].splitlines()[1:]
    assert [verify(*export.scan(log)).first_fault for log in logs] == [None] * 3


def test_others_are_not_told_of_a_hidden_combatant(api):
    combat = Combat(api, [*DUEL, LURKER])
    seat, other = combat.seat(), combat.seat("astrid")
    ok(change(combat, seat, combatants=["lurker"]))
    ok(combat.request("DELETE", "combatants/lurker"))
    ok(change(combat, seat, name="Renamed"))
    assert "lurker" not in combat.get("export", other["token"]).text + combat.get("", other["token"]).text


@pytest.mark.parametrize(
    ("body", "field"), [({"combatants": ["astrid", "nobody"]}, "combatants[1]"), ({"name": " "}, "name")]
)
def test_a_bad_change_is_refused_by_field(api, body, field):
    combat = Combat(api)
    assert change(combat, combat.seat(), **body).json()["field"] == field
    refused(change(combat, {"id": "s0"}, name="Nobody"), 404, "unknown_seat")


def test_a_feed_starts_again_whether_it_was_open_or_away(api, service):
    table = Table(service, api)
    seat = table.seat("astrid")
    token, route = seat["token"], f"seats/{seat['id']}"
    with table.follow(token) as feed:
        feed.until("state")
        last = ok(table.send("PATCH", route, json={"name": "Only a name"}))["seq"]
        feed.until("state", last)
        changed = ok(table.send("PATCH", route, json={"combatants": ["bjorn"]}))["seq"]
        assert [(message.kind, message.id) for message in feed.messages] == [("reset", 0)]
    with table.follow(token, last=last) as feed:
        feed.until("state")
        assert (feed.heard[0].kind, feed.events) == ("reset", table.events(token))
    with table.follow(token, last=changed) as feed:
        feed.until("state")
        assert len(feed.heard) == 1
