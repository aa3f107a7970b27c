"""The answer of `POST /v1/dice`, and how it is worked out."""

from msgspec import Struct

from rules.dice.language import Expression, odds


class TotalChance(Struct, frozen=True):
    """The chance of one total, as a fraction such as `1/36` and as a number."""

    total: int
    exact: str
    value: float


class DiceOdds(Struct, frozen=True, kw_only=True):
    """The odds of a dice expression, which is given back in canonical form.

    `min` and `max` are null where there is no bound. `rest` is the chance that `outcomes` leaves out. Where
    `inexact` is true, each chance may be short by up to `rest`.
    """

    expression: str
    label: str | None
    min: int | None
    max: int | None
    mean: float
    mean_exact: str
    outcomes: list[TotalChance]
    rest: float
    rest_exact: str
    inexact: bool


def odds_of(expression: Expression, work: int) -> DiceOdds:
    """The odds of an expression. Raises `TooCostly`, or `Unfinished` after `work` steps."""
    found = odds(expression, work)
    return DiceOdds(
        expression=str(expression),
        label=expression.label,
        min=found.min,
        max=found.max,
        mean=float(found.mean),
        mean_exact=str(found.mean),
        outcomes=[TotalChance(total, str(it), float(it)) for total, it in found.outcomes.items()],
        rest=float(found.rest),
        rest_exact=str(found.rest),
        inexact=not found.exact,
    )
