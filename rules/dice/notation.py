"""Dice as people type them: `2d6+1`, `d6`, `9 + 2T6`, `2K6 − 1`, `2d6+-1`, `d%`, `3`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from events.refusal import Illegal
from rules.dice import distributions

MAX_DICE = 100
MAX_TOTALS = 500
MAX_SIDES = 1000
LARGEST_BONUS = 1000

_MINUS_SIGNS = dict.fromkeys(map(ord, "−–—‐‑‒"), "-")
# d: English, t: Swedish tärning, k: Hungarian kocka, w: German Würfel, к and д: Russian кубик and дайс.
_TERM = re.compile(r"\s*([+-](?:\s*[+-])?)\s*(?:([0-9]*)\s*[dtkwкд]\s*([0-9]+|%)|([0-9]+))\s*", re.I)


class Dice(Struct, frozen=True):
    """The sides of each die, and what is added to their sum."""

    sides: tuple[int, ...]
    bonus: int = 0

    @staticmethod
    def parse(text: str) -> "Dice":
        """Dice as people type them, such as `2d6+1`. Raises `ValueError`."""
        return parse_dice(text)

    def ways(self) -> Mapping[int, int]:
        """In how many ways these dice make each total."""
        return {total + self.bonus: count for total, count in distributions.ways(self.sides).items()}

    def totals(self) -> dict[int, Fraction]:
        """The chance of each total. Past `MAX_TOTALS` of them, the request that asked is refused."""
        if sum(self.sides) - len(self.sides) >= MAX_TOTALS:
            detail = f"{self} has too many totals to list; odds are given for up to {MAX_TOTALS}."
            raise Illegal("too_many_dice", detail)
        return distributions.shares(Counter(self.ways()))

    def __str__(self) -> str:
        pools = "+".join(f"{self.sides.count(n)}d{n}" for n in dict.fromkeys(self.sides))
        if not pools:
            return str(self.bonus)
        return f"{pools}{self.bonus:+}" if self.bonus else pools


@lru_cache(maxsize=1024)
def parse_dice(text: str) -> Dice:
    """Raises ValueError, which msgspec reports with the path of the field."""
    rest = unicodedata.normalize("NFKC", text).translate(_MINUS_SIGNS).strip()
    if not rest.startswith(("+", "-")):
        rest = f"+{rest}"
    sides: list[int] = []
    bonus = position = 0
    while position < len(rest):
        term = _TERM.match(rest, position)
        if term is None:
            raise ValueError(f"{text!r} is not dice; write them like 2d6+1")
        signs, count, die, number = term.groups()
        sign = "-" if signs.count("-") == 1 else "+"
        die = "100" if die == "%" else die
        position = term.end()
        if number:
            bonus += int(sign + number)
            continue
        if sign == "-":
            raise ValueError(f"{text!r} subtracts dice; only a number can be subtracted")
        if not 2 <= int(die) <= MAX_SIDES:
            raise ValueError(f"{text!r}: a die has 2 to {MAX_SIDES} sides")
        if not 1 <= int(count or 1) <= MAX_DICE - len(sides):
            raise ValueError(f"{text!r}: roll 1 to {MAX_DICE} dice")
        sides += [int(die)] * int(count or 1)
    if abs(bonus) > LARGEST_BONUS:
        raise ValueError(f"{text!r}: the number added is at most {LARGEST_BONUS}")
    return Dice(tuple(sorted(sides, reverse=True)), bonus)
