"""Routes that read a combat: its present or past state, its events and its timeline."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from events.log.base import Event
from events.log.values import Seq
from events.refusal import Malformed, Missing
from projections.state.timeline import before_last_move, redoable
from projections.views.shapes import CombatView
from service.combat.queries.branch_point import between_commands
from service.combat.queries.log_reader import LogReader
from service.combat.queries.moves import last_move_at
from service.combat.queries.phases import start_of_phase
from service.combat.queries.view import state_for
from service.combat.teller import Teller
from service.http.call import AsSeat, Call
from service.http.routing import COMBAT, Access, Query, route

Count = Annotated[int, Meta(ge=1, le=2**31)]
BetweenCommands = Annotated[
    bool, Meta(description="Move `at` to where a fork can begin, passing no line of the round's story.")
]
Told = Annotated[bool, Meta(description="Give each event that is worth telling a `sentence`.")]


class StateQuery(Query, frozen=True, kw_only=True):
    at: Seq | None = None
    between_commands: BetweenCommands = False
    round: Count | None = None
    phase: Count | None = None
    seat: AsSeat | None = field(default=None, name="as")


class EventQuery(Query, frozen=True, kw_only=True):
    after: Annotated[int, Meta(ge=0, le=2**53 - 1)] = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 200
    told: Told = False
    seat: AsSeat | None = field(default=None, name="as")


class TimelineQuery(Query, frozen=True, kw_only=True):
    seat: AsSeat | None = field(default=None, name="as")


class EventPage(Struct, frozen=True):
    """A page of events. `next` is the next `after`, or null at the end of the log."""

    items: list[Event]
    next: int | None


class Leg(Struct, frozen=True):
    """A seq at which the log enters a round."""

    seq: int
    round: int


class StandingUndo(Struct, frozen=True):
    """An undo that has not been redone. It voids the play events between `to` and `seq`."""

    seq: int
    to: int
    by: str
    reason: str


class Timeline(Struct, frozen=True):
    """Where the log enters each round (`legs`), and the undos in force.

    `undo_to` and `redo` are what a plain undo or redo would use. The game master also gets a name for
    the move that the undo would take back, and for the last that the redo would bring back.
    """

    seq: int
    receipt: str
    undo_to: int | None
    redo: int | None
    legs: list[Leg]
    undos: list[StandingUndo]
    undo_move: str | None = None
    redo_move: str | None = None


@route("GET", COMBAT, Access.VIEWER, answer=CombatView)
async def get_state(call: Call, query: StateQuery) -> CombatView:
    """The state: now, `at` a seq, or as a `round` and `phase` began."""
    seat, combats = call.seat_as(query.seat), call.services.combats
    if query.round is None and query.phase is not None:
        raise Malformed("malformed", "`phase` needs a `round`.", field="round")
    if query.round is not None and query.at is not None:
        raise Malformed("malformed", "Give `at` or `round`, not both.", field="at")
    if (query.at or 0) > call.combat.seq:
        raise Missing("unknown_seq", f"The log ends at {call.combat.seq}.", field="at")
    if query.at and query.between_commands:
        combat = await between_commands(LogReader(combats, call.loaded, seat), query.at)
    elif query.round is None:
        combat = await combats.state_at(call.loaded, query.at or call.combat.seq)
    else:
        combat = await start_of_phase(combats, call.loaded, query.round, query.phase or 1)
    return state_for(call.loaded, seat, combat)


@route("GET", f"{COMBAT}/events", Access.VIEWER, answer=EventPage)
async def list_events(call: Call, query: EventQuery) -> EventPage:
    """The events that the caller may see, voided ones included.

    With `told`, those have `voided: true`. Neither that nor `sentence` is part of what is hashed.
    """
    seat, viewer = call.seat_as(query.seat), call.viewer(query.seat)
    teller = Teller(call.services.combats, call.loaded)
    items: list[Any] = []
    after = query.after
    while after < call.combat.seq and len(items) < query.limit:
        last = min(after + query.limit - len(items), call.combat.seq)
        async for page in call.services.combats.events(call.loaded, after + 1, last):
            items += await teller.tell(seat, page, mark_voided=True) if query.told else viewer.among(page)
        after = last
    return EventPage(items, after if after < call.combat.seq else None)


@route("GET", f"{COMBAT}/timeline", Access.VIEWER, answer=Timeline)
async def get_timeline(call: Call, query: TimelineQuery) -> Timeline:
    """Where each round lies in the log, and which spans are voided."""
    combat, table = call.combat, call.combat.table
    reader = LogReader(call.services.combats, call.loaded, call.seat_as(query.seat))
    is_gm = reader.viewer.is_gm
    redo = max((rewind.seq for rewind in redoable(table)), default=None)
    return Timeline(
        seq=combat.seq,
        receipt=call.loaded.head,
        undo_to=before_last_move(combat),
        redo=redo,
        legs=[Leg(*leg) for leg in table.legs],
        undos=[StandingUndo(r.seq, r.to, r.by, r.reason) for r in table.rewinds],
        undo_move=await last_move_at(reader, combat.seq) if is_gm else None,
        redo_move=await last_move_at(reader, redo - 1) if is_gm and redo else None,
    )
