"""Temporary HP, counters and initiative, as a game master sets them and as blows use them up."""

import pytest

from events.log.play import Hurt
from events.refusal import Refusal
from rules.commands.roster import survivors
from tests.support.effects import attack, bandits, both_games, put, seat_for
from tests.support.fight import Fight


@both_games
def test_damage_by_hand_takes_temporary_hp_first(game):
    fight = bandits(game)
    fight.correct("a", temp_hp=5, damage=3)
    assert (fight["a"].temp_hp, fight["a"].wounds) == (2, 0)
    fight.correct("a", damage=3)
    assert (fight["a"].temp_hp, fight["a"].wounds) == (0, 1)
    fight.correct("a", heal=9)
    assert (fight["a"].temp_hp, fight["a"].wounds) == (0, 0)


@both_games
def test_a_blow_that_temporary_hp_take_leaves_no_wound(game):
    fight = bandits(game)
    fight.correct("b", temp_hp=500)
    put(fight, "a", modifier=40, applies_to=["attack", "damage"])
    attack(fight)
    assert (fight["b"].temp_hp, fight["b"].wounds) == (500 - fight.all(Hurt)[0].amount, 0)
    assert set(fight["b"].conditions) <= {"prone"}


def test_counters_are_merged_in_any_letter_case_and_null_removes_one():
    fight = bandits("malleus")
    fight.correct("a", counters={"Potions": 2, "arrows": 12, "luck": 1})
    fight.correct("a", counters={" potions": 0, "LUCK": None})
    assert fight["a"].counters == {"Potions": 0, "arrows": 12}


@pytest.mark.parametrize(
    ("counters", "words"),
    [({" ": 1}, "blank"), ({"ki": 1, "Ki": 2}, "twice"), ({f"n{n}": n for n in range(50)}, "at most 50")],
)
def test_faulty_counters_are_refused(counters, words):
    fight = bandits("malleus")
    fight.correct("a", counters={"arrows": 12})
    with pytest.raises(Refusal, match=words):
        fight.correct("a", counters=counters)


def test_he_joins_with_both_and_takes_only_counters_into_the_next_fight():
    astrid = {"id": "a", "side": "red", "preset": "bandit", "temp_hp": 4, "counters": {"potions": 2}}
    fight = Fight("malleus", [astrid, {"id": "b", "side": "blue", "preset": "bandit"}])
    seen = [fight.view(seat_for(fight, who)).combatants[0] for who in "ab"]
    assert [(it.temp_hp, it.counters) for it in seen] == [(4, {"potions": 2}), (None, None)]
    carried = survivors(fight.combat).combatants[0]
    assert (carried.temp_hp, carried.counters) == (0, {"potions": 2})


def test_initiative_changes_the_order_of_the_turns_to_come():
    fight = bandits("rogues")
    fight.correct("d", initiative=99)
    fight.send("advance")
    assert (fight.play.declarers, fight.view().combatants[3].initiative) == (("d",), 99)
