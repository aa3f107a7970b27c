"""Routes for free rolls: making, asking for, revealing and auditing them."""

import asyncio
from typing import Annotated

from msgspec import Meta, Struct, field, to_builtins

from events.log.commands.free_rolls import DeclineRolls, RequestRolls, RevealRoll, RollFreely
from events.log.free_rolls import FreeRolled
from projections.audit.free_rolls import FreeRoll
from projections.audit.roll_story import full_breakdown
from projections.views.visibility import viewer_at
from rules.odds.free_rolls import with_chances
from service.combat.handler import CommandResult
from service.combat.queries.free_rolls import audited_roll, audited_rolls, find_roll
from service.combat.queries.log_reader import LogReader
from service.combat.reexecution import reader_of
from service.combat.unit_of_work import UnitOfWork
from service.http.answers import Answer, answer, answer_fields
from service.http.call import AsSeat, Call
from service.http.routing import COMBAT, Access, Query, route


class RollResult(Struct, frozen=True):
    """A free roll in brief. Only a check has a `success`. A seat gets just the `seq` of a blind roll."""

    seq: int
    expression: str | None = None
    total: int | None = None
    success: bool | None = None
    breakdown: str | None = None


class RolledFreely(Answer, frozen=True, kw_only=True):
    """The result of a free roll. Of an opposed pair, `roll` is the first that this request made."""

    roll: RollResult


class RollQuery(Query, frozen=True, kw_only=True):
    seat: AsSeat | None = field(default=None, name="as")


class RollsQuery(RollQuery, frozen=True, kw_only=True):
    round: Annotated[int, Meta(ge=0, le=2**31, description="0 is the set-up.")] | None = None
    combatant: Annotated[str, Meta(description="Only those that he rolled.")] | None = None
    voided: Annotated[bool, Meta(description="Only voided ones, or only those that stand.")] | None = None
    after: Annotated[int, Meta(ge=0, le=2**53 - 1)] = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100


class FreeRollPage(Struct, frozen=True):
    """A page of free rolls. `next` is the next `after`, or null if there are no more."""

    items: list[FreeRoll]
    next: int | None


@route("POST", f"{COMBAT}/free-rolls", Access.PLAYER, answer=RolledFreely, cached=True)
async def roll_freely(call: Call, body: RollFreely) -> RolledFreely:
    """Roll any dice, at any moment before closing. Only the game master may `apply` the total."""
    # Bots must not play on after a mere roll: that would cost the game master his redo.
    result = await call.give(body, play_on=body.apply is not None)
    return RolledFreely(roll=roll_in(result), **answer_fields(result))


def roll_in(result: CommandResult) -> RollResult:
    """The free roll that a request made, as far as its caller may see it."""
    rolled = next(it for it in result.events if isinstance(it, FreeRolled) and it.purpose == "free")
    if not viewer_at(result.combat, result.seat).sees(rolled):
        return RollResult(rolled.seq)
    return RollResult(rolled.seq, rolled.expression, rolled.total, rolled.success, full_breakdown(rolled))


@route("POST", f"{COMBAT}/free-rolls/{{seq}}/reveal", Access.PLAYER, answer=Answer)
async def reveal_roll(call: Call) -> Answer:
    """Show a secret free roll to everyone. A seat may reveal its `own`."""
    return answer(await reveal(call))


async def reveal(call: Call) -> CommandResult:
    """Reveal the roll that the path names."""

    async def plan(work: UnitOfWork) -> None:
        rolled = await find_roll(reader_of(work), call.path["seq"])
        await work.give(RevealRoll(event=to_builtins(rolled)))

    return await call.execute(plan)


@route("POST", f"{COMBAT}/roll-requests", Access.GM, answer=Answer, cached=True)
async def request_rolls(call: Call, body: RequestRolls) -> Answer:
    """Ask combatants for a free roll. Each gets a prompt, and the fight does not wait for it."""
    return answer(await call.give(body, play_on=False))


@route("POST", f"{COMBAT}/roll-requests/decline", Access.PLAYER, answer=Answer, cached=True)
async def decline_rolls(call: Call, body: DeclineRolls) -> Answer:
    """Close the prompts of roll requests without rolling."""
    return answer(await call.give(body, play_on=False))


@route("GET", f"{COMBAT}/free-rolls", Access.VIEWER, answer=FreeRollPage)
async def list_free_rolls(call: Call, query: RollsQuery) -> FreeRollPage:
    """The free rolls, oldest first, with their dice and odds. An undone one has what took its place."""
    items: list[FreeRoll] = []
    next_after = None
    async for roll in audited_rolls(_reader(call, query), query.after, query.round):
        if query.combatant in (None, roll.combatant) and query.voided in (None, roll.voided):
            if len(items) == query.limit:
                next_after = items[-1].revealed_at or items[-1].seq
                break
            items.append(roll)
    return FreeRollPage(await asyncio.to_thread(lambda: list(map(with_chances, items))), next_after)


@route("GET", f"{COMBAT}/free-rolls/{{seq}}", Access.VIEWER, answer=FreeRoll)
async def get_free_roll(call: Call, query: RollQuery) -> FreeRoll:
    """One free roll, with its dice and odds."""
    return await audited_roll(_reader(call, query), call.path["seq"])


def _reader(call: Call, query: RollQuery) -> LogReader:
    seat, read_only = call.seat_as(query.seat), call.caller.scope == "read"
    return LogReader(call.services.combats, call.loaded, seat, read_only=read_only)
