"""What is asked about a dice expression and what is answered, over HTTP and between processes."""

from typing import Literal

from msgspec import Raw, Struct

Verdict = Literal["odds", "bad_expression", "too_costly", "busy", "failed"]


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


class Question(Struct, frozen=True):
    """One line of the calculator's input. `values` is a JSON object."""

    number: int
    expression: str
    values: Raw


class Reply(Struct, frozen=True):
    """One line of the calculator's output: `DiceOdds` as JSON, or the `detail` of why there are none."""

    number: int
    verdict: Verdict
    detail: str = ""
    odds: Raw = Raw(b"null")
