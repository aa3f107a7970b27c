"""A run of events becomes a state. Undo and redo bring back the play of an earlier seq."""

from collections.abc import Iterable, Sequence

from events.log import table as t
from events.log.base import Event
from projections.state.combat import AnyCombat
from projections.state.evolve import begin, evolve

_GOING_BACK = frozenset((t.Undone, t.Redone))

States = dict[int, AnyCombat]  # by seq


def restored_seq(event: Event) -> int | None:
    """The seq whose play an undo or a redo brings back."""
    if isinstance(event, t.Undone):
        return event.to
    return event.undo - 1 if isinstance(event, t.Redone) else None


def restored_seqs(events: Iterable[Event]) -> set[int]:
    return {seq for event in events if type(event) in _GOING_BACK and (seq := restored_seq(event))}


def go_back(combat: AnyCombat, past: AnyCombat, event: Event) -> None:
    """Take from `past` what this undo or redo brings back. It is done before the event is applied."""
    combat.play = past.play.copy()
    if isinstance(event, t.Redone):
        combat.table.outermost = past.table.outermost
        if past.table.committed == combat.table.committed:  # no phase goes back to an earlier seed
            combat.table.bindings = past.table.bindings


def fold(events: Sequence[Event]) -> AnyCombat:
    """The state after a log's `events`, which begin with its first."""
    return IncrementalFold(events).through(events)


class IncrementalFold:
    """A fold that can be taken an event at a time, or a page at a time.

    From a `start`, `past` must hold the earlier states that the events go back to. The fold adds to it
    those that they go back to among themselves, and those at the seqs that are `wanted` besides.
    """

    def __init__(
        self,
        events: Sequence[Event],
        start: AnyCombat | None = None,
        past: States | None = None,
        wanted: Iterable[int] = (),
    ) -> None:
        self._wanted = restored_seqs(events).union(wanted)
        self._past = {} if past is None else past
        if start is None:
            commanded, opened = events[0], events[1]
            assert isinstance(commanded, t.Commanded)
            assert isinstance(opened, t.Opened)
            start = begin(opened, commanded.size)
        self._past[start.seq] = start
        self.combat = start.copy()

    def apply(self, event: Event) -> None:
        self.through((event,))

    def through(self, events: Iterable[Event]) -> AnyCombat:
        combat, wanted = self.combat, self._wanted
        for event in events:
            if event.seq <= combat.seq:
                continue
            if type(event) in _GOING_BACK and (seq := restored_seq(event)):
                go_back(combat, self._past[seq], event)
            evolve(combat, event)
            if event.seq in wanted:
                self._past[event.seq] = combat.copy()
        return combat
