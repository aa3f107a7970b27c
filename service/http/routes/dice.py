"""The route for the exact odds of any dice expression."""

from typing import Annotated

from msgspec import Meta, Raw

from events.log.values import Json, Value
from service.dice.client import CalculatorClient
from service.dice.messages import DiceOdds
from service.http.call import Call
from service.http.routing import Access, route


class DiceQuestion(Value, frozen=True, kw_only=True):
    """A request for the odds of an `expression`. `values` has the numbers for its `@` names."""

    # Longer than the language allows, so that it is the language that says what the limit is.
    expression: Annotated[str, Meta(max_length=10_000)]
    values: Json = {}


@route("POST", "/v1/dice", Access.ANY_TOKEN, answer=DiceOdds)
async def dice_odds(call: Call, body: DiceQuestion) -> Raw:
    """The exact odds of a dice expression. Nothing is rolled."""
    return await call.services.part(CalculatorClient).odds(body.expression, body.values)
