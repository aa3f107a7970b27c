import random
import re
from functools import partial
from pathlib import Path

import d20
import pytest

from rules.dice.keyed import derive
from rules.dice.language import (
    DiceError,
    Die,
    MissingFaces,
    parse,
    roll,
    roll_at_table,
    roll_keyed,
    roll_recorded,
)
from rules.dice.language.limits import MAX_THROWN
from tests.unit.dice.specification import evaluate
from tests.unit.dice.strategies import accepted, random_text, throwing

MANUAL = (Path(__file__).parents[3] / "docs/dice.md").read_text(encoding="utf-8")
VECTORS = re.findall(r"^\| `(\S+)` \| ([\d ]*) \| ([\d ]*) \| `(.* = (-?\d+))` \|$", MANUAL, re.MULTILINE)


def by_specification(result):
    """Return the total that the second evaluator makes of a roll, which must use up just its dice."""
    thrown = list(zip(result.dice, result.faces, strict=True))[::-1]

    def throw(sides):
        recorded, face = thrown.pop()
        assert recorded == sides
        return face

    total = evaluate(str(result.expression), throw)
    assert not thrown
    return total


def test_the_manual_s_vectors_hold():
    assert len(VECTORS) == 14
    for text, dice, faces, breakdown, total in VECTORS:
        result = roll_recorded(parse(text), [*map(int, dice.split())], [*map(int, faces.split())])
        assert (str(result.expression), result.breakdown()) == (text, breakdown)
        assert by_specification(result) == int(total)


def test_any_roll_follows_the_specification_and_verifies_from_its_record():
    rng = random.Random(2)
    texts = (random_text(rng, dice=("2", "6", "F", "66")) for _ in range(500))
    for expression in filter(None, map(accepted, texts)):
        result = roll(expression, throwing(rng))
        assert result.total == by_specification(result), expression
        assert roll_recorded(parse(str(expression)), result.dice, result.faces) == result
        low, high = expression.bounds
        assert low is None or low <= result.total
        assert high is None or result.total <= high


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        *((text, text) for text in ("2d6+-1", "4d6kh3", "2d20kl1+5", "3d6ro<3", "3d6rr1", "3d4rr>2kh2")),
        *((text, text) for text in ("(d8+2)*3-2d4[fire]", "-d6*d4", "3d6ro1kl2")),
        ("4d6dl1+4d6dh2", "4d6pl1+4d6ph2"),
        ("3d4!+d6", "3d4e4+d6"),
        ("4d6!>=5kh3", "4d6e>4kh3"),
        ("4d6min2max5", "4d6mi2ma5"),
        ("(d6-9)/d4", "(d6-9)//d4"),
    ],
)
def test_the_same_faces_give_the_same_total_in_d20(ours, theirs):
    expression = parse(ours)
    for seed in range(50):
        random.seed(seed)  # d20 draws from the global generator
        assert roll(expression, throwing(random.Random(seed))).total == d20.roll(theirs).total


def test_each_die_says_what_became_of_it():
    result = roll_at_table(parse("(3d6ro1!dl1cs>=5[fire]+d4)[spell]"), [1, 6, 2, 5, 3, 4])
    flags = ("kept", "dropped", "rerolled", "exploded", "counted")
    assert [(die.natural, die.label, *filter(partial(getattr, die), flags)) for die in result.rolled] == [
        (1, "fire", "rerolled"),
        (6, "fire", "kept", "exploded", "counted"),
        (2, "fire", "dropped"),
        (5, "fire", "kept", "counted"),
        (3, "fire", "kept"),
        (4, "spell", "kept"),
    ]
    assert result.total == 6


def test_only_kept_dice_have_natural_values():
    result = roll_at_table(parse("2d20min10kl1+d4"), [20, 3, 1])
    assert result.kept_naturals() == (3, 1)
    assert result.kept_naturals(result.expression.main_die) == (3,)


def test_dice_are_drawn_in_as_few_batches_as_their_order_allows():
    faces, batches = iter([3, 6, 6, 6, 1, 2, 4, 5, 5]), []

    def draw(batch):
        batches.append([die.sides for die in batch])
        return [next(faces) for _ in batch]

    roll(parse("d8+2d6!+d4+d66"), draw)
    assert batches == [[8, 6, 6], [6, 6], [6], [4, 6, 6]]


@pytest.mark.parametrize(
    ("text", "thrown", "total"),
    [
        ("d6!+2d4", MAX_THROWN, 998 * 6 + 8),
        ("d6rr6", MAX_THROWN, 6),
        ("500d6!", MAX_THROWN, 6000),
        ("d66!+d4", MAX_THROWN - 1, 499 * 66 + 4),
    ],
)
def test_at_the_limit_on_dice_the_roll_stands(text, thrown, total):
    result = roll(parse(text), lambda batch: [die.sides for die in batch])
    assert (len(result.faces), result.total) == (thrown, total)
    assert by_specification(result) == total
    assert re.search(r"and \d+ more\)", result.breakdown())


def test_a_fixed_amount_draws_nothing():
    assert roll(parse("14"), pytest.fail).breakdown() == "14"
    assert roll(parse("0d6!+1"), pytest.fail).breakdown() == "0d6! (no dice) + 1 = 1"


@pytest.mark.parametrize("text", ["d8+3d2!+d66+2d4rr<4+4dF", "d1000rr<1000+d6"])
def test_keyed_dice_are_one_stream_at_a_cost_in_step_with_its_length(text):
    for key in "abcde":
        asked = []

        def faces_for(sides, key=key, asked=asked):
            asked.extend(sides)
            return derive("00" * 32, "mix", key, sides)

        result = roll_keyed(parse(text), faces_for)
        assert len(asked) <= 12 * len(result.dice)
        assert result.faces == faces_for(result.dice)


def test_real_dice_are_read_as_they_show():
    result = roll_at_table(parse("3dF+d10+d%"), [-1, 0, 1, 0, 0])
    assert (result.total, result.dice, result.faces) == (110, (3, 3, 3, 10, 100), (1, 2, 3, 10, 100))


@pytest.mark.parametrize(
    ("faces", "wanted", "words"),
    [
        ([], (8, 6, 6), "throw 1d8 and 2d6"),
        ([3, 6], (6,), "after 2, throw 1d6"),
        ([3, 6, 6], (6, 6), "throw 2d6"),
    ],
)
def test_too_few_faces_say_what_to_throw_next(faces, wanted, words):
    with pytest.raises(MissingFaces, match=words) as caught:
        roll_at_table(parse("d8+2d6!"), faces)
    assert caught.value.wanted == tuple(map(Die, wanted))


@pytest.mark.parametrize(
    ("text", "faces", "words"),
    [
        ("2d6", [1, 2, 3], "takes 2 here, not 3"),
        ("d8+2d6", [7, 7], "Die 2 is a d6, whose faces are 1 to 6, not 7"),
        ("d6", [0], "not 0"),
        ("dF", [3], "-1, 0 or 1, not 3"),
    ],
)
def test_faces_that_cannot_have_been_thrown_are_refused(text, faces, words):
    with pytest.raises(DiceError, match=words):
        roll_at_table(parse(text), faces)


@pytest.mark.parametrize(
    ("dice", "faces"), [([8], [3]), ([10, 10], [3]), ([10], [0]), ([10], [10]), ([], [])]
)
def test_a_record_that_does_not_fit_its_expression_is_refused(dice, faces):
    with pytest.raises(DiceError):
        roll_recorded(parse("d10!"), dice, faces)
