"""What the sensible bot declares."""

from random import Random

import pytest

from rules.bots.policies import declare_for_bots
from rules.commands.typed_input.sheets import as_json
from tests.games.freeform.arena import CURE, JAB, SWORD, Arena, act, fighter

POTION = CURE | {"id": "potion", "spends": "potions"}


def declared(fight):
    fight.correct("a1", bot="sensible")
    return as_json(declare_for_bots(fight.combat, Random(0)).items[0].maneuvers)


def test_it_makes_the_attack_that_should_deal_most():
    wild = SWORD | {"id": "wild", "roll": "1d20-9", "damage": "2d8"}
    assert declared(Arena(fighter("a1", JAB, wild, SWORD), fighter("b"))) == [act("sword", "b")]


def test_it_takes_as_many_foes_as_the_sheet_allows_and_the_worst_hurt_first():
    fight = Arena(fighter("a1", JAB | {"max_targets": 2}), *map(fighter, ("a2", "b1", "b2", "b3")))
    fight.correct("b3", damage=15)
    assert declared(fight) == [act("jab", "b3", targets=["b1"])]


@pytest.mark.parametrize(
    ("cure", "hurt", "hp", "choice"),
    [
        (POTION, "a1", 6, act("potion")),
        (POTION, "a1", 7, act("jab", "b")),
        (POTION | {"spends": "elixirs"}, "a1", 6, act("jab", "b")),
        (CURE, "a1", 6, act("jab", "b")),
        (CURE, "a2", 0, act("cure", "a2")),
    ],
)
def test_it_heals_only_in_real_need(cure, hurt, hp, choice):
    fight = Arena(fighter("a1", JAB, cure, counters={"potions": 1}), fighter("a2"), fighter("b"))
    fight.correct(hurt, hp=hp)
    assert declared(fight) == [choice]


def test_in_popcorn_order_it_picks_a_friend():
    fight = Arena(fighter("a1", JAB), fighter("b"), fighter("a2"), turn_order="popcorn")
    assert declared(fight) == [act("jab", "b"), {"type": "pick", "target": "a2"}]
