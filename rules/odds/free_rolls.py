"""The exact odds that a free roll had, where they are quick to work out."""

from fractions import Fraction
from functools import lru_cache

from msgspec import structs

from events.log.play import Contested, Outcome
from projections.audit.free_rolls import FreeRoll
from rules.dice.language import DiceError, Relation, chance, parse
from rules.dice.language.errors import Unfinished

# A page of the audit has many rolls, so each gets a few milliseconds' worth of steps.
MAX_STEPS = 50_000


def with_chances(roll: FreeRoll) -> FreeRoll:
    """An audited free roll with its odds."""
    questions: dict[str, tuple[Relation, int | None]] = {
        "success": (roll.succeeds, roll.needs),
        "at_least": ("at_least", roll.total),
        "at_most": ("at_most", roll.total),
    }
    chances = {
        name: _chance(roll.expression, relation, str(number - roll.bonus))
        for name, (relation, number) in questions.items()
        if number is not None
    }
    odds = {name: str(value) for name, value in chances.items() if value is not None}
    return structs.replace(roll, odds=odds or None)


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
