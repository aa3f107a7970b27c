"""A fight's copies of its campaign's seats, which let its log be read and verified without the campaign."""

from collections.abc import Iterable

from events.log import commands as c
from events.log.base import seat_audience
from events.log.campaign import SeatShared
from events.log.table import SeatRevoked
from events.log.values import is_campaign_seat
from projections.state.combat import AnyCombat, Seat
from rules.engine.context import CommandContext


def sharing(campaign: AnyCombat, fight: AnyCombat) -> list[c.ShareSeats]:
    """The command that brings the fight's copies up to date, or none if they are."""
    is_character = campaign.table.ledger.is_character
    seats = tuple(_shared(it, filter(is_character, it.combatants)) for it in campaign.table.seats.values())
    return [] if set(seats) == set(_copies(fight)) else [c.ShareSeats(seats=seats)]


def share(context: CommandContext, command: c.ShareSeats) -> None:
    copies, kept = _copies(context.combat), {seat.id for seat in command.seats}
    for seat in copies:
        if seat.id not in kept:
            context.emit(SeatRevoked(seat=seat.id))
    for seat in command.seats:
        if seat not in copies:
            shared = SeatShared(seat=seat.id, name=seat.name, combatants=seat.combatants, issued=seat.issued)
            context.emit(shared, (seat_audience(seat.id),))  # a character of its may be hidden


def seat_in_fight(fight: AnyCombat, seat: Seat) -> Seat:
    """A campaign's seat as a fight has it. One that was added after the fight closed watches."""
    return fight.table.seats.get(seat.id, Seat(seat.id, seat.name, (), seat.issued))


def _copies(fight: AnyCombat) -> list[c.SharedSeat]:
    return [_shared(it, it.combatants) for it in fight.table.seats.values() if is_campaign_seat(it.id)]


def _shared(seat: Seat, combatants: Iterable[str]) -> c.SharedSeat:
    return c.SharedSeat(id=seat.id, name=seat.name, combatants=tuple(combatants), issued=seat.issued)
