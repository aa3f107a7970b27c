import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice.notation import LARGEST_BONUS, MAX_DICE, MAX_SIDES, Dice, parse_dice

quick = settings(max_examples=200, derandomize=True, deadline=None, database=None)
pools = st.lists(st.tuples(st.integers(1, 20), st.integers(2, MAX_SIDES)), max_size=4)


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        ("d6", Dice((6,))),
        ("2d6+1", Dice((6, 6), 1)),
        ("9 + 2T6", Dice((6, 6), 9)),
        ("2K6 − 1", Dice((6, 6), -1)),
        ("１Ｗ４\u00a0+ 1d10", Dice((10, 4))),
        ("2d6+-1", Dice((6, 6), -1)),
        ("1d8 + +2", Dice((8,), 2)),
        ("1d8 - -2", Dice((8,), 2)),
        ("d%", Dice((100,))),
        ("2к6", Dice((6, 6))),
        ("3Д8+1", Dice((8, 8, 8), 1)),
        ("7", Dice((), 7)),
    ],
)
def test_dice_read_as_people_type_them(text, dice):
    assert parse_dice(text) == dice


@pytest.mark.parametrize(
    "text", ["", " ", "2d", "d1", "0d6", "101d6", "2d6+", "2d6 3", "d6-d4", "d6+-d4", "1.5d6", "d6+1001"]
)
def test_what_is_not_dice_is_refused_and_quoted(text):
    with pytest.raises(ValueError, match=r"^'"):
        parse_dice(text)


@quick
@given(
    pools,
    st.integers(-LARGEST_BONUS, LARGEST_BONUS),
    st.sampled_from("dDtTkKwWкКдД"),
    st.sampled_from(["", " "]),
)
def test_any_spelling_gives_the_dice_that_were_meant(pools, bonus, letter, gap):
    text = "".join(f"+{gap}{count}{letter}{sides}{gap}" for count, sides in pools) + f"{bonus:+}"
    sides = sorted((sides for count, sides in pools for _ in range(count)), reverse=True)
    assert parse_dice(text) == Dice(tuple(sides), bonus)


@quick
@given(st.text("0123456789dDk+-− ²", max_size=8) | st.text(max_size=60))
def test_any_text_is_refused_or_gives_bounded_dice_that_print_as_they_read(text):
    try:
        dice = parse_dice(text)
    except ValueError:
        return
    assert len(dice.sides) <= MAX_DICE
    assert all(2 <= sides <= MAX_SIDES for sides in dice.sides)
    assert parse_dice(str(dice)) == dice
