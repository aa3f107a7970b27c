"""The route for the exact odds of any dice expression."""

from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Raw, json

from events.log.values import Json, Value
from events.refusal import Illegal
from rules.dice.language import Expression, TooCostly, Unfinished, parse
from rules.dice.language.tree import first_throws
from rules.dice.records import refusing
from service.dice.answers import DiceOdds, odds_of
from service.dice.client import CalculatorClient
from service.http.call import Call
from service.http.routing import Access, route
from service.runtime.overload import TooLarge

MAX_VALUES_BYTES = 64 * 1024
# The worker itself works out what costs about as much as a command does, such as 8d6!.
QUICK_DICE = 30
QUICK_WORK = 12_000  # steps


class DiceQuestion(Value, frozen=True, kw_only=True):
    """A request for the odds of an `expression`. `values` has the numbers for its `@` names."""

    # Longer than the language allows, so that it is the language that says what the limit is.
    expression: Annotated[str, Meta(max_length=10_000)]
    values: Json = {}


@route("POST", "/v1/dice", Access.ANY_TOKEN, answer=DiceOdds)
async def dice_odds(call: Call, body: DiceQuestion) -> Raw:
    """The exact odds of a dice expression. Nothing is rolled."""
    if len(json.encode(body.values)) > MAX_VALUES_BYTES:
        raise TooLarge("too_large", f"`values` may have {MAX_VALUES_BYTES:,} bytes.", field="values")
    with refusing("bad_dice", "expression"):
        expression = parse(body.expression, body.values)
    try:
        return _quick_odds(expression) or await call.services.part(CalculatorClient).odds(expression)
    except TooCostly as error:
        raise Illegal("too_costly", f"{error} It can still be rolled.", field="expression") from None


def _quick_odds(expression: Expression) -> Raw | None:
    if first_throws(expression.root) <= QUICK_DICE:
        with suppress(Unfinished):
            return Raw(json.encode(odds_of(expression, QUICK_WORK)))
    return None
