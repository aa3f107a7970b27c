"""Odd moments and odd input, each of which once went wrong."""

import pytest

from tests.support.combat import DUEL, Combat, ok, refused


def test_an_undo_to_an_undo_that_was_redone_voids_the_play_that_it_takes_back(api):
    combat = Combat(api)
    start = combat.state()
    combat.exchange()
    for to in (ok(combat.post("undo", to=start["seq"]))["seq"], combat.seat()["seq"]):
        ok(combat.post("redo"))
        answer = ok(combat.post("undo", to=to))
        assert answer["events"][-1]["to"] == start["seq"]
        assert answer["state"]["combatants"] == start["combatants"]
        assert {contest["voided"] for contest in ok(combat.get("contests"))["items"]} == {True}


@pytest.mark.parametrize("depth", [100, 600, 900, 5000])
def test_a_deeply_nested_body_is_refused(api, depth):
    body = '{"ruleset": "malleus", "options": {"light": ' + "[" * depth + "]" * depth + "}}"
    answer = api.post("/v1/combats", content=body, headers={"Idempotency-Key": f"deep-{depth}"})
    assert "nested too deeply" in refused(answer, 400)["detail"]


def test_the_next_fight_of_a_survivor_with_absurd_wounds_can_be_read(api):
    combat = Combat(api)
    ok(combat.correct("astrid", damage=100_000))
    ok(combat.correct("astrid", damage=100_000, remove_conditions=["dead"]))
    events = Combat(api, opened=ok(combat.post("next"))).events()
    assert [event["hp"] for event in events if event["type"] == "health_set"] == [0]


def test_a_newcomer_with_a_survivors_id_is_named_by_his_place_in_the_request(api):
    assert refused(Combat(api).post("next", combatants=[DUEL[1]]), 422)["field"] == "combatants[0].id"


@pytest.mark.parametrize("id", [".", ".."])
def test_an_id_that_a_url_would_swallow_is_refused(api, id):
    assert refused(Combat(api).post("combatants", id=id, side="red", preset="knight"), 400)["field"] == "id"


def test_naming_the_side_left_standing_does_not_call_the_fight_off(api):
    combat = Combat(api)
    ok(combat.correct("bjorn", add_conditions=["surrendered"]))
    assert ok(combat.post("close", winner="red"))["state"]["closing_reason"] == "last_side_standing"


def test_one_who_is_shown_under_another_name_and_side_does_not_give_the_old_ones_away(api):
    spy = {"id": "x", "name": "Assassin", "side": "guild", "preset": "bandit", "hidden": True}
    combat = Combat(api, [*DUEL, spy])
    token = combat.seat("astrid")["token"]
    ok(combat.correct("x", hidden=False, name="Beggar", side="town"))
    for route in ("", "events", "rounds/1", "export"):
        seen = combat.get(route, token).text
        assert ("Beggar" in seen, "Assassin" in seen, "guild" in seen) == (True, False, False), route


def test_a_fork_of_a_fork_from_before_the_first_branching_verifies(api):
    combat = Combat(api)
    start = combat.state()["seq"]
    combat.exchange()
    child = Combat(api, opened=ok(combat.post("fork")))
    grandchild = Combat(api, opened=ok(child.post("fork", at=start)))
    assert grandchild.state()["origin"]["combat"] == combat.id
    assert ok(api.post("/v1/imports", content=grandchild.get("export").content))["outcome"] == "unchanged"


def test_a_repeated_opening_is_answered_again_though_it_would_now_be_refused(api):
    combat, newcomer = Combat(api), {"id": "cecilia", "side": "red", "preset": "knight"}
    first = ok(combat.post("next", key="next", combatants=[newcomer]))
    ok(combat.post("combatants", **newcomer))
    refused(combat.post("next", combatants=[newcomer]), 422, "id_taken")
    assert ok(combat.post("next", key="next", combatants=[newcomer])) == first


def test_a_maneuver_that_was_read_before_does_not_excuse_a_look_alike(api):
    combat = Combat(api)
    ok(combat.declare("astrid", [{"type": "dodge", "cover": True}]))
    problem = refused(combat.declare("bjorn", [{"type": "dodge", "cover": 1}]), 400, "malformed")
    assert problem["field"] == "maneuvers[0].cover"


def test_the_deciding_blow_can_be_undone(api):
    combat = Combat(api)
    before = combat.state()
    assert ok(combat.correct("bjorn", hp=0))["state"]["status"] == "decided"
    after = ok(combat.post("undo"))["state"]
    assert (after["status"], after["combatants"]) == ("running", before["combatants"])
