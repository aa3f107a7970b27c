"""What a game may ask about an expression of the dice language without rolling it."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from types import MappingProxyType

from rules.dice.language import Expression, odds_with_naturals, parse_template


def dice_names(text: str) -> tuple[str, ...]:
    """The `@names` in an expression, without the `@`. Raises `DiceError` if it is not in the grammar."""
    return parse_template(text).names


@lru_cache(maxsize=256)
def dice_odds(
    expression: Expression, naturals: tuple[tuple[int, ...], ...] = ()
) -> Mapping[tuple[int, tuple[bool, ...]], Fraction]:
    """The chance of each `(total, shown)`. They add up to 1. Raises `DiceError` if they are too costly.

    `shown` says for each group of `naturals` whether one of its values is among `Thrown.naturals`. Where dice
    explode, the farthest total also has the chance of all beyond it, which is at most 10⁻¹² for each term.
    """
    chances = odds_with_naturals(expression, naturals, expression.main_die)
    low, high = expression.bounds
    farthest = min(chances) if low is None and high is not None else max(chances)
    chances[farthest] += 1 - sum(chances.values())
    return MappingProxyType(chances)
