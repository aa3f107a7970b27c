"""Range and aiming."""

import pytest

from tests.games.rogues.arena import AIM, BOW, HIGH, TORSO, Arena, entrant, rogue, shoot
from tests.support.fight import do


def archer(*others, vazul=None, **options):
    return Arena(rogue("bow"), vazul, *others, **options)


def aimed(rounds, *others, **options):
    fight = archer(*others, **options)
    for _ in range(rounds):
        fight.turn(AIM)
        fight.end_round()
    return fight


@pytest.mark.parametrize(
    ("distance", "difficulty"),
    [
        (0, 10),
        (2, 10),
        (2.1, 14),
        (12.5, 14),
        (12.6, 18),
        (25, 18),
        (25.1, 24),
        (50, 24),
        (50.1, 30),
        (100, 30),
    ],
)
def test_r08_the_distance_sets_the_difficulty(distance, difficulty):
    fight = archer()
    assert fight.turn(shoot(distance)) == [8]
    assert fight.defence == difficulty


@pytest.mark.parametrize(("faces", "outcome"), [([4, 5], "miss"), ([5, 5], "win")])
def test_r08_equalling_the_difficulty_hits(faces, outcome):
    fight = archer(defence="rolled")
    fight.turn(shoot(20), dice={"ilona attack vazul": faces})
    assert fight.contest.outcome == outcome
    assert all(roll.combatant == "ilona" for roll in fight.rolled)


def test_r08_a_shot_needs_a_distance_and_a_ranged_weapon():
    assert archer().stances().refusal("ilona", do("shoot", "vazul")) == "R08"
    assert Arena().stances().refusal("ilona", shoot()) == "R08"


def test_r08_the_map_overrules_a_given_distance():
    fight = archer(apart=30)
    fight.turn(shoot(1))
    assert fight.defence == 24


def test_r09_no_shot_carries_beyond_twice_the_range():
    assert archer().stances().refusal("ilona", shoot(100.01)) == "R09"
    fight = archer(apart=101).stances()
    assert fight.refusal("ilona", do("shoot", "vazul")) == "R09"
    assert "shoot" not in fight.listed("ilona")


def test_r09_a_prompt_lists_only_weapons_that_carry_to_its_targets():
    dart = {**BOW, "id": "dart", "range": 5}
    fight = Arena(rogue("dart", weapons=[dart, BOW], off_hand="bow"), apart=30).stances()
    assert fight.listed("ilona")["shoot"].weapons == ("bow",)


@pytest.mark.parametrize(("rounds", "bonus"), [(1, 1), (2, 2), (3, 3), (5, 3)])
def test_r10_each_round_of_aiming_adds_one_up_to_three(rounds, bonus):
    assert aimed(rounds).turn(shoot()) == [8 + bonus]


def test_r10_the_first_shot_spends_it():
    assert aimed(2).turn(shoot(), shoot()) == [10, 5]


def test_r10_an_empty_turn_keeps_it():
    fight = aimed(2)
    fight.stances().end_round()
    assert fight.turn(shoot()) == [10]


@pytest.mark.parametrize("action", [do("move"), do("draw", weapon="bow"), shoot(target="zita")])
def test_r10_any_other_action_wipes_it(action):
    assert aimed(2, entrant("zita", "blue")).turn(action, shoot())[-1] == 8 - 3


@pytest.mark.parametrize("stance", ["sidestep", "quick_draw"])
def test_r10_a_stance_wipes_it_and_spoils_the_round_for_aiming(stance):
    fight = aimed(2).stances(ilona=[do(stance)])
    fight.turn(AIM)
    assert fight["ilona"].aim_bonus == 0


def test_r10_only_a_whole_round_counts():
    assert archer().turn(AIM, shoot()) == [8 - 3]
    fight = archer()
    fight.turn(AIM, AIM)
    assert fight["ilona"].aim_bonus == 1


def test_r10_a_new_target_starts_it_over():
    fight = aimed(2, entrant("zita", "blue"))
    fight.turn(do("aim", "zita"))
    assert (fight["ilona"].aim_target, fight["ilona"].aim_bonus) == ("zita", 1)


def test_r10_a_melee_attack_wipes_it_even_if_it_misses():
    fight = aimed(1)
    fight.turn(AIM)
    fight.turn(do("attack", "ilona"))
    assert (fight.contest.outcome, fight["ilona"].aim_bonus) == ("miss", 0)


@pytest.mark.parametrize(("damage", "bonus"), [(2, 1), (3, 0)])
def test_r10_a_missile_wipes_it_only_by_wounding(damage, bonus):
    fight = Arena(rogue("bow", armour={"torso": 2}), rogue("bow"))
    fight.turn(AIM)
    dice = {"vazul attack ilona": HIGH, "vazul location ilona": TORSO, "vazul damage ilona": damage}
    fight.turn(shoot(target="ilona"), dice=dice)
    assert fight["ilona"].aim_bonus == bonus


def test_r10_aiming_needs_a_clear_view():
    assert archer(light="dark").stances().refusal("ilona", AIM) == "R10"
    blind = Arena(rogue("bow", blind=True, skills={"blind_fighting": 14}))
    assert blind.stances().refusal("ilona", AIM) == "R10"
    assert aimed(1, light="dim")["ilona"].aim_bonus == 1


def test_r10_losing_sight_of_the_target_wipes_it():
    darkened, eluded = aimed(1), aimed(1)
    darkened.send("correct", reason="the torch goes out", options={"light": "dark"})
    eluded.correct("vazul", hidden=True)
    assert darkened["ilona"].aim_target is eluded["ilona"].aim_target is None
