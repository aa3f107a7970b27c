"""A mistake in a sheet is reported when the sheet is given, with the fighter and the field."""

import pytest

from events.log.play import Hurt
from tests.games.freeform.arena import JAB, SWORD, Arena, act, duel, fighter, refused

HEX = {"id": "hex", "roll": "1d20", "against": "1d20+@will", "damage": 1}


@pytest.mark.parametrize(
    ("action", "field", "words"),
    [
        (SWORD | {"roll": "1d20+@dx"}, "roll", "Did you mean `@dex`?"),
        (SWORD | {"against": "@ac+"}, "against", "At character"),
        (SWORD | {"against": "1d1!"}, "against", "never end"),
        (SWORD | {"damage": "4d6k3"}, "damage", "`4d6kh3`"),
        (SWORD | {"damage": "6/(@dex-2)"}, "damage", "divisor"),
        (SWORD | {"critical": {"on": [20], "damage": "2d"}}, "critical.damage", "At character"),
        (SWORD | {"critical": {"on": [21]}}, "critical.on", "never shows 21"),
        (SWORD | {"roll": 14}, "critical.on", "no die"),
        (SWORD | {"fumble_on": [20]}, "fumble_on", "both"),
        (SWORD | {"needs": 10}, "against", "either"),
        (SWORD | {"against": None}, "against", "either"),
        (SWORD | {"damage": None}, "damage", "none for a hit"),
        (JAB | {"needs": 10}, "needs", "needs a `roll`"),
        (JAB | {"on_miss": "half"}, "on_miss", "needs a `roll`"),
        (JAB | {"heal": "@nothing"}, "heal", "unknown"),
        (JAB | {"effect": {"name": " "}}, "effect.name", "blank"),
        (
            JAB | {"effect": {"name": "x", "each_round": {"damage": "@heat"}}},
            "effect.each_round.damage",
            "@heat",
        ),
        (
            JAB | {"effect": {"name": "x", "rounds": 1, "until": {"combatant": "actor", "at": "turn_end"}}},
            "effect.until",
            "not both",
        ),
    ],
)
def test_f01_a_wrong_action_is_refused_with_the_fighter_and_the_field(action, field, words):
    with refused("F01", f"combatants[1].sheet.actions[0].{field}", "Bea", words):
        Arena(fighter("a"), fighter("bea", action))


@pytest.mark.parametrize(
    ("sheet", "rule", "field"),
    [
        ({"initiative": "1d20+@speed"}, "F01", "initiative"),
        ({"soak": "@armour"}, "F01", "soak"),
        ({"actions": [JAB, JAB | {"id": "Jab"}]}, "F01", "actions[1].id"),
        ({"actions": [JAB | {"damge": 1}]}, None, "actions[0].damge"),
        ({"stats": {group: {f"s{n}": n for n in range(151)} for group in "ab"}}, "F01", "stats"),
        ({"hp": 0}, None, "hp"),
    ],
)
def test_f01_a_wrong_sheet_is_refused_on_opening_joining_and_correcting(sheet, rule, field):
    with refused(rule, f"combatants[0].sheet.{field}", "Cy"):
        Arena(fighter("cy", **sheet), fighter("b"))
    fight = Arena(fighter("ada"), fighter("b"))
    with refused(rule, f"sheet.{field}", "Cy"):
        fight.send("join", combatant=fighter("cy", **sheet))
    with refused(rule, f"sheet.{field}", "Ada"):
        fight.correct("ada", sheet=sheet)


def test_f01_an_against_must_be_readable_on_every_other_sheet_in_whichever_order_they_come():
    with refused("F01", "combatants[1].sheet.stats", "Ada's `hex`", "Bea's sheet", "`@will` is unknown"):
        Arena(fighter("ada", HEX), fighter("bea"))
    with refused("F01", "combatants[1].sheet.actions[0].against", "Ada's `hex`", "Give Bea the stats"):
        Arena(fighter("bea"), fighter("ada", HEX))


def test_f01_neither_a_newcomer_nor_a_correction_can_break_an_against():
    fight = duel(SWORD | {"against": "30/@ac"})
    with refused("F01", "sheet.stats", "A's `sword`", "Cy's sheet"):
        fight.send("join", combatant=fighter("cy", stats={}))
    for ac, words in ((None, "unknown"), (0, "divisor")):
        with refused("F01", "sheet.stats", "B's sheet", words):
            fight.correct("b", sheet={"stats": {"ac": ac}})
    with refused("F01", "sheet.actions[0].against", "@will"):
        fight.correct("a", sheet={"actions": [HEX]})


def test_f01_an_against_that_another_has_too_is_still_tried_on_that_one():
    with refused("F01", "combatants[1].sheet.actions[0].against", "Bea's `hex`", "Ada's sheet"):
        Arena(fighter("ada", HEX), fighter("bea", HEX, stats={"will": 1}))


def test_f01_a_fight_has_a_limit_on_different_againsts():
    def swords(numbers):
        return [SWORD | {"id": f"sword{n}", "against": f"@ac+{n}"} for n in numbers]

    fight = Arena(fighter("a", *swords(range(30))), fighter("b", *swords(range(20, 50))))
    with refused("F01", "sheet.actions", "more than 50"):
        fight.send("join", combatant=fighter("c", *swords([50])))


def test_f01_a_declaration_is_withdrawn_when_a_correction_takes_its_action_away():
    fight = duel(SWORD, turn_order="simultaneous")
    fight.declare("a", act("sword", "b"))
    fight.correct("a", sheet={"actions": [JAB]})
    assert fight.up == "a b"


def test_f01_hp_is_all_that_a_sheet_needs():
    fight = Arena(*({"id": id, "name": id, "side": id, "sheet": {"hp": 1}} for id in "ab"))
    assert fight.idle(3) == ["a", "b", "a"]


def test_f01_names_reach_groups_of_stats_in_any_case():
    stats = {"Skills": {"long bow": 4}, "ac": 1}
    fight = Arena(
        fighter("a", {"id": "x", "damage": "@skills.Long_Bow+@stats.ac+@hp"}, stats=stats), fighter("b")
    )
    fight.declare("a", act("x", "b"))
    assert fight.all(Hurt)[0].amount == 25
