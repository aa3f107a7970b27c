"""Playing: declarations, table dice, and the game master's say."""

from typing import Annotated

from msgspec import Meta, Struct

from events import commands as c
from rules.authority import authorise
from rules.declaring import dry_run
from rules.ruleset import Cost
from service.http.answers import Answer, answer
from service.http.call import Call
from service.http.routing import COMBAT, Access, Query, route


class DeclareQuery(Query, frozen=True, kw_only=True):
    dry_run: Annotated[bool, Meta(description="Write nothing; answer with the cost, or the refusal.")] = False


class Priced(Struct, frozen=True, tag_field="kind", tag="dry_run"):
    """`cost` is all the actions that would be spent. `costs` has them by combatant, then by pool."""

    cost: int
    costs: dict[str, Cost]


@route(
    "POST",
    f"{COMBAT}/declarations",
    Access.PLAYER,
    body=c.Declare,
    batch=True,
    query=DeclareQuery,
    answer=Answer,
    other_answers=(Priced,),
    cached=True,
)
async def declare(call: Call) -> Answer | Priced:
    """Declare maneuvers, for one combatant or for several: all or none.

    Until the last declaration is in, another for the same prompt replaces this one.
    """
    if not call.query.dry_run:
        return answer(await call.give(call.body))
    live, seat = await call.services.doorkeeper.admit(
        call.caller, await call.services.combats.current(call.live.id)
    )
    authorise(seat, call.body)
    costs = dry_run(live.combat, call.body)
    return Priced(sum(sum(cost.values()) for cost in costs.values()), costs)


@route("DELETE", f"{COMBAT}/declarations/{{combatant}}", Access.PLAYER, answer=Answer, cached=True)
async def withdraw(call: Call) -> Answer:
    """Withdraw a combatant's unrevealed declaration, and his standing orders."""
    return answer(await call.give(c.Withdraw(combatant=call.path["combatant"])))


@route("POST", f"{COMBAT}/rolls", Access.PLAYER, body=c.EnterRolls, batch=True, answer=Answer, cached=True)
async def enter_rolls(call: Call) -> Answer:
    """Enter dice that were rolled at the table."""
    return answer(await call.give(call.body))


@route("POST", f"{COMBAT}/claims", Access.GM, body=c.RuleOnClaim, answer=Answer, cached=True)
async def rule_on_claim(call: Call) -> Answer:
    """Accept or strike a player's held `situation` claims."""
    return answer(await call.give(call.body))


@route("POST", f"{COMBAT}/advance", Access.GM, body=c.Advance, answer=Answer, cached=True)
async def advance(call: Call) -> Answer:
    """Stop waiting. A declaration gets a defensive default, a roll gets server dice, a claim is struck."""
    return answer(await call.give(call.body))


@route("POST", f"{COMBAT}/corrections", Access.GM, body=c.Correct, batch=True, answer=Answer, cached=True)
async def correct(call: Call) -> Answer:
    """Change combatants or options by hand, with a reason that players see."""
    return answer(await call.give(call.body))


@route("POST", f"{COMBAT}/undo", Access.GM, body=c.Undo, answer=Answer, cached=True)
async def undo(call: Call) -> Answer:
    """Go back to the end of an earlier command. Nothing is deleted.

    With `keep`, the same roll gets the same faces again. Past a revealed seed, dice are always `fresh`.
    """
    return answer(await call.give(call.body, play_on=False))


@route("POST", f"{COMBAT}/redo", Access.GM, body=c.Redo, answer=Answer, cached=True)
async def redo(call: Call) -> Answer:
    """Take back an undo, as long as nothing has been played since."""
    return answer(await call.give(call.body, play_on=False))
