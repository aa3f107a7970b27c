"""An index of one viewer's events: fighters' names over time, what is voided, and where faces came from.

It needs no state, so it also works on a seat's export, which cannot be folded.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec import Struct

from events.log import play as p
from events.log import table as t
from events.log.base import Event
from events.log.campaign import SeatShared
from events.log.free_rolls import AnyRoll, RollRevealed
from events.log.values import GM, Sheet, is_campaign
from events.names import one_line
from projections.game import Names, projection_of
from projections.state.combat import Table
from projections.state.evolve import BOT, ORDERS
from projections.state.fold import restored_seq
from projections.state.timeline import first_voided_by, standing_rewinds, voided_by

_ACTORS = {GM: "the game master", BOT: "a bot", ORDERS: "standing orders"}


class Voiding(Struct, frozen=True):
    """The undo that voided something. It is at `seq` and went back to `to`; `by` is an actor's id."""

    seq: int
    to: int
    by: str
    by_name: str
    reason: str


class EventIndex:
    """The look-ups that the audit needs over a list of events."""

    shows_ids = True  # whether its sentences may hold ids and seqs

    def __init__(
        self,
        events: Iterable[Event],
        table: Table | None = None,
        names: Mapping[str, str] | None = None,
        sheets: Mapping[str, Sheet] | None = None,
    ) -> None:
        """Index a whole log, or a part of one given the current `table` and the first names and sheets."""
        self.events = list(events)
        self.by_seq = {event.seq: event for event in self.events}
        seatings = (e for e in self.events if isinstance(e, t.SeatAdded | t.SeatChanged | SeatShared))
        self._seats = {seating.seat: seating.name for seating in seatings}
        seqs = {*self.by_seq, *(event.roll for event in self.events if isinstance(event, RollRevealed))}
        if table is None:
            opened = next(event for event in self.events if isinstance(event, t.Opened))
            self.game, self.is_campaign = projection_of(opened.ruleset), is_campaign(opened.id)
            self._voided = first_voided_by(standing_rewinds(self.events), seqs)
        else:
            self.game, self.is_campaign = projection_of(table.ruleset), table.is_campaign
            voided = (seq for seq in seqs if voided_by(table, seq))
            self._voided = first_voided_by(table.rewinds, voided)
            self._seats |= {seat.id: seat.name for seat in table.seats.values()}
        self._things = {id: [(0, sheet.display_names())] for id, sheet in (sheets or {}).items()}
        self._naming_seqs, self._namings = [0], [dict(names or {})]
        for event in self.events:
            if isinstance(event, p.Enrolled | p.SheetSet):
                self._add_things(event.seq, event.combatant, event.sheet)
            if isinstance(event, p.Enrolled | p.Shown | p.Renamed | p.Aliased):
                self._add_naming(event.seq, {**self._namings[-1], event.combatant: event.name})
            elif earlier := restored_seq(event):
                self._add_naming(event.seq, self._namings[-1] | self._namings[self._naming_at(earlier)])
                for id, known in self._things.items():
                    if known[-1][0] > earlier:
                        known.append((event.seq, self._things_at(id, earlier)))
        self._labels: dict[int, dict[str, str]] = {}

    def _add_naming(self, seq: int, names: dict[str, str]) -> None:
        self._naming_seqs.append(seq)
        self._namings.append(names)

    def _add_things(self, seq: int, combatant: str, sheet: Any) -> None:
        self._things.setdefault(combatant, []).append((seq, sheet.display_names()))

    def _things_at(self, combatant: str, seq: int) -> dict[str, str]:
        known = self._things.get(combatant, [])
        later = bisect_right(known, seq, key=lambda entry: entry[0])
        return known[later - 1][1] if later else {}

    def _naming_at(self, seq: int) -> int:
        return bisect_right(self._naming_seqs, seq) - 1

    def names_at(self, seq: int) -> Names:
        """A look-up of fighters' names as of `seq`."""
        index = self._naming_at(seq)
        if index not in self._labels:
            self._labels[index] = self.labelled(self._namings[index])
        labels = self._labels[index]
        return lambda id: labels.get(id) or self.unknown_fighter(id)

    @staticmethod
    def labelled(names: Mapping[str, str]) -> dict[str, str]:
        """What to call each fighter, by id. Those who share a name get their ids added."""
        shown = {id: one_line(name) or id for id, name in names.items()}
        uses = Counter(shown.values())
        return {id: name if uses[name] == 1 else f"{name} ({id})" for id, name in shown.items()}

    @staticmethod
    def unknown_fighter(id: str) -> str:
        return id

    @staticmethod
    def unknown_seat(id: str) -> str:
        return f"seat {id}"

    def names_for(self, combatant: str, seq: int) -> Names:
        """`names_at`, and the things on one fighter's sheet. One that has no name goes by its id."""
        fighters, things = self.names_at(seq), self._things_at(combatant, seq)

        def name(id: str) -> str:
            _, slash, thing = id.partition("/")  # no fighter's id has a slash
            return (one_line(things.get(id, "")) or thing.replace("_", " ")) if slash else fighters(id)

        return name

    def actor(self, id: str) -> str:
        """The name to show for an actor's id."""
        return _ACTORS.get(id) or one_line(self._seats.get(id, "")) or self.unknown_seat(id)

    def voiding(self, seq: int) -> Voiding | None:
        """The undo that first voided the indexed event at `seq`, if any did."""
        undo = self._voided.get(seq)
        return Voiding(undo.seq, undo.to, undo.by, self.actor(undo.by), undo.reason) if undo else None

    def roll(self, seq: int | None) -> AnyRoll | None:
        event = self.by_seq.get(seq or 0)
        return event if isinstance(event, AnyRoll) else None

    def damage_faces(self, blow: p.Hurt) -> tuple[int, ...]:
        """The faces of a blow's damage rolls, without its roll for hit location."""
        rolls = filter(None, map(self.roll, blow.rolls))
        return tuple(face for roll in rolls if roll.purpose != "location" for face in roll.faces)

    def first_shown(self, roll: AnyRoll) -> AnyRoll:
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
    """The seqs of the earlier events that are needed to describe this one."""
    yield from rolls_cited(event)
    if isinstance(event, p.Contested):
        yield from event.declared
    elif isinstance(event, AnyRoll) and event.origin:
        yield event.origin
