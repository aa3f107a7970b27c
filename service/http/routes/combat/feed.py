"""Routes for the live feed, and for tickets to it."""

import re
import time
from datetime import UTC, datetime
from typing import Annotated

from litestar import Request
from msgspec import Meta, Struct, field

from events.log.values import Value
from events.refusal import Malformed
from service.auth import tickets
from service.auth.authenticator import Caller
from service.auth.idempotency import first_outcome
from service.feed.hub import Hub
from service.feed.response import MEDIA_TYPE, EventStream
from service.feed.subscriber import Subscriber
from service.http.call import AsSeat, Call
from service.http.routes.combat.history import Told
from service.http.routing import COMBAT, Access, Query, route

HOUR = 3600

TicketParameter = Annotated[str, Meta(description="In place of the Authorization header.")]


class StreamQuery(Query, frozen=True, kw_only=True):
    after: Annotated[int, Meta(ge=0, le=2**53 - 1, description="The last seq that the reader has.")] = 0
    receipt: Annotated[str, Meta(pattern="^[0-9a-f]{64}$", description="The hash at `after`.")] | None = None
    told: Told = False
    ticket: TicketParameter | None = None
    seat: AsSeat | None = field(default=None, name="as")


class TicketRequest(Value, frozen=True, kw_only=True):
    """A request for a feed ticket that lasts for `seconds`."""

    seconds: Annotated[int, Meta(ge=1, le=7 * 24 * HOUR)] = 12 * HOUR


class Ticket(Struct, frozen=True):
    """A credential for `stream?ticket=`, and when it expires."""

    ticket: str
    expires_at: datetime


async def ticket_holder(call: Call) -> Caller | None:
    """The caller that the request's ticket stands for, if it has one."""
    ticket = _ticket_in(call)
    return None if ticket is None else await tickets.redeem(call.services, call.path["id"], ticket)


def subscriber_for(call: Call, as_seat: str | None, *, told: bool) -> Subscriber:
    """The caller as a feed's subscriber, or a refusal if the worker has no room for it."""
    ticket = _ticket_in(call)
    subscriber = Subscriber(
        call.caller,
        call.seat_as(as_seat),
        tickets.expiry_of(ticket) if ticket else None,
        call.combat.table.gm_issued if call.caller.combat == call.loaded.id and not call.seat else None,
        told=told,
    )
    call.services.part(Hub).check_room_for(subscriber)
    return subscriber


def _ticket_in(call: Call) -> str | None:
    ticket: str | None = Request(call.scope).query_params.get("ticket")
    return ticket


@route(
    "GET",
    f"{COMBAT}/stream",
    Access.VIEWER,
    identify=ticket_holder,
    answer=str,
    media_type=MEDIA_TYPE,
)
async def follow_combat(call: Call, query: StreamQuery) -> EventStream:
    """Server-sent events: the log as the caller may see it, and the state after each run of events.

    An unnamed message is an event, and its `id` is its seq. The named ones are `state`, `heartbeat`,
    `reset` and `end`. A `Last-Event-ID` header takes the place of `after` and `receipt`.
    """
    after, receipt = query.after, query.receipt
    if last := call.header("Last-Event-ID"):
        if not re.fullmatch(r"[0-9]{1,16}", last):
            raise Malformed("malformed", "Last-Event-ID is the seq of an event.", field="Last-Event-ID")
        after, receipt = int(last), None
    subscriber = subscriber_for(call, query.seat, told=query.told)
    frames = call.services.part(Hub).follow(subscriber, call.loaded, after, receipt)
    return EventStream(frames, dropped=subscriber.dropped, stopping=call.services.stopping)


@route("POST", f"{COMBAT}/tickets", Access.VIEWER, answer=Ticket, status=201)
async def issue_ticket(call: Call, body: TicketRequest) -> Ticket:
    """A ticket for `stream?ticket=`, since a browser's `EventSource` cannot send a token.

    It opens this combat's feed as the caller sees it, any number of times, and nothing else.
    It ends when it expires, or when the caller's token does.
    """
    until = await first_outcome(call.services.store, call.identity(), int(time.time()) + body.seconds)
    ticket = await tickets.issue(call.services, call.loaded, call.caller, until)
    return Ticket(ticket, datetime.fromtimestamp(until, UTC))
