"""The response bodies of commands, filtered to what the caller may see."""

from functools import partial
from typing import Any

import msgspec
from msgspec import Struct

from events.log.base import Event
from events.log.values import GM
from projections.views.shapes import CombatView
from projections.views.visibility import viewer_at
from rules.commands.typed_input.warnings import InputWarning, warnings_about
from service.combat.handler import CommandResult
from service.combat.queries.view import encoded_view

# Encodes any answer. It calls a function that stands in for a part, so a part that is left out costs nothing.
encode_answer = msgspec.json.Encoder(enc_hook=lambda build: build()).encode


class Answer(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The result of a command: the events that it added and the state after them.

    `receipt` is the hash of the log up to `seq`. Keep it to prove later that the log was not changed.
    """

    seq: int
    receipt: str
    events: list[Event]
    state: CombatView
    warnings: tuple[InputWarning, ...] = ()


class Joined(Answer, frozen=True, kw_only=True):
    """The result of adding a combatant, with his `id`. With a `count`, that is the first of `ids`."""

    id: str
    ids: list[str]


class Seated(Answer, frozen=True, kw_only=True):
    """The result of adding or reissuing a seat, with the seat's `id` and its bearer `token`."""

    id: str
    token: str


class SeatToken(Struct, frozen=True):
    """A seat, and the bearer token to give to its player."""

    id: str
    name: str
    token: str


class Created(Answer, frozen=True, kw_only=True):
    """The result of creating a combat, with its `id` and the tokens of the game master and each seat."""

    id: str
    gm_token: str
    seats: list[SeatToken]


def answer_fields(result: CommandResult) -> dict[str, Any]:
    """The fields that `Answer` and its subclasses share. `encode_answer` builds the state."""
    viewer = viewer_at(result.combat, result.seat)
    events = viewer.among(result.events)
    return {
        "warnings": warnings_about(events, result.combat),
        "seq": result.combat.seq,
        "receipt": result.receipt,
        "events": events,
        "state": partial(encoded_view, result.combat, result.seat),
    }


def answer(result: CommandResult) -> Answer:
    """The response to an ordinary command."""
    return Answer(**answer_fields(result))


def created(result: CommandResult) -> Created:
    """The response to a request that created a combat."""
    table = result.combat.table
    seats = [
        SeatToken(seat.id, seat.name, result.tokens[seat.id])
        for seat in table.seats.values()
        if seat.id in result.tokens
    ]
    return Created(id=table.id, gm_token=result.tokens[GM], seats=seats, **answer_fields(result))
