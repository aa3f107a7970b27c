"""Compares a re-execution with the recorded play: both outcomes, the first difference and the net effect."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from msgspec import Struct, structs

from events.log import play as p
from events.log.base import Event, PlayEvent
from events.log.commands import Change
from events.log.free_rolls import AnyRoll
from events.log.values import GM, MAX_AMOUNT
from projections.audit import story
from projections.audit.contests import AuditedRoll, Contest, audit, audited_roll
from projections.audit.event_index import EventIndex
from projections.state.combat import DEAD, SHARED_CONDITIONS, AnyCombat, Fighter, Status
from projections.views.shapes import FighterView
from projections.views.visibility import GAME_MASTER, fighter_view
from rules.commands.warnings import InputWarning, warnings_about
from rules.engine.emitter import CommandMetadata, EventEmitter
from rules.engine.game import ruleset_of
from rules.engine.health import healing_to
from rules.odds.contests import with_odds
from rules.whatif.reexecution import Moment, Reexecution, Stop

# These tell how a declaration or a change came about, not what happened in the fight.
_NOT_COMPARED = p.Declared | p.OrderLapsed | p.Corrected | p.ClaimHeld | p.ClaimRuled
_HEALTH = attrgetter("hp", "wounds", "bruises", "temp_hp", "conditions")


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


class Shift(Struct, frozen=True, kw_only=True):
    """How a what-if changes one fighter. `wounds`, `bruises` and `temp_hp` are how many more he has."""

    combatant: str
    name: str
    hp_recorded: int
    hp_what_if: int
    wounds: int
    bruises: int
    temp_hp: int
    gained: tuple[str, ...]
    lost: tuple[str, ...]


class Comparison(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A what-if beside the recorded play.

    If the what-if `stopped`, the recorded outcome is cut at the same point. `seq` is the end of the log that
    was compared. The seqs in `what_if` are not in the log.
    """

    seq: int
    same: bool
    first_difference: Difference | None
    shifts: list[Shift]
    stopped: Stop | None
    throwaway: list[AuditedRoll]
    recorded: Outcome
    what_if: Outcome
    warnings: tuple[InputWarning, ...] = ()


def compare(reexecution: Reexecution, earlier_rolls: Iterable[Event] = ()) -> Comparison:
    """Compare a re-execution with its recording.

    `earlier_rolls` are the voided ones that the recorded faces were carried from.
    """
    recording = reexecution.recording
    cut = reexecution.stop.seq if reexecution.stop else None
    recorded = [event for event in recording.events if cut is None or event.seq < cut]
    reexecuted = [event for event in reexecution.events if isinstance(event, PlayEvent)]
    was, would_be = recording.state_before(cut), reexecution.combat
    names = {id: fighter.own_name for id, fighter in recording.past.play.fighters.items()}
    earlier = list(earlier_rolls)
    recorded_index = EventIndex((*earlier, *recorded), was.table, names)
    what_if_index = EventIndex((*earlier, *recording.rolls.values(), *reexecuted), would_be.table, names)
    throwaway = {e.seq: e for e in reexecuted if isinstance(e, AnyRoll) and e.source == "server"}

    def marked(rolls: Iterable[AuditedRoll]) -> list[AuditedRoll]:
        return [
            structs.replace(roll, source="throwaway") if roll.seq in throwaway else roll for roll in rolls
        ]

    what_if = _outcome(would_be, what_if_index, reexecuted)
    what_if.contests[:] = [structs.replace(it, rolls=marked(it.rolls)) for it in what_if.contests]
    difference = _first_difference(
        _sentences_by_phase(recorded_index, recorded), _sentences_by_phase(what_if_index, reexecuted)
    )
    shifted = shifts(was, would_be)
    return Comparison(
        seq=recording.now.seq,
        same=not (difference or shifted or reexecution.stop),
        first_difference=difference,
        shifts=shifted,
        stopped=reexecution.stop,
        throwaway=marked(audited_roll(what_if_index, roll) for roll in throwaway.values()),
        recorded=_outcome(was, recorded_index, recorded),
        what_if=what_if,
        warnings=warnings_about(reexecution.events, would_be.play.fighters),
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
    sentences = defaultdict(list)
    for event in events:
        if not isinstance(event, _NOT_COMPARED) and (text := story.sentence(event_index, event)):
            sentences[event.round, max(event.phase, 1)].append(text)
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


def shifts(was: AnyCombat, would_be: AnyCombat) -> list[Shift]:
    """How each fighter's health and conditions differ between the two states."""
    pairs = ((a, would_be.play.fighters.get(id)) for id, a in was.play.fighters.items())
    return [
        Shift(
            combatant=a.id,
            name=a.name,
            hp_recorded=a.hp,
            hp_what_if=b.hp,
            wounds=b.wounds - a.wounds,
            bruises=b.bruises - a.bruises,
            temp_hp=b.temp_hp - a.temp_hp,
            gained=tuple(condition for condition in b.conditions if condition not in a.conditions),
            lost=tuple(condition for condition in a.conditions if condition not in b.conditions),
        )
        for a, b in pairs
        if b and _HEALTH(a) != _HEALTH(b)
    ]


def as_changes(reexecution: Reexecution) -> tuple[Change, ...]:
    """The shifts, as a correction to the fighters as they are now."""
    recording = reexecution.recording
    was = recording.state_before(reexecution.stop.seq if reexecution.stop else None)
    present = recording.now.play.fighters
    changes = (
        _change(shift, was, reexecution.combat.play.fighters[shift.combatant], present[shift.combatant])
        for shift in shifts(was, reexecution.combat)
        if shift.combatant in present
    )
    return tuple(change for change in changes if change != Change(combatant=change.combatant))


def _change(shift: Shift, was: AnyCombat, would_be: Fighter, now: Fighter) -> Change:
    """The correction that applies one shift to the fighter as it is `now`.

    Conditions that wounds imply are left to the correction, which goes by the current wounds.
    """
    game, emitter = ruleset_of(was.table.ruleset), EventEmitter(was.copy(), CommandMetadata(GM, ""))
    rewounded = emitter.play.fighters[now.id]
    if shift.wounds or shift.bruises:
        emitter.set_health(rewounded, would_be.wounds, would_be.bruises)
        game.on_health_set(emitter, rewounded, was.play.fighters[now.id])
    settable = game.conditions | SHARED_CONDITIONS
    implied, wanted = settable.intersection(rewounded.conditions), settable.intersection(would_be.conditions)
    wounds = max(0, now.wounds + _more_wounds(was.play.fighters[now.id], would_be, now))
    damage, heal = _amount(wounds - now.wounds), _amount(healing_to(now, wounds))
    changing = bool(damage or heal or shift.bruises)
    # Healing cannot lead from 0 HP to 0 HP, though in some games only the one is fatal.
    survives = game.out_by_wounds(now) == DEAD != game.out_by_wounds(structs.replace(now, wounds=wounds))
    if survives and not heal:
        implied |= {DEAD}
    change = Change(
        combatant=now.id,
        damage=damage,
        heal=heal,
        bruises=_amount(now.bruises + shift.bruises) if shift.bruises else None,
        add_conditions=tuple(sorted(it for it in wanted - implied if changing or it not in now.conditions)),
        remove_conditions=tuple(sorted(it for it in implied - wanted if changing or it in now.conditions)),
    )
    return _with_temp_hp(change, now, _amount(now.temp_hp + shift.temp_hp))


def _with_temp_hp(change: Change, now: Fighter, temp_hp: int) -> Change:
    """The change, also setting his temporary HP. Its `damage` is wounds, so these must not take it."""
    if temp_hp and 0 < change.damage <= now.hp:
        return structs.replace(change, damage=0, hp=_amount(now.hp - change.damage), temp_hp=temp_hp)
    temp_hp = 0 if change.damage else temp_hp
    return change if temp_hp == now.temp_hp else structs.replace(change, temp_hp=temp_hp)


def _more_wounds(recorded: Fighter, would_be: Fighter, now: Fighter) -> int:
    """How many more wounds the fighter would have by now. Healing forgets wounds past 0 HP."""
    if recorded.hp == would_be.hp == 0 and (DEAD in recorded.conditions) == (DEAD in would_be.conditions):
        return 0
    if now.wounds < recorded.wounds:
        return min(would_be.wounds, would_be.max_hp) - min(recorded.wounds, recorded.max_hp)
    return would_be.wounds - recorded.wounds


def _amount(points: int) -> int:
    """`points`, clamped to what a recorded command may hold."""
    return min(max(0, points), MAX_AMOUNT)
