"""Applying a what-if's difference to fighters whose wounds went past 0 HP."""

import pytest

from tests.support.combat import ok, refused
from tests.support.duel import FIGHTERS, SHEET, Duel

FRAIL = {**FIGHTERS[1], "sheet": {**SHEET, "hp": 8, "armour": 0}}


def struck_for(api, *damage):
    """Björn has 8 HP."""
    duel = Duel(api, [FIGHTERS[0], FRAIL])
    duel.phase(astrid=10, damage=damage)
    return duel


def with_armour(duel, armour):
    sheets = [{"combatant": "bjorn", "sheet": {"armour": armour}}]
    return duel.post("what-if", round=1, sheets=sheets, apply="difference", seq=duel.state()["seq"])


@pytest.mark.parametrize(
    ("armour", "hp", "conditions"), [(9, 5, []), (5, 1, ["half_hp", "seriously_wounded", "unconscious"])]
)
def test_he_ends_with_the_hp_that_the_what_if_shows(api, armour, hp, conditions):
    duel = struck_for(api, 6, 6)
    ok(with_armour(duel, armour))
    assert (duel.hp()[1], duel.fighter("bjorn")["conditions"]) == (hp, conditions)


def test_one_who_is_dead_either_way_is_not_raised(api):
    duel = struck_for(api, 6, 6)
    refused(with_armour(duel, 2), 422, "nothing_to_change")


def test_healing_since_then_is_kept_and_not_counted_twice(api):
    duel = Duel(api, [FIGHTERS[0], FRAIL])
    duel.phase()
    duel.phase(astrid=10, damage=(6, 6))
    ok(duel.correct("bjorn", heal=3))  # this opens round 2
    duel.phase()
    ok(duel.correct("bjorn", heal=1))
    sheets = [{"combatant": "bjorn", "sheet": {"armour": 6}}]
    duel.what_if(sheets=sheets, through="round", apply="difference", seq=duel.state()["seq"])
    assert duel.hp()[1] == 8 - 6 + 3 + 1
