"""A run of events becomes a state. Undo and redo bring back the play of an earlier seq."""

from collections.abc import Iterable, Mapping, Sequence

from events import table as t
from events.base import Event
from projections.evolve import begin, evolve
from projections.state import AnyCombat, AnyPlay

_GOING_BACK = frozenset((t.Undone, t.Redone))


def returns_to(event: Event) -> int | None:
    """The seq whose play an undo or a redo brings back."""
    if isinstance(event, t.Undone):
        return event.to
    return event.undo - 1 if isinstance(event, t.Redone) else None


def revisited(events: Iterable[Event]) -> set[int]:
    return {seq for event in events if type(event) in _GOING_BACK and (seq := returns_to(event))}


def fold(
    events: Sequence[Event], start: AnyCombat | None = None, past: Mapping[int, AnyPlay] | None = None
) -> AnyCombat:
    """The state after `events`. From a `start`, `past` holds the earlier plays that they go back to."""
    return Folding(events, start, past).through(events)


class Folding:
    """A fold that is taken one event at a time, for those who look at the state on the way."""

    def __init__(
        self,
        events: Sequence[Event],
        start: AnyCombat | None = None,
        past: Mapping[int, AnyPlay] | None = None,
    ) -> None:
        self._wanted = revisited(events)
        self._past = dict(past or {})
        if start is None:
            commanded, opened = events[0], events[1]
            assert isinstance(commanded, t.Commanded)
            assert isinstance(opened, t.Opened)
            start = begin(opened, commanded.size)
        self._past[start.seq] = start.play
        self.combat = start.copy()

    def apply(self, event: Event) -> None:
        self.through((event,))

    def through(self, events: Iterable[Event]) -> AnyCombat:
        combat, wanted = self.combat, self._wanted
        for event in events:
            if event.seq <= combat.seq:
                continue
            if wanted and (seq := returns_to(event)):
                combat.play = self._past[seq].copy()
            evolve(combat, event)
            if wanted and event.seq in wanted:
                self._past[event.seq] = combat.play.copy()
        return combat
