"""What every game gets from the service, in Freeform: undo, what-if, amendment, odds and figures."""

import pytest

from tests.support.combat import Combat, ok, refused

SWORD = [{"type": "act", "action": "sword", "target": "orm"}]
DUEL = [
    {"id": "ulf", "name": "Ulf", "side": "red", "preset": "knight"},
    {"id": "orm", "name": "Orm", "side": "blue", "preset": "bandit"},
]


def enter(combat, who, *faces):
    return ok(combat.post("rolls", prompt=combat.prompt(who), faces=faces))


@pytest.fixture
def duel(api):
    """Ulf has won the initiative by 16 to 10, and hit Orm's 12 with 12 for 7 damage."""
    combat = Combat(api, DUEL, "freeform", dice="table")
    enter(combat, "ulf", 15)
    enter(combat, "orm", 8)
    ok(combat.declare("ulf", SWORD))
    enter(combat, "ulf", 7)
    enter(combat, "ulf", 4)
    return combat


def test_starting_rolls_initiative_and_asks_only_the_first(api):
    state = Combat(api, DUEL, "freeform").state()
    first = max(state["combatants"], key=lambda it: it["initiative"])
    assert (state["step"], state["waiting_for"]) == ("turn", [first["id"]])


def test_an_undo_takes_back_one_turn_and_not_the_initiative_that_followed_it(api):
    combat = Combat(api, DUEL, "freeform", options={"turn_order": "each_round"})
    ok(combat.declare(combat.state()["waiting_for"][0], []))
    before = combat.state()
    (last,) = before["waiting_for"]
    after = ok(combat.declare(last, []))["state"]
    assert ok(combat.post("undo"))["state"]["combatants"] == before["combatants"]
    assert ok(combat.declare(last, []))["state"]["combatants"] == after["combatants"]


def test_a_what_if_plays_the_round_again_with_another_sheet(duel):
    changes = {"round": 1, "sheets": [{"combatant": "orm", "sheet": {"stats": {"ac": 13}}}]}
    preview = ok(duel.post("what-if", **changes))
    assert (preview["same"], preview["stopped"], duel.fighter("orm")["hp"]) == (False, None, 4)
    ok(duel.post("what-if", **changes, apply="replay", seq=preview["seq"]))
    assert (duel.fighter("orm")["hp"], duel.state()["waiting_for"]) == (11, ["orm"])


def test_a_what_if_with_a_mistake_in_a_sheet_is_refused(duel):
    response = duel.post("what-if", round=1, sheets=[{"combatant": "orm", "sheet": {"stats": {"ac": None}}}])
    assert refused(response, 422)["field"] == "sheets[0].sheet.stats"


def test_a_mistyped_initiative_is_amended(duel):
    seq = next(it["seq"] for it in duel.events() if it["type"] == "rolled")
    ok(duel.post("amendments", roll=seq, faces=[17]))
    assert (duel.fighter("ulf")["initiative"], duel.fighter("orm")["hp"]) == (18, 4)


def test_the_audit_and_the_figures_have_the_attack_with_its_odds(duel):
    (contest,) = ok(duel.get("contests"))["items"]
    assert contest["explanation"] == (
        "Ulf hits Orm with sword: 12 equals the defence 12, and a tie is a hit (F09). "
        "Orm takes 7 damage (F13)."
    )
    assert (contest["odds"]["win"], contest["odds"]["critical"]) == ("13/20", "1/20")
    ulf = ok(duel.get("stats"))["combatants"][0]
    assert (ulf["luck"]["hits"], ulf["luck"]["expected_hits"], ulf["damage_dealt"]) == (1, 0.7, 7)


def test_the_odds_of_a_duel_are_those_of_the_first_attack(api):
    body = {"ruleset": "freeform", "attacker": {"preset": "detective"}, "defender": {"preset": "smuggler"}}
    (attack,) = ok(api.post("/v1/odds", json=body))["attacks"]
    assert (attack["weapon"], attack["hit"]["exact"], attack["mean_damage"]["exact"]) == (
        "revolver",
        "11/20",
        "119/40",
    )
