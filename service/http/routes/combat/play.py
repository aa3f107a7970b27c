"""Routes for play: declarations, table dice, claims, corrections, undo and redo."""

from typing import Annotated

from msgspec import Meta, Struct

from events.log import commands as c
from events.log.commands.free_rolls import RollFreely
from rules.commands.authority import authorise
from rules.commands.declarations import dry_run
from rules.engine.plug_in.game import Cost
from rules.free_rolls.requests import with_answers_apart
from service.combat.unit_of_work import UnitOfWork
from service.http.answers import Answer, answer
from service.http.call import Call
from service.http.routing import COMBAT, Access, Query, route


class DeclareQuery(Query, frozen=True, kw_only=True):
    dry_run: Annotated[bool, Meta(description="Write nothing; answer with the cost, or the refusal.")] = False


class Priced(Struct, frozen=True, tag_field="kind", tag="dry_run"):
    """The result of a dry run. `cost` is all the actions spent; `costs` has them by combatant and pool."""

    cost: int
    costs: dict[str, Cost]


@route(
    "POST",
    f"{COMBAT}/declarations",
    Access.PLAYER,
    batch=True,
    answer=Answer,
    other_answers=(Priced,),
    cached=True,
)
async def declare(call: Call, body: c.Declare, query: DeclareQuery) -> Answer | Priced:
    """Declare maneuvers, for one combatant or for several: all or none.

    Until the last declaration is in, another for the same prompt replaces this one.
    """
    if not query.dry_run:
        return answer(await call.give(body))
    loaded, seat = await call.services.authenticator.admit(
        call.caller, await call.services.combats.current(call.loaded.id)
    )
    authorise(seat, body)
    costs = dry_run(loaded.combat, body)
    return Priced(sum(sum(cost.values()) for cost in costs.values()), costs)


@route("DELETE", f"{COMBAT}/declarations/{{combatant}}", Access.PLAYER, answer=Answer, cached=True)
async def withdraw(call: Call) -> Answer:
    """Withdraw a combatant's unrevealed declaration, and his standing orders."""
    return answer(await call.give(c.Withdraw(combatant=call.path["combatant"])))


@route("POST", f"{COMBAT}/rolls", Access.PLAYER, batch=True, answer=Answer, cached=True)
async def enter_rolls(call: Call, body: c.EnterRolls) -> Answer:
    """Enter dice that were rolled at the table."""
    return await _answer_prompts(call, body)


@route("POST", f"{COMBAT}/claims", Access.GM, answer=Answer, cached=True)
async def rule_on_claim(call: Call, body: c.RuleOnClaim) -> Answer:
    """Accept or strike a player's held `situation` claims."""
    return answer(await call.give(body))


@route("POST", f"{COMBAT}/advance", Access.GM, answer=Answer, cached=True)
async def advance(call: Call, body: c.Advance) -> Answer:
    """Stop waiting. A declaration gets a defensive default, a roll gets server dice, a claim is struck.

    A roll request is answered, with server dice, only if its prompt is named.
    """
    return await _answer_prompts(call, body)


async def _answer_prompts(call: Call, command: c.EnterRolls | c.Advance) -> Answer:
    async def plan(work: UnitOfWork) -> None:
        parts = with_answers_apart(command)
        for part in parts:
            await work.give(part)
        if not isinstance(parts[-1], RollFreely):
            work.play_on()

    return answer(await call.execute(plan))


@route("POST", f"{COMBAT}/corrections", Access.GM, batch=True, answer=Answer, cached=True)
async def correct(call: Call, body: c.Correct) -> Answer:
    """Change combatants or options by hand, with a reason that players see."""
    return answer(await call.give(body))


@route("POST", f"{COMBAT}/undo", Access.GM, answer=Answer, cached=True)
async def undo(call: Call, body: c.Undo) -> Answer:
    """Go back to the end of an earlier command. Nothing is deleted.

    With `keep`, the same roll gets the same faces again. Past a revealed seed, dice are always `fresh`.
    """
    return answer(await call.give(body, play_on=False))


@route("POST", f"{COMBAT}/redo", Access.GM, answer=Answer, cached=True)
async def redo(call: Call, body: c.Redo) -> Answer:
    """Take back an undo, as long as nothing has been played since."""
    return answer(await call.give(body, play_on=False))
