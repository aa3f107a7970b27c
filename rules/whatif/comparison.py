"""Compares a re-execution with the recorded play: both outcomes, the first difference and the net effect."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct, structs

from events.log import play as p
from events.log.base import Event, PlayEvent
from events.log.free_rolls import AnyRoll
from projections.audit import story
from projections.audit.contests import AuditedRoll, Contest, audit, audited_roll
from projections.audit.event_index import EventIndex
from projections.state.combat import AnyCombat, Status
from projections.views.shapes import FighterView
from projections.views.visibility import GAME_MASTER, fighter_view
from rules.commands.typed_input.warnings import InputWarning, warnings_about
from rules.odds.contests import with_odds
from rules.whatif.outlook import DifferenceOutlook, ReplayOutlook
from rules.whatif.recording import Moment
from rules.whatif.reexecution import Reexecution, Stop
from rules.whatif.shifts import Shift, shifts

# These tell how a declaration or a change came about, not what happened in the fight.
_NOT_COMPARED = p.Declared | p.OrderLapsed | p.Corrected | p.ClaimHeld | p.ClaimRuled


class Outcome(Struct, frozen=True, kw_only=True):
    """How one version of play went, and the state in which it ended."""

    status: Status
    winner: str | None
    round: int
    phase: int
    combatants: list[FighterView]
    contests: list[Contest]
    lines: list[story.Line]


class Difference(Struct, frozen=True):
    """The first sentences in which the two versions differ. One is null if only the other has one."""

    round: int
    phase: int
    recorded: str | None
    what_if: str | None


class Comparison(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A what-if beside the recorded play.

    If the what-if `stopped`, the recorded outcome is cut at the same point. `seq` is the end of the log that
    was compared. The seqs in `what_if` are not in the log. `replay` and `difference` say what each way of
    applying it would do.
    """

    seq: int
    same: bool
    first_difference: Difference | None
    shifts: list[Shift]
    stopped: Stop | None
    throwaway: list[AuditedRoll]
    recorded: Outcome
    what_if: Outcome
    replay: ReplayOutlook
    difference: DifferenceOutlook
    warnings: tuple[InputWarning, ...] = ()


def compare(
    reexecution: Reexecution,
    earlier_rolls: Iterable[Event] = (),
    replay: ReplayOutlook | None = None,
    difference: DifferenceOutlook | None = None,
    index_type: type[EventIndex] = EventIndex,
) -> Comparison:
    """Compare a re-execution with its recording.

    `earlier_rolls` are the voided ones that the recorded faces were carried from. `index_type` names the
    fighters.
    """
    recording = reexecution.recording
    cut = reexecution.stop.seq if reexecution.stop else None
    recorded = [event for event in recording.events if cut is None or event.seq < cut]
    reexecuted = [event for event in reexecution.events if isinstance(event, PlayEvent)]
    was, would_be = recording.state_before(cut), reexecution.combat
    names = {id: fighter.own_name for id, fighter in recording.past.play.fighters.items()}
    earlier = list(earlier_rolls)
    recorded_index = index_type((*earlier, *recorded), was.table, names)
    what_if_index = index_type((*earlier, *recording.rolls.values(), *reexecuted), would_be.table, names)
    throwaway = {e.seq: e for e in reexecuted if isinstance(e, AnyRoll) and e.source == "server"}

    def marked(rolls: Iterable[AuditedRoll]) -> list[AuditedRoll]:
        return [
            structs.replace(roll, source="throwaway") if roll.seq in throwaway else roll for roll in rolls
        ]

    what_if = _outcome(would_be, what_if_index, reexecuted)
    what_if.contests[:] = [structs.replace(it, rolls=marked(it.rolls)) for it in what_if.contests]
    parting = _first_difference(
        _sentences_by_phase(recorded_index, recorded), _sentences_by_phase(what_if_index, reexecuted)
    )
    shifted = shifts(was, would_be)
    return Comparison(
        seq=recording.now.seq,
        same=not (parting or shifted or reexecution.stop),
        first_difference=parting,
        shifts=shifted,
        stopped=reexecution.stop,
        throwaway=marked(audited_roll(what_if_index, roll) for roll in throwaway.values()),
        recorded=_outcome(was, recorded_index, recorded),
        what_if=what_if,
        replay=replay or ReplayOutlook(),
        difference=difference or DifferenceOutlook(),
        warnings=warnings_about(reexecution.events, would_be),
    )


def _outcome(combat: AnyCombat, event_index: EventIndex, events: Sequence[Event]) -> Outcome:
    play = combat.play
    return Outcome(
        status=play.status,
        winner=play.winner,
        round=play.round,
        phase=play.phase,
        combatants=[fighter_view(combat, fighter, GAME_MASTER) for fighter in play.fighters.values()],
        contests=[
            with_odds(combat.table.ruleset, it, event_index.by_seq) for it in audit(event_index, events)
        ],
        lines=story.lines(event_index, events),
    )


def _sentences_by_phase(event_index: EventIndex, events: Iterable[Event]) -> dict[Moment, list[str]]:
    sentences, moment = defaultdict(list), (0, 0)
    for event in events:
        moment = max(moment, (event.round, max(event.phase, 1)))  # a roll before a redo counts after it
        if not isinstance(event, _NOT_COMPARED) and (text := story.sentence(event_index, event)):
            sentences[moment].append(text)
    return sentences


def _first_difference(
    recorded: dict[Moment, list[str]], reexecuted: dict[Moment, list[str]]
) -> Difference | None:
    """The first phase's difference between two versions' sentences, if there is one.

    Order within a phase does not count: table dice are logged as they come in, carried ones at once.
    """
    for moment in sorted(recorded.keys() | reexecuted.keys()):
        ours, theirs = recorded.get(moment, []), reexecuted.get(moment, [])
        gone, new = next(_without(ours, theirs), None), next(_without(theirs, ours), None)
        if gone or new:
            return Difference(*moment, gone, new)
    return None


def _without(sentences: list[str], others: list[str]) -> Iterator[str]:
    unmatched = list(others)
    for sentence in sentences:
        if sentence in unmatched:
            unmatched.remove(sentence)
        else:
            yield sentence
