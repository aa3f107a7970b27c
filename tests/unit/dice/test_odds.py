import random
from collections import Counter
from fractions import Fraction
from functools import partial

import icepool
import pytest
from icepool import d

from rules.dice.language import Die, TooCostly, chance, odds, odds_with_naturals, parse, roll
from tests.unit.dice.specification import evaluate, every_roll
from tests.unit.dice.strategies import accepted, random_dice, random_text

TINY = Fraction(1, 10**9)


def chances(die):
    return {total: Fraction(ways, die.denominator()) for total, ways in die.items() if ways}


def brute_force(roll, most_dice):
    found = Counter()
    for share, result in every_roll(roll, most_dice):
        found[result] += share
    return found


def samples(seed, number, spell):
    """Yield that many expressions with their odds."""
    rng = random.Random(seed)
    while number:
        if expression := accepted(spell(rng)):
            try:
                result = odds(expression)
            except TooCostly:
                continue
            number -= 1
            yield expression, result


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("4d6dl1", d(6).highest(4, 3)),
        ("10d10cs>=7", 10 @ d(10).map(lambda n: int(n >= 7))),
        ("2d20kh1+5", d(20).highest(2) + 5),
        ("20d6", 20 @ d(6)),
        ("100d6", 100 @ d(6)),
        ("12d8kl5", d(8).lowest(12, 5)),
        ("5d20dh1dl2", d(20).pool(5)[2:4].sum()),
        ("4dF", 4 @ icepool.Die([-1, 0, 1])),
        ("3d66", 3 @ (10 * d(6) + d(6))),
        ("6d6ro<=2", 6 @ d(6).reroll([1, 2], depth=1)),
        ("4d6rr1kh3", d(6).reroll([1], depth="inf").highest(4, 3)),
        ("8d6min2max5", 8 @ d(6).clip(2, 5)),
        ("(2d6-9)*d4/d3", (2 @ d(6) - 9) * d(4) // d(3)),
    ],
)
def test_odds_agree_with_icepool(text, die):
    result = odds(parse(text))
    assert list(result.outcomes.items()) == list(chances(die).items())
    assert (result.rest, result.exact, result.mean) == (0, True, die.mean())
    assert (result.min, result.max) == (die.min_outcome(), die.max_outcome())


@pytest.mark.parametrize(
    ("text", "die", "mean"),
    [
        ("8d6!", lambda: 8 @ d(6).explode(depth=30), Fraction(168, 5)),
        ("2d10!>=9+1", lambda: 2 @ d(10).explode([9, 10], depth=30) + 1, Fraction(59, 4)),
        ("9-d4!", lambda: 9 - d(4).explode(depth=30), Fraction(17, 3)),
    ],
)
def test_exploding_dice_list_exact_chances_and_the_rest(text, die, mean):
    result = odds(parse(text))
    assert result.outcomes.items() <= chances(die()).items()
    assert (result.exact, result.mean) == (True, mean)
    assert 0 < result.rest == 1 - sum(result.outcomes.values()) < TINY
    assert None in (result.min, result.max)


def test_odds_and_bounds_agree_with_brute_force():
    spell = partial(random_text, depth=1, dice=("2", "3", "F"), most=2, endless=False)
    for expression, result in [
        *samples(3, 60, spell),
        *samples(4, 80, partial(random_dice, dice="23F", endless=False)),
    ]:
        found = brute_force(partial(evaluate, str(expression)), 8)
        assert result.outcomes == found, expression
        assert (result.min, result.max) == (min(found), max(found)), expression


def test_odds_of_dice_that_may_go_on_are_within_what_brute_force_leaves_open():
    for expression, result in samples(5, 80, partial(random_dice, dice="23F", most=2)):
        found = brute_force(partial(evaluate, str(expression)), 8)
        unfinished = 1 - found.total()
        for total in {*found, *result.outcomes}:
            listed = result.outcomes.get(total, 0)
            assert found[total] - result.rest <= listed <= found[total] + unfinished, expression


def test_bounds_and_mean_agree_with_the_outcomes():
    for expression, result in [*samples(6, 400, random_dice), *samples(7, 60, partial(random_text, depth=1))]:
        assert result.min in (None, min(result.outcomes)), expression
        assert result.max in (None, max(result.outcomes)), expression
        assert result.rest or None not in (result.min, result.max), expression
        listed = sum(total * share for total, share in result.outcomes.items())
        assert abs(result.mean - listed) <= result.rest * 10**4, expression


def test_exploding_dice_that_keep_a_few_have_a_whole_list():
    # The higher is a 6 unless both first dice miss it, and then nothing explodes.
    assert odds(parse("2d6!kh1")).outcomes == odds(parse("2d6kh1")).outcomes
    # The first die is kept only if it is calm or lower than the next; from a 5 or 6 it goes on to a calm one.
    assert odds(parse("1d6!>=5kl1")).outcomes == dict.fromkeys((1, 2, 3, 4), Fraction(1, 4))


def test_a_list_says_when_its_chances_are_not_exact():
    result = odds(parse("d6!-d6!"))
    assert (result.exact, result.mean) == (False, 0)
    assert 0 < Fraction(1, 7) - result.outcomes[0] <= result.rest < TINY
    assert odds(parse("100d6!")).exact


@pytest.mark.parametrize(
    ("left", "relation", "right", "value"),
    [
        ("d20+5", "at_least", "15", Fraction(11, 20)),
        ("d%", "at_most", "55", Fraction(11, 20)),
        ("d6", "above", "d6", Fraction(5, 12)),
        ("2d6", "below", "2d6+1", (2 @ d(6) < 2 @ d(6) + 1).probability(True)),
        ("d6!", "at_least", "8", Fraction(5, 36)),
        ("d6!", "at_most", "7", Fraction(31, 36)),
        ("d4", "below", "d6!", Fraction(7, 12)),
    ],
)
def test_the_chance_of_a_comparison_is_exact(left, relation, right, value):
    assert chance(parse(left), relation, parse(right)) == (value, 0)


def test_a_comparison_of_exploding_dice_is_bracketed():
    value, error = chance(parse("d6!"), "above", parse("d6!"))
    assert value <= Fraction(3, 7) <= value + error < value + TINY


def test_only_a_kept_die_makes_a_critical():
    joint = odds_with_naturals(parse("2d20kl1+d4"), [{20}, {1}], Die(20))
    marginal = Counter()
    for (_, shown), share in joint.items():
        marginal[shown] += share * 400
    assert marginal == {(True, False): 1, (False, True): 39, (False, False): 360}


def test_joint_odds_agree_with_brute_force():
    groups = [{1}, {2, 3}]

    def outcome(expression, throw):
        result = roll(expression, lambda batch: [throw(die.sides) for die in batch])
        return result.total, tuple(bool(group.intersection(result.kept_naturals())) for group in groups)

    for expression, _ in samples(8, 70, partial(random_text, depth=1, dice="23F", most=2)):
        found = brute_force(partial(outcome, expression), 6)
        unfinished, joint = 1 - found.total(), odds_with_naturals(expression, groups)
        assert 1 - TINY < sum(joint.values()) <= 1, expression
        for key in {*found, *joint}:
            assert found[key] - TINY <= joint.get(key, 0) <= found[key] + unfinished, expression


@pytest.mark.parametrize(
    "text",
    ["500d1000", "d1000*d1000", "d200*d200", "500d6kh250", "d1000rr<1000", "20d20!>10dl5", "5d6!dh1dl1"],
)
def test_what_is_too_costly_has_no_odds_but_can_be_rolled(text):
    expression = parse(text)
    with pytest.raises(TooCostly):
        odds(expression)
    assert roll(expression, lambda batch: [1] * len(batch)).total > 0
