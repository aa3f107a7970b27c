"""Exact distributions of totals, and the budget that bounds the work done on them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm

from rules.dice.language.errors import TooCostly, Unfinished
from rules.dice.language.tree import ARITHMETIC

MAX_WORK = 1_000_000  # in steps, each about one multiplication and addition of small numbers
MAX_BITS = 8000  # of a denominator, which keeps it within the digits that Python will print

FRACTION_STEPS = 25  # what one operation on a Fraction costs


class Budget:
    """Counts work before it is done, so that the same expression is refused on every machine."""

    def __init__(self, allowed: int = MAX_WORK) -> None:
        self._allowed, self._spent = allowed, 0

    def spend(self, steps: int, bits: int = 0) -> None:
        """Pay for steps on numbers of that many bits, or raise `TooCostly` or `Unfinished`."""
        self._spent += steps + steps * bits // 400 + steps * bits**2 // 1_000_000
        if self._spent > MAX_WORK or bits > MAX_BITS:
            raise TooCostly("The odds of this are too costly to work out. Try fewer or smaller dice.")
        if self._spent > self._allowed:
            raise Unfinished


@dataclass(frozen=True)
class Distribution:
    """The chance of each total, as its weight over `denominator`. The chances may add up to less than 1."""

    weights: Mapping[int, int]
    denominator: int = 1

    @property
    def bits(self) -> int:
        return self.denominator.bit_length()

    @property
    def mass(self) -> Fraction:
        """The sum of the chances."""
        return Fraction(sum(self.weights.values()), self.denominator)

    @property
    def mean(self) -> Fraction:
        weighted = sum(total * weight for total, weight in self.weights.items())
        return Fraction(weighted, sum(self.weights.values()))

    def chances(self, budget: Budget) -> dict[int, Fraction]:
        """Return the chance of each total, lowest total first."""
        budget.spend(len(self.weights) * FRACTION_STEPS, self.bits)
        return {total: Fraction(self.weights[total], self.denominator) for total in sorted(self.weights)}

    def combine(self, symbol: str, other: "Distribution", budget: Budget) -> "Distribution":
        """Return the distribution of `self symbol other`, for independent totals."""
        budget.spend(len(self.weights) * (len(other.weights) + 1), self.bits + other.bits)
        operate = ARITHMETIC[symbol]
        weights: dict[int, int] = defaultdict(int)
        for left, left_weight in self.weights.items():
            for right, right_weight in other.weights.items():
                weights[operate(left, right)] += left_weight * right_weight
        return Distribution(weights, self.denominator * other.denominator)

    def repeated(self, times: int, budget: Budget) -> "Distribution":
        """Return the distribution of the sum of that many independent totals.

        That is a power of a polynomial, whose coefficients J. C. P. Miller's recurrence gives one by one.
        """
        if times == 0:
            return CERTAIN_ZERO
        if times == 1 or not self.weights:
            return self
        (least, first), *others = sorted(self.weights.items())
        steps = [(total - least, weight) for total, weight in others]
        span = times * (max(self.weights) - least)
        budget.spend(span * (len(steps) + 4), self.bits * times)
        power = [first**times]
        for k in range(1, span + 1):
            terms = ((i * (times + 1) - k) * weight * power[k - i] for i, weight in steps if i <= k)
            power.append(sum(terms) // (k * first))
        weights = {total: weight for total, weight in enumerate(power, start=least * times) if weight}
        return Distribution(weights, self.denominator**times)


CERTAIN_ZERO = Distribution({0: 1})

Branch = tuple[Fraction, Distribution, int]
"""The chance of a case, the distribution in that case, and a number to add to its totals."""


def mixture(branches: Sequence[Branch], budget: Budget) -> Distribution:
    """Return the distribution over cases that exclude each other."""
    whole = lcm(*(chance.denominator * part.denominator for chance, part, _ in branches))
    budget.spend(sum(len(part.weights) + FRACTION_STEPS for _, part, _ in branches), whole.bit_length())
    weights: dict[int, int] = defaultdict(int)
    for chance, part, shift in branches:
        scale = chance.numerator * (whole // (chance.denominator * part.denominator))
        for total, weight in part.weights.items():
            weights[total + shift] += weight * scale
    common = gcd(whole, *weights.values())
    return Distribution({total: w // common for total, w in weights.items() if w}, whole // common)
