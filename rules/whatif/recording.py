"""A stretch of the log that is to be played again: its commands as steps, and the faces to carry over."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct, structs

from events.log import commands as c
from events.log import play as p
from events.log.base import Event, PlayEvent
from events.log.commands.free_rolls import DeclineRolls, RequestRolls, RollFreely
from events.log.effects import EffectBegan
from events.log.free_rolls import AnyRoll, FreeRolled, RollRequested
from events.log.table import Commanded
from events.log.values import GM
from projections.state import free_keys
from projections.state.combat import AnyCombat
from projections.state.evolve import evolve
from projections.state.timeline import skip_redone_eras, voided_by
from rules.whatif.faces import Landed

Moment = tuple[int, int]  # a round and a phase
FreeCommand = RollFreely | RequestRolls | DeclineRolls

MAX_REPLAYED_EVENTS = 30_000  # in one re-execution


class Stretch(Struct, frozen=True, kw_only=True):
    """Some recorded play: its first phase and its last, and how many contests and free rolls it has."""

    round: int
    phase: int
    last_round: int
    last_phase: int
    contests: int
    free_rolls: int


class Step(Struct, frozen=True, kw_only=True):
    """A command to run. `repeats` is the seq of the recorded one that it stands for.

    One that stands for none may say `before` which it was put.

    A step that the request asked for names that request's `field`. Until a die is drawn, refusing the step
    refuses the request. `out_of_turn` has the rolls of one that was given between an undo and its redo.
    """

    command: c.AnyCommand
    actor: str = GM
    moment: Moment | None = None
    repeats: int | None = None
    before: int | None = None
    field: str | None = None
    out_of_turn: tuple[FreeRolled, ...] = ()
    requests: tuple[str, ...] = ()  # the keys of the roll requests that the recorded one made

    @property
    def place(self) -> int:
        """The seq of the recorded command at which this step comes."""
        place = self.repeats or self.before
        assert place
        return place


class Recording:
    """The commands and play events, not voided, between an earlier state and the present one."""

    def __init__(self, past: AnyCombat, now: AnyCombat, log: Sequence[Event]) -> None:
        """`past` is the state after a command that is not voided; `log` has the whole commands after it."""
        self.past, self.now = past, now
        self.events = [
            event
            for event in log
            if isinstance(event, Commanded | PlayEvent) and not voided_by(now.table, event.seq)
        ]
        self._out_of_turn = _out_of_turn(past, now, self.events)
        self.rolls = {event.seq: event for event in self.events if isinstance(event, AnyRoll)}

    def state_before(self, seq: int | None) -> AnyCombat:
        """The recorded state just before `seq`, or at the recording's end if `seq` is None."""
        combat = self.past.copy()
        for event in self.events:
            if seq is not None and event.seq >= seq:
                break
            evolve(combat, event)
        combat.table = self.now.table
        return combat

    def steps(self) -> Iterator[Step]:
        """The steps that repeat the recorded commands.

        A phase that waited for table dice resolves at once with carried ones. So the free rolls made while it
        waited come before the command that locked it, where they have the keys that they had.
        """
        steps: list[Step] = []
        began = 0  # where the steps of the latest command begin
        lock: int | None = None  # where those of the command that locked the phase begin, while it is locked
        for index, event in enumerate(self.events):
            if isinstance(event, p.Locked):
                lock = began
            elif isinstance(event, p.PhaseBegan | p.Decided):
                lock = None
            elif isinstance(event, Commanded):
                began = len(steps)
                # Table events are not in the recording, but a command of play has none.
                outcome = self.events[index + 1 : index + event.size]
                rolls = tuple(it for it in outcome if isinstance(it, FreeRolled))
                requests = tuple(it.key for it in outcome if isinstance(it, RollRequested))
                kept = rolls if any(it.seq in self._out_of_turn for it in rolls) else ()
                for command, actor in _commands_to_repeat(event, outcome):
                    step = Step(
                        command=command,
                        actor=actor,
                        moment=moment_of(event),
                        repeats=event.seq,
                        out_of_turn=kept,
                        requests=requests,
                    )
                    if lock is not None and isinstance(command, FreeCommand):
                        steps.insert(lock, step)
                        lock += 1
                    else:
                        steps.append(step)
        return iter(steps)

    def stretch_from(self, first: int) -> Stretch:
        """The recorded play from the command at seq `first` on."""
        moments = [step.moment for step in self.steps() if step.moment and step.place >= first]
        events = [event for event in self.events if event.seq >= first]
        (round, phase), (last_round, last_phase) = min(moments), max(moments)
        return Stretch(
            round=round,
            phase=phase,
            last_round=last_round,
            last_phase=last_phase,
            contests=sum(isinstance(event, p.Contested) for event in events),
            free_rolls=sum(isinstance(event, FreeRolled) for event in events),
        )

    def stretch_after(self, moment: Moment) -> Stretch | None:
        """The recorded play of the phases after `moment`, if there is any."""
        first = min((step.place for step in self.steps() if step.moment and step.moment > moment), default=0)
        return self.stretch_from(first) if first else None

    def carried(self, amended: Mapping[int, Landed]) -> c.CarryFaces:
        """The command that carries over the recorded faces, and any still held from before.

        `amended` has replacement faces, by the seq of their roll.
        """
        rolls = dict(self.now.play.carried)
        for seq, roll in self.rolls.items():
            if seq not in self._out_of_turn:
                rolls[roll.key] = _carried(roll, amended)
        return c.CarryFaces(rolls=tuple(rolls.values()))


def moment_of(event: Event) -> Moment:
    """The round and phase of an event."""
    return event.round, event.phase


def _out_of_turn(past: AnyCombat, now: AnyCombat, events: Sequence[Event]) -> set[int]:
    """The seqs of the free rolls made between an undo and its redo, and of those that repeat one."""
    found, play = set(), past.play.copy()
    for event in events:
        if isinstance(event, PlayEvent):
            play.round, play.phase = max((play.round, play.phase), moment_of(event))
        if isinstance(event, FreeRolled):
            if free_keys.is_past(play, event.key) or skip_redone_eras(now.table, event.seq) != event.seq:
                found.add(event.seq)
            free_keys.use(play, event.key)
    return found


def _carried(roll: AnyRoll, amended: Mapping[int, Landed]) -> c.CarriedRoll:
    dice, faces = amended.get(roll.seq, (roll.dice, roll.faces))
    return c.CarriedRoll(key=roll.key, dice=dice, faces=faces, origin=roll.seq, amended=faces != roll.faces)


def as_kept(roll: FreeRolled, amended: Mapping[int, Landed]) -> c.CarriedRoll:
    """A free roll that is carried with its modifiers."""
    sign = -1 if roll.needs is None and roll.succeeds == "at_most" else 1  # the event has these turned round
    modifiers = tuple(structs.replace(it, value=sign * it.value) for it in roll.modifiers)
    return structs.replace(_carried(roll, amended), keeps=modifiers)


def _commands_to_repeat(commanded: Commanded, outcome: Sequence[Event]) -> Iterator[tuple[c.AnyCommand, str]]:
    """The commands that repeat a recorded one, each with its actor. Entered rolls are carried instead."""
    command = commanded.input
    match command:
        case c.Declare() | c.Withdraw() | c.Leave() | c.Correct() | c.RuleOnClaim():
            yield command, commanded.actor
        case c.EndEffect() | c.AddNote():
            yield command, commanded.actor
        case c.AddEffect():
            id = next(event.id for event in outcome if isinstance(event, EffectBegan))
            yield structs.replace(command, id=id), commanded.actor
        case c.Start() | RollFreely() | RequestRolls() | DeclineRolls():
            yield command, commanded.actor
        case c.Join(combatant=entrant):
            ids = tuple(event.combatant for event in outcome if isinstance(event, p.Enrolled))
            if entrant.count:
                yield c.Join(combatant=entrant, ids=ids), commanded.actor
            else:
                yield c.Join(combatant=structs.replace(entrant, id=ids[0])), commanded.actor
        case c.Advance() | c.FollowOrders():
            # These choose by the state, which may now differ. What they chose then is what is repeated.
            for event in outcome:
                if not isinstance(event, p.Declared | p.ClaimRuled):
                    continue
                prompt = f"0/{event.round}/{event.phase}/{event.combatant}"
                if isinstance(event, p.Declared):
                    item = c.Declaration(
                        combatant=event.combatant,
                        prompt=prompt,
                        maneuvers=event.maneuvers,
                        standing=event.standing,
                    )
                    yield c.Declare(items=(item,)), event.by
                else:
                    yield c.RuleOnClaim(prompt=f"{prompt}/claim", strike=event.struck), commanded.actor
