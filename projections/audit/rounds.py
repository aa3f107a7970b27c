"""Each round, phase by phase: the play that stands, the play that was voided, and the disputes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from events.log.base import Event, PlayEvent
from events.log.play import Checked, PhaseBegan, Rolled
from events.log.table import Commanded
from projections.audit import story
from projections.audit.contests import AuditedRoll, Contest, audit, audited_roll
from projections.audit.disputes import DisputeRecord, disputes
from projections.audit.event_index import EventIndex, Voiding
from projections.views.shapes import CombatView


class Phase(Struct, frozen=True, kw_only=True):
    """One phase of a round, with its sentences and contests.

    Its events lie from seq `first` to `last`. The states `before` and `after` hold no prompts.
    `other_rolls` are those of the game's rolls that are in no contest, such as initiative.
    """

    round: int
    phase: int
    step: str | None
    first: int
    last: int
    lines: list[story.Line]
    contests: list[Contest]
    other_rolls: list[AuditedRoll]
    before: CombatView | None = None
    after: CombatView | None = None


class VoidedSpan(Struct, frozen=True):
    """The phases of a round that one undo voided."""

    undo: Voiding
    phases: list[Phase]


class Round(Struct, frozen=True, kw_only=True):
    """One round's phases, voided play and disputes.

    Round 0 is the set-up. If all of a round was undone it has no `phases`, and no state.
    """

    round: int
    phases: list[Phase]
    voided: list[VoidedSpan]
    disputes: list[DisputeRecord]
    before: CombatView | None = None
    after: CombatView | None = None


def rounds(event_index: EventIndex, events: Iterable[Event] | None = None) -> list[Round]:
    """The rounds that `events` belong to, or by default all the rounds in the index."""
    by_round: defaultdict[int, defaultdict[Voiding | None, list[Event]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for event in event_index.events if events is None else events:
        by_round[event.round][event_index.voiding(event.seq)].append(event)
    raised = disputes(event_index)
    return [
        Round(
            round=number,
            phases=phases(event_index, by_undo.get(None, ())),
            voided=_voided(event_index, by_undo),
            disputes=[dispute for dispute in raised if dispute.round == number],
        )
        for number, by_undo in sorted(by_round.items())
    ]


def _voided(event_index: EventIndex, by_undo: Mapping[Voiding | None, list[Event]]) -> list[VoidedSpan]:
    """A round's voided play, by undo. A phase with no sentence to show is left out."""
    spans = [
        VoidedSpan(undo, [phase for phase in phases(event_index, events) if phase.lines])
        for undo, events in by_undo.items()
        if undo
    ]
    return sorted((span for span in spans if span.phases), key=lambda span: span.undo.seq)


def phases(event_index: EventIndex, events: Iterable[Event]) -> list[Phase]:
    """`events`, which are one version of play, grouped by phase. A round's set-up joins its first."""
    grouped: defaultdict[tuple[int, int], list[Event]] = defaultdict(list)
    for event in events:
        if not isinstance(event, Commanded):
            grouped[event.round, max(event.phase, 1) if event.round else 0].append(event)
    return [_phase(event_index, *moment, grouped[moment]) for moment in sorted(grouped)]


def _phase(event_index: EventIndex, round: int, number: int, events: Sequence[Event]) -> Phase:
    began = next((event for event in events if isinstance(event, PhaseBegan)), None)
    played = [event for event in events if isinstance(event, PlayEvent)] or events
    contests = audit(event_index, events)
    in_contests = {roll.seq for contest in contests for roll in contest.rolls}
    grades = {check.roll: check.grade for check in events if isinstance(check, Checked)}
    return Phase(
        round=round,
        phase=number,
        step=began.step if began else None,
        first=(began or played[0]).seq,
        last=played[-1].seq,
        lines=story.lines(event_index, events),
        contests=contests,
        other_rolls=[
            audited_roll(event_index, roll, grades.get(roll.seq))
            for roll in events
            if isinstance(roll, Rolled) and roll.seq not in in_contests
        ],
    )
