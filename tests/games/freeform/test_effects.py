"""The effects that actions leave, and when they end in each turn order."""

import pytest

from clashlog.testing import do
from events.refusal import Refusal
from games.freeform.rules.turns import RULES
from tests.games.freeform.arena import Arena, act, duel, fighter

ONE_AT_A_TIME = [order for order in RULES if order != "simultaneous"]


def hexing(order, combatant, at):
    hex = {"id": "hex", "effect": {"name": "hexed", "until": {"combatant": combatant, "at": at}}}
    fighters = fighter("a", hex, initiative=3), fighter("b", initiative=2), fighter("c", initiative=1)
    fight = Arena(*fighters, turn_order=order)
    fight.declare("a", act("hex", "b"))
    return fight


def turns_begun_while_hexed(fight):
    turns = []
    while fight["b"].effects and len(turns) < 9:
        turns += fight.idle()
    return "".join(turns)


@pytest.mark.parametrize("order", ONE_AT_A_TIME)
@pytest.mark.parametrize(
    ("combatant", "at", "turns"),
    [("actor", "turn_start", "bc"), ("actor", "turn_end", "bca"), ("target", "turn_end", "b")],
)
def test_f18_until_means_the_next_turn_and_never_the_one_under_way(order, combatant, at, turns):
    assert turns_begun_while_hexed(hexing(order, combatant, at)) == turns


@pytest.mark.parametrize("order", ONE_AT_A_TIME)
def test_f18_a_delay_puts_off_the_end_of_a_turn(order):
    fight = hexing(order, "target", "turn_end")
    fight.declare("b", do("delay"))
    assert turns_begun_while_hexed(fight) == "cb"


def test_f18_damage_each_round_reads_the_actor_and_is_not_soaked():
    ignite = {"id": "ignite", "effect": {"name": "burning", "rounds": 2, "each_round": {"damage": "@dex"}}}
    fight = duel(ignite, foe={"soak": 9, "stats": {"dex": 7}})
    fight.declare("a", act("ignite", "b"))
    fight.idle(5)
    assert (fight["b"].hp, fight["b"].effects) == (16, ())


def test_f18_an_effect_can_add_to_damage_healing_and_initiative():
    effect = {"name": "rage", "modifier": 2, "applies_to": ["damage", "healing", "initiative"]}
    fight = duel(
        {"id": "rage", "effect": effect}, {"id": "drain", "damage": 1, "heal": 1}, turn_order="each_round"
    )
    fight.correct("a", damage=5)
    fight.declare("a", act("rage"))
    fight.idle()
    fight.declare("a", act("drain", "b"))
    assert (fight["a"].initiative, fight["a"].hp, fight["b"].hp) == (2, 18, 17)


def test_f18_a_mistyped_purpose_is_a_mistake_in_the_sheet_but_a_label_is_not():
    effect = {"name": "rage", "modifier": 2, "applies_to": ["Climb", "Attack", "damge"]}
    with pytest.raises(Refusal, match="Did you mean `damage`") as refused:
        duel({"id": "rage", "effect": effect})
    assert refused.value.field.endswith("effect.applies_to[2]")
