"""A plain sum of dice and a bonus, such as `2d6+1`: all that some games' rules allow."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct

from events.refusal import Illegal
from rules.dice import distributions
from rules.dice.language import PlainDice, parse_plain

MAX_TOTALS = 500
_MAX_ROUGH_TOTALS = 120


class Dice(Struct, frozen=True):
    """The sides of each die, and what is added to their sum."""

    sides: tuple[int, ...]
    bonus: int = 0

    @staticmethod
    def parse(text: str) -> "Dice":
        """Read a sum of dice and numbers. Raises `ValueError`, also for a richer form of the language."""
        return Dice(*parse_plain(text))

    def ways(self) -> Mapping[int, int]:
        """In how many ways these dice make each total."""
        return {total + self.bonus: count for total, count in distributions.ways(self.sides).items()}

    def rough_ways(self) -> Mapping[int, int]:
        """`ways` for a bot, which must be quick: large dice come to just their mean."""
        if sum(self.sides) - len(self.sides) < _MAX_ROUGH_TOTALS:
            return self.ways()
        return {(sum(self.sides) + len(self.sides)) // 2 + self.bonus: 1}

    def totals(self) -> dict[int, Fraction]:
        """The chance of each total. Past `MAX_TOTALS` of them, the request that asked is refused."""
        if sum(self.sides) - len(self.sides) >= MAX_TOTALS:
            detail = f"{self} has too many totals to list; odds are given for up to {MAX_TOTALS}."
            raise Illegal("too_many_dice", detail)
        return distributions.shares(Counter(self.ways()))

    def __str__(self) -> str:
        return str(PlainDice(self.sides, self.bonus))
