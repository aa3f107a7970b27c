import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice.language import DiceError, parse_plain
from tests.unit.dice.strategies import near_dice, quick

RELEASED_TERM = r"\s*([+-])\s*(?:([0-9]*)\s*[dtkw]\s*([0-9]+)|([0-9]+))\s*"


def as_released(text):
    """Return the sides and bonus that release 0.1.0 reads, whose sheets are in stored logs, or None."""
    rest = re.sub("[−–—‐‑‒]", "-", unicodedata.normalize("NFKC", text)).strip()
    rest = rest if rest.startswith(("+", "-")) else f"+{rest}"
    if not re.fullmatch(f"(?:{RELEASED_TERM})+", rest, re.IGNORECASE):
        return None
    sides, bonus = [], 0
    for sign, count, die, number in re.findall(RELEASED_TERM, rest, re.IGNORECASE):
        if number:
            bonus += int(sign + number)
        elif sign == "+" and 2 <= int(die) <= 1000 and 1 <= int(count or 1) <= 100 - len(sides):
            sides += [int(die)] * int(count or 1)
        else:
            return None
    return (tuple(sorted(sides, reverse=True)), bonus) if abs(bonus) <= 1000 else None


@pytest.mark.parametrize(
    ("text", "sides", "bonus"),
    [
        ("9 + 2T6", (6, 6), 9),
        ("１Ｗ４\u00a0+ 1d10 − 1", (10, 4), -1),
        ("2d6+-1", (6, 6), -1),
        ("1d8 + +2", (8,), 2),
        ("1d8 - -2", (8,), 2),
        ("1d4+1d8", (8, 4), 0),
        ("d%", (100,), 0),
        ("7", (), 7),
        ("к6+2Д8", (8, 8, 6), 0),
        ("d66", (66,), 0),
        ("k3", (3,), 0),
        ("99999999999-99999999998", (), 1),
        ("+1" * 30, (), 30),
    ],
)
def test_plain_dice_read_as_people_type_them(text, sides, bonus):
    assert parse_plain(text) == (sides, bonus)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1+4d6kh3", "character 3: `4d6kh3` is not allowed"),
        *((text, "like `2d6\\+1`") for text in ("d6*2", "4dF", "d6+@str", "d6[fire]", "d6 # cut")),
        ("lots", "^At character 1: That is not dice. [^@]*$"),
        ("d6-d4", "cannot be subtracted"),
        ("d6+-d4", "cannot be subtracted"),
        *((text, "character") for text in ("", " ", "2d", "2d6+", "2d6 3", "1.5d6")),
        ("d1", "2 to 1,000 sides"),
        ("0d6", "1 to 100 dice"),
        ("60d6+41d4", "1 to 100 dice"),
        ("d6+1001", "at most 1,000"),
    ],
)
def test_a_richer_form_is_refused(text, words):
    with pytest.raises(DiceError, match=words):
        parse_plain(text)


gaps = st.sampled_from(["", "", " ", "\u00a0", "\n", "\x1f"])
numbers = st.sampled_from(["0", "1", "2", "06", "6", "２", "²", "⑳", "66", "99", "1000", "1001"])
dice = st.tuples(numbers | st.just(""), gaps, st.sampled_from("dDtTkKwWｄ\u212a"), gaps, numbers).map("".join)
signs = st.sampled_from("++++++＋-−–—‐‑‒")
sums = st.lists(st.tuples(signs, gaps, dice | numbers, gaps).map("".join), min_size=1, max_size=4).map(
    "".join
)


@settings(quick, max_examples=400)
@given(sums | sums.map(lambda text: text[1:]) | near_dice)
def test_what_was_released_keeps_its_meaning_and_its_limits(text):
    try:
        plain = parse_plain(text)
    except DiceError:
        assert as_released(text) is None
        return
    assert as_released(text) in (None, plain)
    assert as_released(str(plain)) == parse_plain(str(plain)) == plain
