"""95% intervals for rates and means, with the fight as the unit that is sampled.

The attempts of one fight share their fighters, so a hundred of them say less than one from each of a hundred
fights. A sample is therefore a pair for each fight: a sum, and the number of trials that it is over.
"""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

Sample = Sequence[Sequence[int]]

_Z = NormalDist().inv_cdf(0.975)
_FIRST_T = (12.706, 4.303, 3.182, 2.776, 2.571)  # where the series in `_student` is too rough


class Estimate(NamedTuple):
    """A figure and its interval. Without trials there is no figure, and one fight may give no interval."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


def rate_of(sample: Sample) -> Estimate:
    """A share of successes, with Wilson's interval on as many independent trials as the sample is worth."""
    if not sample:
        return Estimate()
    rate, trials, fights = _ratio(sample), sum(n for _, n in sample), len(sample)
    worth = float(fights)  # if all trials of a fight went alike, or there is no spread to tell by
    if trials > fights > 1 and (variance := _variance(sample)):
        # Korn and Graubard's effective size, which allows for a spread that is known from few fights.
        effective = min(trials, rate * (1 - rate) / variance) * (_Z / _student(fights - 1)) ** 2
        worth = max(worth, effective)
    centre = (rate * worth + _Z**2 / 2) / (worth + _Z**2)
    margin = _Z * sqrt(worth * rate * (1 - rate) + _Z**2 / 4) / (worth + _Z**2)
    return Estimate(rate, max(0.0, round(centre - margin, 9)), min(1.0, round(centre + margin, 9)))


def mean_of(sample: Sample) -> Estimate:
    """The mean of an amount that is never negative, with Student's interval on the spread between fights."""
    if not sample:
        return Estimate()
    mean = _ratio(sample)
    if len(sample) == 1 or not (variance := _variance(sample)):
        return Estimate(mean)
    margin = _student(len(sample) - 1) * sqrt(variance)
    return Estimate(mean, max(0.0, mean - margin), mean + margin)


def _ratio(sample: Sample) -> float:
    return sum(total for total, _ in sample) / sum(trials for _, trials in sample)


def _variance(sample: Sample) -> float:
    """The variance of `_ratio`, from how two or more fights differ. It is exactly 0 if they do not."""
    total, trials, fights = sum(it for it, _ in sample), sum(n for _, n in sample), len(sample)
    squares = sum((it * trials - total * n) ** 2 for it, n in sample)
    return squares / trials**4 * fights / (fights - 1)


def _student(freedom: int) -> float:
    """The 97.5th percentile of Student's t, to within 0.01, by the Cornish-Fisher series."""
    if freedom <= len(_FIRST_T):
        return _FIRST_T[freedom - 1]
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _Z + sum(term / freedom**power for power, term in enumerate(terms, 1))
