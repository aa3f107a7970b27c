"""Folds events into a combat's state. Undo and redo restore the play state of an earlier seq."""

from collections.abc import Iterable, Sequence

from events.log import table as t
from events.log.base import Event
from projections.state.combat import AnyCombat
from projections.state.evolve import begin, evolve
from projections.state.free_rolls import keep_over_redo

_GOING_BACK = frozenset((t.Undone, t.Redone))

States = dict[int, AnyCombat]  # by seq


def restored_seq(event: Event) -> int | None:
    """The seq whose play state an undo or a redo restores. None for any other event."""
    if isinstance(event, t.Undone):
        return event.to
    return event.undo - 1 if isinstance(event, t.Redone) else None


def restored_seqs(events: Iterable[Event]) -> set[int]:
    """The seqs that the undos and redos among `events` restore."""
    return {seq for event in events if type(event) in _GOING_BACK and (seq := restored_seq(event))}


def go_back(combat: AnyCombat, past: AnyCombat, event: Event) -> None:
    """Restore from `past` what this undo or redo brings back. Call it before applying the event."""
    left, combat.play = combat.play, past.play.copy()
    if isinstance(event, t.Redone):
        keep_over_redo(combat, left, past)
        combat.table.outermost = past.table.outermost
        if past.table.committed == combat.table.committed:  # no phase goes back to an earlier seed
            combat.table.bindings = past.table.bindings


def fold(events: Sequence[Event]) -> AnyCombat:
    """The state after a log's `events`, which begin with its first."""
    return IncrementalFold(events).through(events)


class IncrementalFold:
    """A fold that takes its events one at a time, or a page at a time.

    When it begins from a `start` state, `past` must hold the earlier states that the events restore. The fold
    adds to `past` the states that later events will restore, and those at the `wanted` seqs.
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
        """Apply those of `events` that are new, and return the state."""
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
