"""`next` can be told whom to take, and the fight before links to it."""

from tests.support.combat import DUEL, Combat, ok, refused
from tests.support.feed import Table

THIRD = {"id": "ulf", "name": "Ulf", "side": "red", "preset": "bandit"}


def test_a_closed_fight_links_to_its_latest_next_and_its_log_stays_as_it_was(api):
    combat = Combat(api)
    seat = combat.seat("astrid")
    receipt = ok(combat.post("close"))["receipt"]
    assert "next" not in combat.state()
    first = ok(combat.post("next", key="first"))["id"]
    assert combat.state(seat["token"])["next"] == first
    second = ok(combat.post("next"))["id"]
    assert ok(combat.post("next", key="first"))["id"] == first
    assert combat.state()["next"] == second
    assert "next" not in Combat(api, opened=ok(combat.post("fork"))).state()
    ok(api.post("/v1/archivals", json={"combat": combat.id, "receipt": receipt}))


def test_an_open_feed_hears_of_the_next_fight(api, service):
    table = Table(service, api)
    table.post("close")
    with table.follow() as feed:
        feed.until("state")
        following = table.post("next")["id"]
        assert feed.until("state")["state"]["next"] == following


def test_it_takes_only_those_named_even_one_who_fled(api):
    combat = Combat(api, [*DUEL, THIRD])
    seat = combat.seat("ulf", "bjorn")
    ok(combat.correct("ulf", damage=3, add_conditions=["fled"]))
    state = ok(combat.post("next", take=["ulf", "astrid"]))["state"]
    taken = {it["id"]: (it["max_hp"] - it["hp"], it["conditions"]) for it in state["combatants"]}
    assert taken == {"astrid": (0, []), "ulf": (3, [])}
    assert [(it["name"], it["combatants"]) for it in state["seats"]] == [
        (seat["state"]["seats"][0]["name"], ["ulf"])
    ]
    assert ok(combat.post("next", take=[]))["state"]["combatants"] == []


def test_nobody_unknown_or_dead_is_taken(api):
    combat = Combat(api)
    ok(combat.correct("bjorn", add_conditions=["dead"]))
    for id, code in (("nobody", "unknown_combatant"), ("bjorn", "dead")):
        assert refused(combat.post("next", take=["astrid", id]), 422, code)["field"] == "take[1]"
