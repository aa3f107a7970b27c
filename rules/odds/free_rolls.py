"""The exact odds that a free roll had, where they are quick to work out."""

from bisect import bisect_right
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from msgspec import structs

from events.log.play import Contested, Outcome
from projections.audit.free_rolls import FreeRoll
from rules.dice.language import DiceError, Odds, Relation, chance, odds, parse
from rules.dice.language.errors import Unfinished

# A page of the audit has many rolls, so each gets a few milliseconds' worth of steps.
MAX_STEPS = 50_000


def with_chances(roll: FreeRoll, steps: int = MAX_STEPS) -> FreeRoll:
    """An audited free roll with its odds."""
    spread = _spread(roll.expression, steps)
    if spread is None:
        return roll
    total = roll.total - roll.bonus
    chances = {"at_least": spread.at_least(total), "at_most": spread.at_most(total)}
    if roll.needs is not None:
        meeting = spread.at_least if roll.succeeds == "at_least" else spread.at_most
        chances["success"] = meeting(roll.needs - roll.bonus)
    known = {name: str(value) for name, value in chances.items() if value is not None}
    return structs.replace(roll, odds=known or None)


class _Spread:
    """The chances of an expression's totals, summed from the lowest. One end may be left out of the list."""

    def __init__(self, listed: Odds) -> None:
        self._totals, self._rest, self._is_open_below = list(listed.outcomes), listed.rest, listed.min is None
        self._sums = list(accumulate(listed.outcomes.values(), initial=listed.rest * self._is_open_below))

    def at_most(self, total: int) -> Fraction | None:
        is_unlisted = total < self._totals[0] if self._is_open_below else total > self._totals[-1]
        return None if self._rest and is_unlisted else self._sums[bisect_right(self._totals, total)]

    def at_least(self, total: int) -> Fraction | None:
        below = self.at_most(total - 1)
        return None if below is None else 1 - below


@lru_cache(maxsize=256)
def _spread(expression: str, steps: int) -> _Spread | None:
    try:
        listed = odds(parse(expression), steps)
    except (DiceError, Unfinished):
        return None
    has_one_open_end = (listed.min is None) != (listed.max is None)
    return _Spread(listed) if listed.exact and (has_one_open_end or not listed.rest) else None


def opposed_odds(contest: Contested) -> dict[Outcome, Fraction] | None:
    """The chance of each outcome of an opposed roll, for the one who rolled first."""
    first, second = (f"{mark.expression}{mark.effective:+}" for mark in contest.marks)
    above, below = _chance(first, "above", second), _chance(first, "below", second)
    if above is None or below is None:
        return None
    win, miss = (below, above) if contest.options.get("succeeds") == "at_most" else (above, below)
    return {"win": win, "tie": 1 - win - miss, "miss": miss}


@lru_cache(maxsize=1024)
def _chance(left: str, relation: Relation, right: str) -> Fraction | None:
    try:
        value, error = chance(parse(left), relation, parse(right), MAX_STEPS)
    except (DiceError, Unfinished):
        return None
    return None if error else value
