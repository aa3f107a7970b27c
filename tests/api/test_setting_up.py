"""Numbered copies, and a party that starts alone."""

import pytest

from events.log.files import export
from rules.verification import verify
from tests.support.combat import DUEL, Combat, ok, refused

HERO = DUEL[0]
BANDIT = {"name": "Bandit", "side": "blue", "preset": "bandit"}


def names(combat, token=None):
    return [it["name"] for it in combat.state(token)["combatants"] if it["side"] == "blue"]


def verifies(combat):
    return verify(*export.scan(combat.get("export").content)).first_fault is None


def test_a_count_makes_numbered_copies_with_numbered_ids(api):
    combat = Combat(api, [HERO, {"id": "b", "side": "blue", "preset": "bandit", "count": 2}])
    assert names(combat) == ["Bandit 1", "Bandit 2"]
    joined = ok(combat.post("combatants", **BANDIT, id="b", count=2))
    assert (joined["id"], joined["ids"]) == ("b-3", ["b-3", "b-4"])
    assert verifies(combat)


def test_a_name_is_not_given_again_after_its_bearer_left_or_was_renamed(api):
    combat = Combat(api, [HERO, BANDIT | {"id": "b", "count": 3}])
    ok(combat.request("DELETE", "combatants/b-3"))
    ok(combat.post("combatants", **BANDIT, id="b", count=2))
    ok(combat.correct("b-5", name="Chief"))
    ok(combat.post("combatants", **BANDIT | {"name": " BANDIT"}, count=1))
    assert names(combat) == ["Bandit 1", "Bandit 2", "Bandit 4", "Chief", "BANDIT 6"]


def test_an_undone_join_gives_its_numbers_back(api):
    combat = Combat(api)
    ok(combat.post("combatants", **BANDIT, count=2))
    ok(combat.post("undo"))
    ok(combat.post("combatants", **BANDIT, count=2))
    assert names(combat) == ["Björn", "Bandit 1", "Bandit 2"]


def test_the_only_one_of_a_name_has_no_number(api):
    combat = Combat(api, [HERO, BANDIT | {"id": "b", "count": 1}])
    assert ok(combat.post("combatants", **BANDIT, id="b", count=1))["id"] == "b-2"
    assert names(combat) == ["Bandit", "Bandit 2"]


def test_copies_keep_clear_of_names_and_ids_later_in_the_list(api):
    combat = Combat(api, [BANDIT | {"id": "b", "count": 2}, BANDIT | {"id": "b-2", "name": "Bandit 1"}, HERO])
    assert [(it["id"], it["name"]) for it in combat.state()["combatants"][:2]] == [
        ("b-3", "Bandit 2"),
        ("b-4", "Bandit 3"),
    ]


def test_aliases_are_numbered_apart_from_true_names(api):
    wolves = BANDIT | {"name": "Werewolf", "shown_as": "Bandit", "count": 2}
    combat = Combat(api, [HERO, BANDIT | {"count": 2}, wolves, BANDIT | {"count": 1}])
    assert names(combat) == ["Bandit 1", "Bandit 2", "Werewolf 1", "Werewolf 2", "Bandit 5"]
    assert names(combat, combat.seat("astrid")["token"]) == [f"Bandit {n}" for n in range(1, 6)]


def test_copies_in_the_next_fight_are_numbered_after_the_survivors(api):
    combat = Combat(api, [HERO, BANDIT | {"name": "B" * 200, "id": "b" * 64, "count": 2}])
    newcomers = [BANDIT | {"name": "B" * 200, "id": "b" * 64, "count": 2}]
    following = Combat(api, opened=ok(combat.post("next", combatants=newcomers)))
    assert [name[-2:] for name in names(following)] == [" 3", " 4", " 1", " 2"]
    assert verifies(following)


def test_copies_keep_their_ids_when_played_again(api):
    combat = Combat(api)
    ok(combat.post("combatants", **BANDIT, count=3))
    before = [it["id"] for it in combat.state()["combatants"]]
    ok(combat.post("what-if", round=1, apply="replay", seq=combat.state()["seq"], options={"sheets": "open"}))
    assert [it["id"] for it in combat.state()["combatants"]] == before
    assert verifies(combat)


@pytest.mark.parametrize(("count", "status"), [(0, 400), (101, 400), (99, 422)])
def test_a_count_past_the_limits_adds_nobody(api, count, status):
    combat = Combat(api)
    assert refused(combat.post("combatants", **BANDIT, count=count), status)["field"] == "count"
    assert names(combat) == ["Björn"]


def test_a_party_alone_plays_rounds_and_wins_only_after_it_has_had_a_foe(api):
    combat = Combat(api, [HERO])
    while combat.state()["round"] < 3:
        assert ok(combat.post("advance"))["state"]["status"] == "running"
    assert ok(combat.correct("astrid", damage=1))["state"]["winner"] is None
    foe = ok(combat.post("combatants", **BANDIT))["id"]
    assert ok(combat.post("advance"))["state"]["status"] == "running"
    assert ok(combat.correct(foe, add_conditions=["fled"]))["state"]["winner"] == "red"
    assert verifies(combat)


def test_undoing_the_only_foes_arrival_leaves_the_party_undecided(api):
    combat = Combat(api, [HERO])
    ok(combat.post("combatants", **BANDIT))
    ok(combat.post("undo"))
    assert ok(combat.correct("astrid", damage=1))["state"]["status"] == "running"


@pytest.mark.parametrize(("ruleset", "preset"), [("malleus", "knight"), ("rogues", "bandit")])
def test_bots_of_a_party_alone_wait_for_a_foe_and_keep_up_with_a_player(api, ruleset, preset):
    bot = {"side": "red", "preset": preset, "bot": "sensible"}
    assert Combat(api, [bot], ruleset).state()["round"] == 1
    combat = Combat(api, [bot, {"side": "red", "preset": preset}], ruleset)
    for _ in range(12):
        ok(combat.post("advance"))
    assert combat.state()["round"] > 1


def test_a_party_alone_cannot_be_simulated(api):
    combat = Combat(api, [HERO])
    refused(api.post("/v1/simulations", json={"combat": combat.id}), 422, "no_opponents")


def test_the_odds_of_a_duel_can_be_asked_against_one_of_several_copies(api):
    def odds(target, count):
        attacker = {"preset": "knight", "maneuvers": [{"type": "attack", "target": target}]}
        defender = {"preset": "bandit", "count": count, "maneuvers": [{"type": "dodge"}]}
        return ok(
            api.post("/v1/odds", json={"ruleset": "malleus", "attacker": attacker, "defender": defender})
        )

    assert odds("defender-3", 3)["attacks"][0]["hit"] == odds("defender", 1)["attacks"][0]["hit"]
