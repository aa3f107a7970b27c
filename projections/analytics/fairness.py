"""Whether a die is fair, by Pearson's chi-square test."""

from collections.abc import Sequence
from math import erfc, exp, lgamma, log, sqrt
from typing import Literal

from msgspec import Struct

# A table looks at many dice, many times. At the customary 0.05 it would soon accuse a fair one.
SUSPECT_BELOW = 0.001
# With fewer throws expected on each face, the statistic does not follow its distribution.
MIN_PER_FACE = 5

Finding = Literal["fair", "suspect", "too_few"]


class Fairness(Struct, frozen=True, kw_only=True):
    """The result of a chi-square test of one kind of die.

    `p_value` is how often a fair die would be this uneven. It is null under `needed` throws.
    """

    throws: int
    needed: int
    chi_square: float
    p_value: float | None
    verdict: Finding


def fairness(counts: Sequence[int]) -> Fairness:
    """Test whether a die is fair. `counts` has one number for each face, and they are not all 0."""
    throws, needed = sum(counts), MIN_PER_FACE * len(counts)
    expected = throws / len(counts)
    statistic = sum((count - expected) ** 2 for count in counts) / expected
    p_value = chi_square_tail(statistic, len(counts) - 1) if throws >= needed else None
    verdict: Finding = "too_few" if p_value is None else "suspect" if p_value < SUSPECT_BELOW else "fair"
    return Fairness(throws=throws, needed=needed, chi_square=statistic, p_value=p_value, verdict=verdict)


def chi_square_tail(statistic: float, freedom: int) -> float:
    """The chance of a larger statistic. For whole degrees of freedom it is a finite sum."""
    if statistic <= 0:
        return 1.0
    half = statistic / 2
    powers = (step / 2 for step in range(freedom % 2, freedom, 2))
    terms = sum(exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return min(1.0, terms + (erfc(sqrt(half)) if freedom % 2 else 0))
