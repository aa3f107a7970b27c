"""One token for a whole campaign, and what it may and may not see."""

import json
from contextlib import contextmanager

import pytest

from tests.support.campaign import Campaign
from tests.support.combat import RUN, Combat, ok, refused
from tests.support.feed import Feed


@pytest.fixture
def campaign(api):
    return Campaign(api)


@contextmanager
def following(fight, token=None, **query):
    headers = {"Authorization": f"Bearer {token}" if token else ""}
    with fight.api.stream("GET", f"{fight.url}/stream", headers=headers, params=query) as response:
        feed = Feed(response)
        feed.until("state")
        yield feed


def yours(state):
    return [it["id"] for it in state["combatants"] if it["yours"]]


def test_one_token_plays_every_fight(campaign):
    seat = campaign.seat("astrid")
    for _ in range(2):
        fight = campaign.fight()
        assert campaign.state(seat["token"])["fight"] == fight.id
        declared = ok(fight.declare("astrid", RUN, seat["token"]))
        assert {event["actor"] for event in declared["events"]} == {seat["id"]}
        refused(fight.declare("bjorn", RUN, seat["token"]), 403, "not_your_combatant")
        refused(fight.post("close", seat["token"]), 403, "game_master_only")
        ok(fight.post("close"))


def test_a_campaigns_tokens_reach_nothing_else(campaign, api):
    other = Campaign(api)
    fight = campaign.fight()
    for token in (campaign.gm_token, campaign.seat("astrid")["token"]):
        refused(other.get("", token), 403)
        refused(other.fight("bandit", start=False).get("", token), 404)
        refused(Combat(api).get("", token), 404)
    refused(campaign.get("", fight.opened["gm_token"]), 403)
    refused(api.get(f"/v1/combats/{campaign.id}"), 404, "unknown_combat")
    refused(api.get(f"/v1/campaigns/{fight.id}"), 404, "unknown_campaign")
    assert campaign.id not in [it["id"] for it in ok(api.get("/v1/combats"))["items"]]


def test_a_fight_that_has_not_started_does_not_exist_for_a_seat(campaign):
    token = campaign.seat("astrid")["token"]
    fight = campaign.fight(start=False, name="Ambush")
    for route in ("", "events", "export", "stream", "timeline"):
        refused(fight.get(route, token), 404, "unknown_combat")
    refused(fight.post("entropy", token, entropy="hello"), 404)

    def all_seen():
        routes = ("", "characters", "combats", "events", "export")
        return " ".join(campaign.get(route, token).text for route in routes)

    assert (fight.id in all_seen(), "Ambush" in all_seen()) == (False, False)
    ok(fight.post("close"))
    refused(fight.get("", token), 404)
    assert (fight.id in all_seen(), "Ambush" in all_seen()) == (False, False)


@pytest.mark.parametrize("sheets", ["secret", "open"])
def test_a_seat_sees_its_party_and_never_the_bestiary(api, sheets):
    campaign = Campaign(api, options={"sheets": sheets})
    token = campaign.seat("astrid")["token"]
    ok(campaign.post("characters", id="wyrm", name="Wyrm", preset="knight", kind="creature", side="party"))
    ok(campaign.post("characters", id="villain", name="Villain", preset="knight", side="foes"))
    for id in ("wyrm", "villain"):
        ok(campaign.patch(f"characters/{id}", damage=2, add_conditions=["prone"], hidden=True))
        ok(campaign.patch(f"characters/{id}", hidden=False, sheet={"wits": 3}, counters={"eggs": 1}))
        refused(campaign.get(f"characters/{id}", token), 404)
    ok(campaign.post("rests", heal=1))
    ok(campaign.request("DELETE", "characters/bandit"))
    assert list(campaign.characters(token)) == ["astrid", "bjorn"]
    seen = " ".join(
        campaign.get(route, token).text for route in ("", "characters", "events", "export")
    ).lower()
    assert [word for word in ("wyrm", "villain", "bandit", "eggs") if word in seen] == []
    refused(campaign.post("seats", name="Sly", characters=["wyrm"]), 422, "not_a_character")
    refused(campaign.patch("characters/astrid", kind="creature"), 422, "has_a_seat")


def test_a_changed_seat_changes_open_fights_and_sees_past_ones_as_it_did(campaign):
    seat = campaign.seat("astrid")
    past = campaign.fight()
    ok(past.declare("bjorn", RUN))
    ok(past.post("close"))
    seen, fight = past.events(seat["token"]), campaign.fight()
    with following(fight, seat["token"]) as feed:
        ok(campaign.patch(f"seats/{seat['id']}", characters=["bjorn"]))
        feed.until("reset")
    with following(fight, seat["token"]) as feed:
        assert yours(feed.heard[-1].data["state"]) == ["bjorn"]
    refused(fight.declare("astrid", RUN, seat["token"]), 403)
    ok(fight.declare("bjorn", RUN, seat["token"]))
    assert (past.events(seat["token"]), yours(past.state(seat["token"]))) == (seen, ["astrid"])


def test_a_latecomer_watches_past_fights_and_plays_the_present_one(campaign):
    past = campaign.fight()
    ok(past.post("close"))
    fight = campaign.fight()
    token = campaign.seat("astrid")["token"]
    assert (yours(past.state(token)), yours(fight.state(token))) == ([], ["astrid"])
    with following(past, token) as feed:
        assert feed.events


@pytest.mark.parametrize("ending", [("DELETE", ""), ("POST", "/reissue")])
def test_an_ended_token_stops_in_every_fight_and_feed(campaign, ending):
    seat = campaign.seat("astrid")
    past = campaign.fight()
    ok(past.post("close"))
    fight = campaign.fight()
    ticket = ok(past.post("tickets", seat["token"]))["ticket"]
    with following(past, ticket=ticket) as old, following(fight, seat["token"]) as live:
        ended = ok(campaign.request(ending[0], f"seats/{seat['id']}{ending[1]}"))
        for feed in (old, live):
            assert feed.until("end")["code"] == "unauthorised"
            assert "heartbeat" not in [message.kind for message in feed.heard]
    for log in (campaign, past, fight):
        refused(log.get("", seat["token"]), 401)
    refused(fight.declare("astrid", RUN, seat["token"]), 401)
    refused(past.api.get(f"{past.url}/stream", params={"ticket": ticket}), 401)
    if "token" in ended:
        assert yours(past.state(ended["token"])) == yours(fight.state(ended["token"])) == ["astrid"]


def test_a_fight_has_guests_of_its_own_and_leaves_the_campaigns_seats_alone(campaign):
    seat, fight = campaign.seat("astrid"), campaign.fight()
    guest = fight.seat("bjorn")
    ok(fight.declare("bjorn", RUN, guest["token"]))
    refused(campaign.get("", guest["token"]), 403)
    refused(fight.request("DELETE", f"seats/{seat['id']}"), 409, "campaign_seat")
    refused(fight.post(f"seats/{seat['id']}/reissue"), 409, "campaign_seat")
    assert yours(fight.state(**{"as": seat["id"]})) == ["astrid"]


def test_a_fork_is_the_game_masters_until_he_hands_out_its_tokens(campaign):
    seat = campaign.seat("astrid")
    forked = ok(campaign.fight().post("fork"))
    fork = campaign.fight_of(forked)
    refused(fork.get("", seat["token"]), 404)
    assert yours(fork.state(forked["seats"][0]["token"])) == ["astrid"]
    assert seat["token"] not in json.dumps(forked)


def test_a_closed_fight_leads_a_seat_to_the_next_only_once_that_has_started(campaign):
    token = campaign.seat("astrid")["token"]
    first = campaign.fight()
    ok(first.post("close"))
    second = campaign.fight_of(ok(first.post("next", key="once", combatants=[{"from": "bandit"}])))
    assert (first.state()["next"], first.state(token).get("next")) == (second.id, None)
    ok(second.post("start"))
    ok(first.post("next", key="once", combatants=[{"from": "bandit"}]))
    assert first.state(token)["next"] == second.id


def test_a_seats_page_of_fights_has_no_cursor_to_one_that_has_not_started(campaign):
    token = campaign.seat("astrid")["token"]
    campaign.fight("bandit", start=False)
    campaign.fight()
    assert ok(campaign.get("combats", limit=1))["next"]
    assert ok(campaign.get("combats", token, limit=1))["next"] is None
