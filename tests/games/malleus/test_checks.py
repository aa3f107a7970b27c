import pytest

from events.log.play import Contested
from games.malleus.rules.checks import Result, divide, grade
from tests.games.malleus.arena import FIVES, MISS, Arena, sheet


@pytest.mark.parametrize(
    ("die", "effective", "expected"),
    [
        (10, 11, Result("success", 10)),
        (11, 11, Result("critical", 11)),
        (12, 11, Result("failure", 12)),
        (19, 19, Result("critical", 19)),
        (20, 19, Result("fumble", 20)),
        (19, 20, Result("success", 19)),
        (20, 20, Result("critical", 20)),
        (16, 23, Result("success", 19)),
        (17, 23, Result("critical", 20)),
        (20, 23, Result("critical", 23)),
        (1, 0, Result("failure", 1)),
        (19, 0, Result("failure", 19)),
        (16, -3, Result("failure", 16)),
        (17, -3, Result("fumble", 17)),
    ],
)
def test_m01_a_die_is_graded_against_the_effective_skill(die, effective, expected):
    assert grade(die, effective) == expected


def test_m02_the_higher_success_hits_and_both_attacks_are_one_contest():
    fight = Arena()
    fight.trade(4, 11, {"bo damage ann": FIVES})
    assert (fight["ann"].wounds, fight["bo"].wounds) == (11, 0)
    (contest,) = fight.all(Contested)
    assert (contest.winner, [mark.value for mark in contest.marks]) == ("bo", [4, 11])


def test_m02_a_higher_failure_wins_nothing():
    fight = Arena()
    fight.trade(1, MISS, {"ann damage bo": FIVES})
    assert (fight["ann"].wounds, fight["bo"].wounds) == (0, 13)


def test_m02_an_unresisted_critical_is_a_critical_hit():
    fight = Arena()
    fight.blow([2] * 6, die=14)
    (contest,) = fight.all(Contested)
    assert (contest.outcome, len(contest.marks), fight["bo"].wounds) == ("critical", 1, 10)


@pytest.mark.parametrize(
    ("option", "damage", "winner"),
    [
        ("face", {"ann damage bo": FIVES, "bo damage ann": FIVES}, "bo"),
        ("twenty", {"ann damage bo": FIVES * 2}, "ann"),
    ],
)
def test_m03_a_critical_keeps_its_value_unless_it_counts_as_twenty(option, damage, winner):
    fight = Arena(sheet(skills={"blade": 6}), options={"critical_value": option})
    fight.trade(6, 13, damage)
    (contest,) = fight.all(Contested)
    assert (contest.winner, contest.options) == (winner, {"critical_value": option})


def test_m04_halves_round_up_and_less_rounds_down():
    assert [divide(sixths, 6) for sixths in (20, 21, 23)] == [3, 4, 4]


def test_m04_the_option_rounds_actions_and_parries_down():
    fight = Arena(sheet(wits=14), options={"rounding": "down"})
    assert fight["ann"].general == 4
    fight.trade(11, 9, {"ann damage bo": FIVES})
    assert fight["bo"].wounds == 13 - 4
