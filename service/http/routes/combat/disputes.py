"""Routes for disputes and rulings, what-ifs, and amending a mistyped table roll."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from events.log import commands as c
from events.log.free_rolls import is_opposed_roll
from events.log.table import Disputed
from events.log.values import Note, Reason, Seq
from events.refusal import Illegal, Malformed, Refusal, WrongMoment, within
from projections.audit.disputes import DisputeRecord
from projections.state.combat import Dispute
from rules.whatif.amendments import Amendment
from rules.whatif.changes import Number, WhatIf
from rules.whatif.comparison import Comparison
from rules.whatif.reexecution import Stop
from rules.whatif.throwaway import ThrowawayDice
from service.combat import reexecution
from service.combat.handler import CommandResult
from service.combat.queries.free_rolls import find_roll
from service.combat.queries.log_reader import LogReader
from service.combat.queries.phases import start_of_phase
from service.combat.repository import LoadedCombat
from service.combat.unit_of_work import UnitOfWork
from service.http.answers import Answer, answer_fields
from service.http.call import Call
from service.http.routes.combat.audit import AuditQuery, WithoutIds
from service.http.routing import COMBAT, Access, Query, route

ReexecutionPlan = Callable[[UnitOfWork], Awaitable[Stop | None]]


class Flag(c.Part, frozen=True, kw_only=True):
    """A request to dispute a `round`, a `contest` by its id, or a free `roll` by its seq."""

    note: Reason
    round: Number | None = None
    contest: Annotated[str, Meta(max_length=20)] | Seq | None = None
    roll: Seq | None = None


class Rewinding(c.Part, frozen=True, kw_only=True):
    """The undo that a ruling orders.

    Without `to`, it goes back to the start of the disputed round, or of the disputed contest's phase, or
    to just before the disputed free roll.
    """

    to: Seq | None = None
    dice: c.UndoDice = "keep"


class RulingOrder(c.Part, frozen=True, kw_only=True):
    """A ruling on a dispute. `corrected` takes `changes` or a `what_if`, and `undone` may take `undo`.

    `upheld` says that the objection was right, and changes nothing.
    """

    verdict: c.Verdict
    note: Note = ""
    changes: Annotated[tuple[c.Change, ...], Meta(max_length=c.MAX_COMBATANTS)] = ()
    what_if: WhatIf | None = None
    undo: Rewinding | None = None


class DisputeQuery(AuditQuery, frozen=True, kw_only=True):
    round: Number | None = None
    status: Literal["open", "ruled"] | None = None


class WhatIfQuery(Query, frozen=True, kw_only=True):
    told: WithoutIds = False


class DisputeList(Struct, frozen=True):
    """A combat's disputes, oldest first."""

    items: list[DisputeRecord]


class Flagged(Answer, frozen=True, kw_only=True):
    """The result of raising a dispute, with the dispute's `id`."""

    id: str


class Retaken(Answer, frozen=True, kw_only=True):
    """The result of a ruling, an applied what-if or an amendment.

    `stopped` tells where recorded play could not be repeated, if anywhere.
    """

    stopped: Stop | None


@route("POST", f"{COMBAT}/disputes", Access.PLAYER, answer=Flagged, status=201)
async def raise_dispute(call: Call, body: Flag) -> Flagged:
    """Flag a round, a contest or a free roll, with a note. Play goes on."""
    round, contest = body.round, None
    if body.contest is not None:
        contest = str(body.contest)
        round = (await _reader(call).contested(contest)).round
        if body.round not in (None, round):
            raise Illegal("wrong_round", f"Contest {contest} is of round {round}.", field="round")
    if body.roll is not None:
        if contest:
            raise Malformed("malformed", "Name a `contest` or a `roll`, not both.", field="roll")
        round = (await find_roll(_reader(call), body.roll)).round
        if body.round not in (None, round):
            raise Illegal("wrong_round", f"Roll {body.roll} is of round {round}.", field="round")
    if round is None:
        raise Malformed("malformed", "Name the `round`, `contest` or `roll` in dispute.", field="round")
    result = await call.give(
        c.RaiseDispute(note=body.note, round=round, contest=contest, roll=body.roll), play_on=False
    )
    id = next(event.dispute for event in result.events if isinstance(event, Disputed))
    return Flagged(id=id, **answer_fields(result))


@route("GET", f"{COMBAT}/disputes", Access.VIEWER, answer=DisputeList)
async def list_disputes(call: Call, query: DisputeQuery) -> DisputeList:
    """The disputes, oldest first, each with its ruling and what followed."""
    raised = [
        dispute
        for dispute in call.combat.table.disputes.values()
        if query.round in (None, dispute.round)
        and query.status in (None, "ruled" if dispute.verdict else "open")
    ]
    reader = LogReader(call.services.combats, call.loaded, call.seat_as(query.seat), told=query.told)
    return DisputeList(await reader.disputes(raised))


@route("POST", f"{COMBAT}/disputes/{{dispute}}/ruling", Access.GM, answer=Retaken)
async def rule_on_dispute(call: Call, body: RulingOrder) -> Retaken:
    """Let it stand, or uphold, correct or undo it. The ruling and what follows are one append."""
    id = call.path["dispute"]
    _check_remedy(body)
    reason = body.note or "The ruling on a dispute."

    async def plan(work: UnitOfWork) -> Stop | None:
        await work.run(c.RuleOnDispute(dispute=id, verdict=body.verdict, note=body.note), dispute=id)
        if work.combat.table.closed and body.verdict in ("corrected", "undone"):
            detail = "The combat is closed, so its play cannot change. Rule that it `stands` or is `upheld`."
            raise WrongMoment("closed", detail, field="verdict")
        if body.what_if:
            with within("what_if"):
                what_if = structs.replace(body.what_if, reason=body.what_if.reason or reason)
                return await reexecution.apply(work, what_if, id)
        if body.changes:
            await _correct(work, c.Correct(reason=reason, items=body.changes), id)
        elif body.verdict == "undone":
            await _undo(work, body.undo or Rewinding(), work.combat.table.disputes[id], reason)
        return None

    return await _reexecute(call, plan, play_on=body.verdict == "corrected")


def _check_remedy(order: RulingOrder) -> None:
    allowed = {"corrected": ("changes", "what_if"), "undone": ("undo",)}.get(order.verdict, ())
    remedies = {"changes": order.changes, "what_if": order.what_if, "undo": order.undo}
    given = [name for name, remedy in remedies.items() if remedy]
    for name in given:
        if name not in allowed:
            raise Malformed("malformed", f"The verdict `{order.verdict}` takes no `{name}`.", field=name)
    if order.verdict == "corrected" and len(given) != 1:
        raise Malformed("malformed", "To correct it, give either `changes` or a `what_if`.", field="changes")
    if order.what_if and not order.what_if.apply:
        detail = "Say how to apply the what-if: `replay` or `difference`."
        raise Malformed("malformed", detail, field="what_if.apply")


async def _correct(work: UnitOfWork, correction: c.Correct, dispute: str) -> None:
    try:
        await work.run(correction, dispute=dispute)
    except Refusal as refusal:
        refusal.field = refusal.field and refusal.field.replace("items", "changes", 1)
        raise


async def _undo(work: UnitOfWork, undo: Rewinding, dispute: Dispute, reason: str) -> None:
    reader, to = reexecution.reader_of(work), undo.to
    if to is None:
        to = await _before_disputed(reader, dispute)
    with within("undo"):
        if to > reader.loaded.combat.seq:
            raise Illegal("nothing_to_undo", f"The log ends at {reader.loaded.combat.seq}.", field="to")
        await work.run(c.Undo(to=to, dice=undo.dice, reason=reason), dispute=dispute.id)


async def _before_disputed(reader: LogReader, dispute: Dispute) -> int:
    """The seq to which an undo goes back, to take back what is in dispute."""
    [raised] = await reader.at([int(dispute.id.removeprefix("d"))])
    assert isinstance(raised, Disputed)
    contest = await reader.contested(dispute.contest) if dispute.contest else None
    if roll := contest.marks[0].roll if contest and is_opposed_roll(contest) else raised.disputed_roll:
        return (await reader.history.at(roll)).command_first - 1
    phase = contest.phase if contest else 1
    return (await start_of_phase(reader.combats, reader.loaded, dispute.round, phase)).seq


@route("POST", f"{COMBAT}/what-if", Access.GM, answer=Comparison, other_answers=(Retaken,))
async def what_if(call: Call, body: WhatIf, query: WhatIfQuery) -> Comparison | Retaken:
    """Play again from a past round with something changed, and compare. Only `apply` writes anything."""
    if body.apply is None:
        return await reexecution.preview(_reader(call, told=query.told), body)
    return await _reexecute(call, lambda work: reexecution.apply(work, body))


@route("POST", f"{COMBAT}/amendments", Access.PLAYER, answer=Retaken)
async def amend_roll(call: Call, body: Amendment) -> Retaken:
    """Put a mistyped table roll right, keeping all other dice. A seat may while the phase is still locked."""
    return await _reexecute(call, lambda work: reexecution.amend_roll(work, body))


def _reader(call: Call, *, told: bool = False) -> LogReader:
    return LogReader(call.services.combats, call.loaded, call.seat, told=told)


async def _reexecute(call: Call, plan: ReexecutionPlan, *, play_on: bool = True) -> Retaken:
    stops: dict[int, Stop | None] = {}  # by the seq that the plan built on

    async def plan_noting_stop(work: UnitOfWork) -> None:
        base = work.combat.seq
        stops[base] = await plan(work)
        if play_on:
            work.play_on()

    result = await call.execute(plan_noting_stop)
    base = result.events[0].seq - 1
    stop = stops[base] if base in stops else await _stop_of_retry(call, plan, result)
    return Retaken(stopped=stop, **answer_fields(result))


async def _stop_of_retry(call: Call, plan: ReexecutionPlan, result: CommandResult) -> Stop | None:
    """Where a retried request first stopped. The log does not say, so it is rerun with the logged faces."""
    combats = call.services.combats
    combat, head = await combats.load(call.loaded.id, result.events[0].seq - 1)
    with suppress(Refusal):  # the rules or the limits may have changed since it was stored
        return await plan(
            UnitOfWork(
                combats,
                LoadedCombat(call.loaded.id, combat, head, {}),
                result.seat,
                ThrowawayDice(combat, result.events),
            )
        )
    return None
