"""One viewer's events, indexed for telling: who was called what, what is voided, where faces came from.

It needs no state, so a seat's export, which cannot be folded, is told as well as the whole log.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from events.log import play as p
from events.log import table as t
from events.log.base import Event
from events.log.values import GM
from events.names import one_line
from projections.game import Names, projection_of
from projections.state.combat import Table
from projections.state.evolve import BOT, ORDERS
from projections.state.fold import restored_seq
from projections.state.timeline import first_voided_by, standing_rewinds, voided_by

_ACTORS = {GM: "the game master", BOT: "a bot", ORDERS: "standing orders"}


class Voiding(Struct, frozen=True):
    """The undo at `seq`, which went back to `to`. `by` is an actor's id."""

    seq: int
    to: int
    by: str
    by_name: str
    reason: str


class EventIndex:
    def __init__(
        self, events: Iterable[Event], table: Table | None = None, names: Mapping[str, str] | None = None
    ) -> None:
        """For a part of a log, give the `table` as it is now and the `names` known as that part begins."""
        self.events = list(events)
        self.by_seq = {event.seq: event for event in self.events}
        self._seats = {e.seat: e.name for e in self.events if isinstance(e, t.SeatAdded)}
        if table is None:
            self.game = projection_of(next(e.ruleset for e in self.events if isinstance(e, t.Opened)))
            self._voided = first_voided_by(standing_rewinds(self.events), self.by_seq)
        else:
            self.game = projection_of(table.ruleset)
            voided = (seq for seq in self.by_seq if voided_by(table, seq))
            self._voided = first_voided_by(table.rewinds, voided)
            self._seats |= {seat.id: seat.name for seat in table.seats.values()}
        self._cast_seqs, self._casts = [0], [dict(names or {})]
        for event in self.events:
            if isinstance(event, p.Enrolled | p.Shown | p.Renamed):
                self._recast(event.seq, {**self._casts[-1], event.combatant: event.name})
            elif earlier := restored_seq(event):
                self._recast(event.seq, self._casts[-1] | self._casts[self._cast_at(earlier)])
        self._labels: dict[int, dict[str, str]] = {}

    def _recast(self, seq: int, cast: dict[str, str]) -> None:
        self._cast_seqs.append(seq)
        self._casts.append(cast)

    def _cast_at(self, seq: int) -> int:
        return bisect_right(self._cast_seqs, seq) - 1

    def names_at(self, seq: int) -> Names:
        """Fighters' names as they were then. Namesakes are told apart by their ids."""
        index = self._cast_at(seq)
        if index not in self._labels:
            cast = {id: one_line(name) or id for id, name in self._casts[index].items()}
            bearers = Counter(cast.values())
            self._labels[index] = {id: n if bearers[n] == 1 else f"{n} ({id})" for id, n in cast.items()}
        labels = self._labels[index]
        return lambda id: labels.get(id, id)

    def actor(self, id: str) -> str:
        return _ACTORS.get(id) or one_line(self._seats.get(id, "")) or f"seat {id}"

    def voiding(self, seq: int) -> Voiding | None:
        """The undo that first voided one of the dossier's events, if any did."""
        undo = self._voided.get(seq)
        return Voiding(undo.seq, undo.to, undo.by, self.actor(undo.by), undo.reason) if undo else None

    def roll(self, seq: int | None) -> p.Rolled | None:
        event = self.by_seq.get(seq or 0)
        return event if isinstance(event, p.Rolled) else None

    def damage_faces(self, blow: p.Hurt) -> tuple[int, ...]:
        """A blow also cites the roll for where it landed."""
        rolls = filter(None, map(self.roll, blow.rolls))
        return tuple(face for roll in rolls if roll.purpose != "location" for face in roll.faces)

    def first_shown(self, roll: p.Rolled) -> p.Rolled:
        """The roll at which these faces entered the log, however often they were carried over since."""
        while roll.source == "carried" and (earlier := self.roll(roll.origin)) and earlier.seq < roll.seq:
            roll = earlier
        return roll


def rolls_cited(event: Event) -> Iterator[int]:
    """The seqs of the rolls that an outcome rests on. A game's own events name theirs `roll` or `rolls`."""
    if isinstance(event, p.Contested):
        yield from (mark.roll for mark in event.marks if mark.roll)
    elif not isinstance(event, p.FacesCarried):
        yield from filter(None, (getattr(event, "roll", None), *getattr(event, "rolls", ())))


def cited(event: Event) -> Iterator[int]:
    """The earlier events without which this one cannot be told."""
    yield from rolls_cited(event)
    if isinstance(event, p.Contested):
        yield from event.declared
    elif isinstance(event, p.Rolled) and event.origin:
        yield event.origin
