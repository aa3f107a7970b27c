"""Play as numbers: one fight's figures, and tidy rows for many. Odds are a layer above, and are handed in."""

from collections.abc import Callable, Mapping
from fractions import Fraction

from events.play import Contested

Odds = Callable[[Contested], Mapping[str, Fraction]]

HITS = ("critical", "win", "partial_win")


def hit_chance(odds: Mapping[str, Fraction]) -> float:
    return float(sum(odds[outcome] for outcome in HITS))
