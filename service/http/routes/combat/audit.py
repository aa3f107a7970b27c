"""Routes for the audit log of contests, and for each round as it was played."""

from typing import Annotated

from msgspec import Meta, Struct, field

from events.log.play import Contested
from events.refusal import Missing
from projections.audit.contests import Contest
from projections.audit.rounds import Round
from projections.state.timeline import voided_by
from service.combat.queries.log_reader import LogReader
from service.http.call import AsSeat, Call
from service.http.routing import COMBAT, Access, Query, route

WithoutIds = Annotated[
    bool, Meta(description="Keep ids and seqs out of names and sentences, for players to read.")
]


class SeatQuery(Query, frozen=True, kw_only=True):
    """The query of a route whose only parameter is `as`."""

    seat: AsSeat | None = field(default=None, name="as")


class AuditQuery(SeatQuery, frozen=True, kw_only=True):
    told: WithoutIds = False


class RoundQuery(AuditQuery, frozen=True, kw_only=True):
    states: Annotated[bool, Meta(description="Give the states `before` and `after`.")] = True


class ContestQuery(AuditQuery, frozen=True, kw_only=True):
    round: Annotated[int, Meta(ge=1, le=2**31)] | None = None
    combatant: Annotated[str, Meta(description="Only those he attacked or defended in.")] | None = None
    voided: Annotated[bool, Meta(description="Only voided ones, or only those that stand.")] | None = None
    after: Annotated[int, Meta(ge=0, le=2**53 - 1)] = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100


class ContestPage(Struct, frozen=True):
    """A page of contests. `next` is the next `after`, or null if there are no more."""

    items: list[Contest]
    next: int | None


def _reader(call: Call, query: AuditQuery) -> LogReader:
    seat, read_only = call.seat_as(query.seat), call.caller.scope == "read"
    return LogReader(call.services.combats, call.loaded, seat, read_only=read_only, told=query.told)


@route("GET", f"{COMBAT}/contests", Access.VIEWER, answer=ContestPage)
async def list_contests(call: Call, query: ContestQuery) -> ContestPage:
    """The audit log, oldest first, voided contests included."""

    def wanted(event: Contested) -> bool:
        voided = voided_by(call.combat.table, event.seq) is not None
        return query.combatant in (None, event.attacker, event.defender) and query.voided in (None, voided)

    items: list[Contest] = []
    async for contest in _reader(call, query).contests(query.after, query.round, wanted):
        if len(items) == query.limit:
            return ContestPage(items, items[-1].seq)
        items.append(contest)
    return ContestPage(items, None)


@route("GET", f"{COMBAT}/contests/{{contest}}", Access.VIEWER, answer=Contest)
async def get_contest(call: Call, query: AuditQuery) -> Contest:
    """One contest: what was declared, every modifier and die, the rule that decided, and the damage."""
    return await _reader(call, query).contest(call.path["contest"])


@route("GET", f"{COMBAT}/rounds/{{round}}", Access.VIEWER, answer=Round)
async def get_round(call: Call, query: RoundQuery) -> Round:
    """A round phase by phase, with the state before and after each, its voided play and its disputes."""
    number = call.path["round"]
    if not (number.isascii() and number.isdigit() and len(number) < 10):
        raise Missing("unknown_round", f"There is no round `{number}`; rounds are numbered from 1.")
    return await _reader(call, query).round(int(number), states=query.states)
