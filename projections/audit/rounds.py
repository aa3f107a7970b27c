"""A round told phase by phase: the play that stands, the play that was voided, and the disputes over it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from events.log.base import Event, PlayEvent
from events.log.play import PhaseBegan
from events.log.table import Commanded
from projections.audit import story
from projections.audit.contests import Contest, audit
from projections.audit.disputes import DisputeRecord, disputes
from projections.audit.event_index import EventIndex, Voiding
from projections.views.shapes import CombatView


class Phase(Struct, frozen=True, kw_only=True):
    """Its play lies from `first` to `last` in the log. `before` and `after` hold no prompts."""

    round: int
    phase: int
    step: str | None
    first: int
    last: int
    lines: list[story.Line]
    contests: list[Contest]
    before: CombatView | None = None
    after: CombatView | None = None


class VoidedSpan(Struct, frozen=True):
    undo: Voiding
    phases: list[Phase]


class Round(Struct, frozen=True, kw_only=True):
    """Round 0 is the set-up. If all of a round was undone it has no `phases`, and no state."""

    round: int
    phases: list[Phase]
    voided: list[VoidedSpan]
    disputes: list[DisputeRecord]
    before: CombatView | None = None
    after: CombatView | None = None


def rounds(event_index: EventIndex, events: Iterable[Event] | None = None) -> list[Round]:
    """The rounds that `events` were played in; without them, all of the dossier's."""
    takes: defaultdict[int, defaultdict[Voiding | None, list[Event]]] = defaultdict(lambda: defaultdict(list))
    for event in event_index.events if events is None else events:
        takes[event.round][event_index.voiding(event.seq)].append(event)
    raised = disputes(event_index)
    return [
        Round(
            round=number,
            phases=phases(event_index, take.get(None, ())),
            voided=_voided(event_index, take),
            disputes=[dispute for dispute in raised if dispute.round == number],
        )
        for number, take in sorted(takes.items())
    ]


def _voided(event_index: EventIndex, takes: Mapping[Voiding | None, list[Event]]) -> list[VoidedSpan]:
    """A phase that was voided before anything could be told of it is left out."""
    spans = [
        VoidedSpan(undo, [phase for phase in phases(event_index, events) if phase.lines])
        for undo, events in takes.items()
        if undo
    ]
    return sorted((span for span in spans if span.phases), key=lambda span: span.undo.seq)


def phases(event_index: EventIndex, events: Iterable[Event]) -> list[Phase]:
    """One line of play, cut into phases. What sets a round up goes with its first."""
    grouped: defaultdict[tuple[int, int], list[Event]] = defaultdict(list)
    for event in events:
        if not isinstance(event, Commanded):
            grouped[event.round, max(event.phase, 1) if event.round else 0].append(event)
    return [_phase(event_index, *moment, grouped[moment]) for moment in sorted(grouped)]


def _phase(event_index: EventIndex, round: int, number: int, events: Sequence[Event]) -> Phase:
    began = next((event for event in events if isinstance(event, PhaseBegan)), None)
    played = [event for event in events if isinstance(event, PlayEvent)] or events
    return Phase(
        round=round,
        phase=number,
        step=began.step if began else None,
        first=(began or played[0]).seq,
        last=played[-1].seq,
        lines=story.lines(event_index, events),
        contests=audit(event_index, events),
    )
