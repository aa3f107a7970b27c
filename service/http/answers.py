"""What commands answer with, as the caller may see it."""

from typing import Any

from msgspec import Struct

from events.log.base import Event
from events.log.values import GM
from projections.state.combat import AnyCombat, Seat
from projections.views.shapes import CombatView
from projections.views.visibility import view, viewer_at
from rules.commands.declarations import prompt_for
from rules.commands.warnings import InputWarning, warnings_about
from service.combat.handler import CommandResult


class Answer(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`receipt` is the log's head hash. Keep it: no log that differs up to `seq` can hold it."""

    seq: int
    receipt: str
    events: list[Event]
    state: CombatView
    warnings: tuple[InputWarning, ...] = ()


class Joined(Answer, frozen=True, kw_only=True):
    id: str


class Seated(Answer, frozen=True, kw_only=True):
    id: str
    token: str


class SeatToken(Struct, frozen=True):
    id: str
    name: str
    token: str


class Created(Answer, frozen=True, kw_only=True):
    id: str
    gm_token: str
    seats: list[SeatToken]


def state_for(combat: AnyCombat, seat: Seat | None) -> CombatView:
    return view(combat, viewer_at(combat, seat), prompt_for)


def answer_fields(result: CommandResult) -> dict[str, Any]:
    viewer = viewer_at(result.combat, result.seat)
    state = view(result.combat, viewer, prompt_for)
    events = viewer.among(result.events)
    return {
        "warnings": warnings_about(events, result.combat.play.fighters),
        "seq": result.combat.seq,
        "receipt": result.receipt,
        "events": events,
        "state": state,
    }


def answer(result: CommandResult) -> Answer:
    return Answer(**answer_fields(result))


def created(result: CommandResult) -> Created:
    table = result.combat.table
    seats = [SeatToken(seat.id, seat.name, result.tokens[seat.id]) for seat in table.seats.values()]
    return Created(id=table.id, gm_token=result.tokens[GM], seats=seats, **answer_fields(result))
