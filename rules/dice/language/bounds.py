"""The least and greatest totals of an expression, found without rolling it."""

from collections.abc import Sequence
from itertools import product
from math import inf, isinf
from typing import NamedTuple

from rules.dice.language.limits import MAX_NUMBER
from rules.dice.language.tree import Dice, Labelled, Name, Negation, Node, Number, Operation


class Interval(NamedTuple):
    """The whole numbers from `low` to `high`, either of which may be infinite."""

    low: float
    high: float

    @classmethod
    def around(cls, values: Sequence[float]) -> "Interval":
        return cls(min(values), max(values))

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def combine(self, symbol: str, other: "Interval") -> "Interval":
        """Return the interval of `self symbol other`. A divisor must not hold 0."""
        if symbol == "+":
            return Interval(self.low + other.low, self.high + other.high)
        if symbol == "-":
            return Interval(self.low - other.high, self.high - other.low)
        corner = _multiply if symbol == "*" else _divide
        return Interval.around([corner(a, b) for a, b in product(self, other)])


ZERO = Interval(0, 0)


def _multiply(a: float, b: float) -> float:
    return a * b if a and b else 0


def _divide(a: float, b: float) -> float:
    return a * b if isinf(a) else a // b


def pool_interval(dice: Dice, exploding: Sequence[int], explosions: int) -> Interval:
    """Return the totals of a dice term when at least `explosions` of its dice show one of `exploding`.

    A pool has `dice.count` dice that did not explode, and any number that did. It is at an extreme when each
    of the two groups shows one value throughout, and its total is then linear between a few sizes.
    """
    calm = dice.standing_naturals()[0]
    if not exploding or not dice.count:
        kept = len(dice.kept_ranks(dice.count))
        return Interval.around([kept * dice.score(natural) for natural in calm])

    def total(still: int, burst: int, bursts: int) -> int:
        kept = dice.kept_ranks(dice.count + bursts)
        lower, upper, split = (still, burst, dice.count) if still < burst else (burst, still, bursts)
        below = len(range(kept.start, min(kept.stop, split)))
        return below * dice.score(lower) + (len(kept) - below) * dice.score(upper)

    def extremes(naturals: Sequence[int]) -> set[int]:
        return {min(naturals, key=dice.score), max(naturals, key=dice.score)} if naturals else set()

    numbers = [selection.number for selection in dice.selections]
    bends = {max(explosions, n - less) for n in (0, *numbers, sum(numbers)) for less in (0, dice.count)}
    stills = extremes([n for n in calm if n < exploding[0]]) | extremes([n for n in calm if n > exploding[0]])
    totals: list[float] = []
    for still, burst in product(stills, extremes(exploding)):
        totals += [total(still, burst, bursts) for bursts in bends]
        if slope := total(still, burst, max(bends) + 1) - total(still, burst, max(bends)):
            totals.append(slope * inf)
    return Interval.around(totals)


def interval(node: Node) -> Interval:
    """Return the totals of a tree whose divisors cannot be 0, as if there were no limit on dice thrown."""
    match node:
        case Dice():
            return pool_interval(node, node.standing_naturals()[1], 0)
        case Number():
            return Interval(node.value, node.value)
        case Name():
            return Interval(-MAX_NUMBER, MAX_NUMBER)
        case Labelled():
            return interval(node.operand)
        case Negation():
            return ZERO.combine("-", interval(node.operand))
        case Operation():
            return interval(node.left).combine(node.symbol, interval(node.right))
