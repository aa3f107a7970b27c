from random import Random

import pytest

from service.analytics.answers.intervals import mean_of, rate_of


def test_one_trial_a_fight_gives_wilsons_interval():
    assert rate_of([[1, 1], [0, 1]] * 50) == pytest.approx((0.5, 0.4038, 0.5962), abs=1e-4)
    assert rate_of([[0, 1]] * 100) == pytest.approx((0, 0, 0.0370), abs=1e-4)


def test_many_attempts_that_go_alike_within_each_fight_count_as_the_fights():
    assert rate_of([[50, 50], [0, 50]] * 5) == rate_of([[1, 1], [0, 1]] * 5)
    assert rate_of([[200, 200]]) == rate_of([[1, 1]])


def test_nothing_gives_no_figure_and_one_fight_no_interval_of_a_mean():
    assert rate_of([]) == mean_of([]) == (None, None, None)
    assert mean_of([[30, 10]]) == (3, None, None)


@pytest.mark.parametrize(("fights", "t"), [(2, 12.706), (7, 2.447), (11, 2.228), (101, 1.984)])
def test_a_mean_has_students_interval(fights, t):
    """With one value of `fights` above the rest, the standard error is 1."""
    mean, low, high = mean_of([[100, 1]] * (fights - 1) + [[100 + fights, 1]])
    assert (mean, low, high) == pytest.approx((101, 101 - t, 101 + t), abs=0.005)


@pytest.mark.parametrize("fights", [3, 10, 40])
def test_the_interval_holds_the_true_rate_19_times_in_20_though_fights_differ(fights):
    random = Random(fights)

    def fight():
        skill, tried = random.betavariate(2, 3), random.randint(5, 30)
        return [sum(random.random() < skill for _ in range(tried)), tried]

    estimates = [rate_of([fight() for _ in range(fights)]) for _ in range(400)]
    assert sum(it.low <= 0.4 <= it.high for it in estimates) / 400 >= 0.92
    assert fights < 40 or max(it.high - it.low for it in estimates) < 0.25
