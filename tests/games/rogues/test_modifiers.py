"""The table of modifiers."""

import pytest

from events.log.play import Hurt
from events.log.values import Modifier
from tests.games.rogues.arena import ATTACK, BUCKLER, HIGH, SABRE, TORSO, Arena, attack, entrant, rogue, shoot
from tests.support.fight import do


def test_r14_a_stationary_target_is_easier_for_any_attack():
    assert Arena().turn(attack(stationary=True)) == [13]
    assert Arena(rogue("bow")).turn(shoot(stationary=True)) == [11]


def test_r14_the_log_says_who_claimed_it():
    fight = Arena()
    fight.turn(attack(stationary=True))
    assert Modifier("R14", 3, by="gm") in fight.contest.marks[0].modifiers


def test_r15_a_quick_draw_is_no_action_and_holds_for_the_round():
    fight = Arena(rogue(None)).stances(
        {"ilona": [3, 3], "vazul": [3, 4]}, ilona=[do("quick_draw", weapon="bow")]
    )
    assert fight["ilona"].initiative == 4 + 6 + 2
    assert fight.turn(shoot(), shoot()) == [5, 2]
    fight.end_round()
    assert fight.turn(shoot()) == [8]


def test_r16_surprise_deals_the_greatest_damage_without_a_roll():
    fight = Arena(rogue(weapons=[{**SABRE, "damage": "2d4-3"}]))
    dice = {"ilona attack vazul": HIGH, "ilona location vazul": TORSO}
    assert fight.turn(attack(surprise=True), dice=dice) == [14]
    assert fight.vazul.wounds == 5
    assert [roll.purpose for roll in fight.rolled] == ["attack", "location"]


def test_r16_surprise_lasts_the_round_against_that_target_alone():
    fight = Arena(None, None, entrant("zita", "blue"))
    assert fight.turn(attack(surprise=True), do("attack", "zita"), ATTACK) == [14, 7, 10 - 6 + 4 + 2]
    fight.end_round()
    assert fight.turn(ATTACK) == [10]


@pytest.mark.parametrize(("size", "modifier"), [("tiny", -6), ("small", -3), ("large", 3), ("huge", 6)])
def test_r17_size_counts_for_any_attack(size, modifier):
    assert Arena(vazul=rogue(size=size)).turn(ATTACK) == [10 + modifier]
    assert Arena(rogue("bow"), rogue(size=size)).turn(shoot()) == [8 + modifier]


@pytest.mark.parametrize(
    ("call", "modifier"), [({}, -3), ({"precise": True}, -6), ({"situation": {"precise": True}}, -6)]
)
def test_r17_a_call_adds_to_the_size_and_needs_no_location_roll(call, modifier):
    fight = Arena(vazul=rogue(size="large"))
    called = do("attack", "vazul", part="left_leg", **call)
    assert fight.turn(called, dice={"ilona attack vazul": HIGH}) == [10 + 3 + modifier]
    assert fight.all(Hurt)[0].part == "left_leg"
    assert [roll.purpose for roll in fight.rolled] == ["attack", "damage"]


def test_r17_a_precise_attack_names_its_part():
    assert Arena().stances().refusal("ilona", do("attack", "vazul", precise=True)) == "R17"


@pytest.mark.parametrize(
    ("situation", "modifier"),
    [
        ({"from": "behind"}, 3),
        ({"from": "side"}, 2),
        ({"above": True}, 2),
        ({"from": "side", "above": True}, 4),
    ],
)
def test_r18_direction_counts_in_melee_alone(situation, modifier):
    assert Arena().turn(attack(**situation)) == [10 + modifier]
    assert Arena(rogue("bow")).turn(shoot(**situation)) == [8]


@pytest.mark.parametrize(
    ("vazul", "bonuses"),
    [({}, [0, 2, 2]), ({"shield": BUCKLER}, [0, 0, 2]), ({"off_hand": "knife"}, [0, 0, 2])],
)
def test_r19_later_attacks_gain_two_and_no_more(vazul, bonuses):
    skills = Arena(vazul=rogue(**vazul)).turn(ATTACK, ATTACK, ATTACK)
    assert skills == [skill + bonus for skill, bonus in zip([10, 7, 4], bonuses, strict=True)]


def test_r19_an_allys_attack_counts_until_the_round_ends():
    fight = Arena(None, None, entrant("zita", "red"))
    fight.turn(ATTACK)
    fight.turn()
    assert fight.turn(ATTACK) == [12]
    assert fight.turn(ATTACK) == [10]


def test_r19_shots_neither_count_nor_gain():
    fight = Arena(rogue("bow"), None, entrant("zita", "red"), entrant("bela", "red", rogue("bow")))
    assert [fight.turn(shoot()), fight.turn(), fight.turn(ATTACK), fight.turn(shoot())] == [
        [8],
        [],
        [10],
        [8],
    ]


def test_r20_running_costs_a_shot_three_and_melee_nothing():
    assert Arena(rogue("bow")).turn(shoot(running=True)) == [5]
    assert Arena().turn(attack(running=True)) == [10]


def test_r20_a_run_earlier_in_the_turn_counts_once():
    run = do("move", run=True)
    assert Arena(rogue("bow")).turn(shoot(), run, shoot(), shoot(running=True)) == [8, 2, -1]
    assert Arena(rogue("bow")).turn(do("move"), shoot()) == [5]
