"""Exact distributions of dice."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import TypeVar

K = TypeVar("K")


@lru_cache(maxsize=256)
def ways(sides: tuple[int, ...]) -> Mapping[int, int]:
    """In how many ways these dice make each total."""
    counts = [1]  # by how far the total is above its least
    for die in sides:
        sums = [0] * die + list(accumulate(counts + [0] * (die - 1)))
        counts = [high - low for low, high in zip(sums, sums[die:], strict=False)]
    return dict(enumerate(counts, start=len(sides)))


def shares(weights: Counter[K]) -> dict[K, Fraction]:
    """Weights as chances that add up to 1."""
    whole = weights.total()
    return {key: Fraction(weight, whole) for key, weight in weights.items() if weight}
