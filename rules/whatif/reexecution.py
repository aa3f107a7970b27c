"""Re-execution: undo a stretch of the log, carry its faces over, and run its commands again.

What-ifs and amendments are both re-executions. One consists only of ordinary commands, so it is stored,
audited and verified like any other play.

A re-execution never discards a new roll, or its outcome would reveal dice that are not in the log. So once it
has rolled, it stops instead of being refused, and it uses throwaway dice to look ahead for commands that it
must not run.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct, structs

from events.log import commands as c
from events.log import play as p
from events.log.base import Event, PlayEvent
from events.log.effects import EffectBegan, EffectEnded
from events.log.free_rolls import AnyRoll, FreeRolled, RollRequested
from events.log.roll_commands import DeclineRolls, RequestRolls, RollFreely
from events.log.table import Commanded
from events.log.values import GM, Modifier
from events.refusal import Refusal, WrongMoment
from projections.state import free_keys
from projections.state.combat import AnyCombat
from projections.state.evolve import evolve
from projections.state.prompts import claim_prompt, declare_prompt, in_this_era, roll_prompt
from projections.state.timeline import skip_redone_eras, voided_by
from rules.dice.keyed import DiceSource, WatchedDice
from rules.engine.decide import Decision, decide
from rules.engine.emitter import CommandMetadata
from rules.whatif.faces import Landed
from rules.whatif.throwaway import ThrowawayDice

Moment = tuple[int, int]  # a round and a phase
_FreeCommand = RollFreely | RequestRolls | DeclineRolls


class Step(Struct, frozen=True, kw_only=True):
    """A command to run. `repeats` is the seq of the recorded one that it stands for.

    A step that the request asked for names that request's `field`. Until a die is drawn, refusing the step
    refuses the request. `out_of_turn` has the rolls of one that was given between an undo and its redo.
    """

    command: c.AnyCommand
    actor: str = GM
    moment: Moment | None = None
    repeats: int | None = None
    field: str | None = None
    out_of_turn: tuple[FreeRolled, ...] = ()
    requests: tuple[str, ...] = ()  # the keys of the roll requests that the recorded one made


class Stop(Struct, frozen=True, kw_only=True):
    """Where playing again stopped: the recorded command at `seq` could not be run, nor any after it."""

    seq: int
    round: int
    phase: int
    combatant: str | None
    code: str
    rule: str | None
    detail: str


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
                    if lock is not None and isinstance(command, _FreeCommand):
                        steps.insert(lock, step)
                        lock += 1
                    else:
                        steps.append(step)
        return iter(steps)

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


def _unsigned(roll: FreeRolled) -> tuple[Modifier, ...]:
    """A free roll's modifiers as they were given. One that the lower total wins has them turned round."""
    sign = -1 if roll.needs is None and roll.succeeds == "at_most" else 1
    return tuple(structs.replace(it, value=sign * it.value) for it in roll.modifiers)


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


class Reexecution:
    """Decides a recording's commands again. `decisions` follow on from the present state."""

    def __init__(
        self, recording: Recording, dice: DiceSource, metadata: CommandMetadata, *, stored: bool
    ) -> None:
        """Prepare a re-execution, which is `stored` unless it is a preview.

        A stored one asks the table for a new table roll, unless waiting would lose later phases.
        """
        self.recording = recording
        self.decisions: list[Decision] = []
        self.stop: Stop | None = None
        self._amended: Mapping[int, Landed] = {}
        self._request_keys: dict[str, str] = {}  # by the key that each request had in the recording
        self._dice, self._metadata, self._stored = WatchedDice(dice), metadata, stored
        self._trial_dice = ThrowawayDice(recording.now, ())
        locks = (moment_of(event) for event in recording.events if isinstance(event, p.Locked))
        self._last_lock = max(locks, default=(0, 0))

    @property
    def combat(self) -> AnyCombat:
        return self.decisions[-1].combat if self.decisions else self.recording.now

    @property
    def events(self) -> list[Event]:
        return [event for decision in self.decisions for event in decision.events]

    @property
    def _moment(self) -> Moment:
        return self.combat.play.round, self.combat.play.phase

    def play(self, steps: Sequence[Step], amended: Mapping[int, Landed], reason: str) -> None:
        """Undo to the recording's start, carry its faces over, and run `steps` until one cannot be."""
        recording, self._amended = self.recording, amended
        if recording.past.seq < recording.now.seq:
            self._run(c.Undo(to=recording.past.seq, reason=reason), self._metadata.actor)
        if (carry := recording.carried(amended)).rolls:
            self._run(carry, GM)  # a seat sees its own commands, and this may hold a hidden fighter's roll
        self.stop = self._play_until_stopped(steps)
        end = recording.state_before(None).play
        if not self.stop and (not end.locked or (end.round, end.phase) != self._moment):
            self._finish_phase()

    def _play_until_stopped(self, steps: Sequence[Step]) -> Stop | None:
        to_declare: defaultdict[Moment | None, deque[Step]] = defaultdict(deque)
        for step in steps:
            if isinstance(step.command, c.Declare):
                to_declare[step.moment].append(step)
        openings: dict[Moment | None, tuple[int, Step]] = {}  # where each phase's declarations begin
        for step in steps:
            if step.moment and step.moment > self._moment:
                self._finish_phase()
            if step.out_of_turn:
                self._keep(step)
                continue
            if isinstance(step.command, c.Declare):
                openings.setdefault(step.moment, (len(self.decisions), step))
                to_declare[step.moment].popleft()
            try:
                if (later := to_declare[self._moment]) and self._would_lock(step):
                    return self._stop_before_phase(later, *openings[self._moment])
                self._repeat(step)
            except Refusal as refusal:
                too_late = self._dice.drawn or isinstance(refusal, WrongMoment)
                if step.field and not (step.moment and too_late):
                    refusal.field = ".".join(filter(None, (step.field, _request_field(refusal.field))))
                    raise
                return self._stop_at(step, refusal)
        return None

    def _decide(self, command: c.AnyCommand, dice: DiceSource, actor: str, repeats: int | None) -> Decision:
        metadata = structs.replace(self._metadata, actor=actor, repeats=repeats)
        return decide(self.combat, command, dice, metadata, self.recording.past)

    def _run(self, command: c.AnyCommand, actor: str, repeats: int | None = None) -> None:
        self.decisions.append(self._decide(command, self._dice, actor, repeats))

    def _would_lock(self, step: Step) -> bool:
        command = self._with_current_prompts(step.command)
        trial = self._decide(command, self._trial_dice, step.actor, step.repeats).events if command else ()
        return any(isinstance(event, p.Locked) for event in trial)

    def _repeat(self, step: Step) -> None:
        may_be_locked = isinstance(step.command, c.Declare | c.RuleOnClaim | c.AddNote | _FreeCommand)
        if self.combat.play.locked and not may_be_locked:
            self._finish_phase()
        if command := self._with_current_prompts(step.command):
            self._run(command, step.actor, step.repeats)
            self._follow_requests(step)

    def _follow_requests(self, step: Step) -> None:
        """Note the new keys of the requests that this step has just made. One out of turn shifts them."""
        keys = (event.key for event in self.decisions[-1].events if isinstance(event, RollRequested))
        self._request_keys.update(zip(step.requests, keys, strict=False))

    def _keep(self, step: Step) -> None:
        """Repeat free rolls that were made out of turn, under their old keys. No dice are drawn for them.

        If they cannot be as they were, they stay voided, and play goes on.
        """
        start, held = len(self.decisions), tuple(self.combat.play.carried.values())
        kept = (structs.replace(_carried(it, self._amended), keeps=_unsigned(it)) for it in step.out_of_turn)
        self._run(c.CarryFaces(rolls=tuple(kept)), GM)
        command, origins = self._with_current_prompts(step.command), []
        if command:
            with suppress(Refusal):
                self.decisions.append(self._decide(command, self._trial_dice, step.actor, step.repeats))
                origins = [it.origin for it in self.decisions[-1].events if isinstance(it, FreeRolled)]
        if origins != [it.seq for it in step.out_of_turn]:
            del self.decisions[start:]
            return
        self._follow_requests(step)
        if held:
            self._run(c.CarryFaces(rolls=held), GM)

    def _with_current_prompts(self, command: c.AnyCommand) -> c.AnyCommand | None:
        """The command with the prompt ids that are current; None if it has nothing left to answer."""
        combat = self.combat
        if isinstance(command, c.Declare):
            items = (structs.replace(it, prompt=in_this_era(combat, it.prompt)) for it in command.items)
            return c.Declare(items=tuple(items))
        if isinstance(command, c.RuleOnClaim):
            command = structs.replace(command, prompt=in_this_era(combat, command.prompt))
            if all(claim_prompt(combat, id) != command.prompt for id in combat.play.claims):
                return None  # the claim is no longer held: the game master changed it, or the option
        if isinstance(command, RollFreely) and command.prompt:
            prompt = self._open_request(command.prompt)
            return structs.replace(command, prompt=prompt) if prompt else None
        if isinstance(command, DeclineRolls):
            prompts = tuple(filter(None, map(self._open_request, command.prompts)))
            return DeclineRolls(prompts=prompts) if prompts else None
        if isinstance(command, c.EndEffect) and command.effect not in combat.play.effect_ids():
            return self._end_of_counterpart(command.effect)
        return command

    def _end_of_counterpart(self, id: str) -> c.EndEffect | None:
        """The removal of the effect that stands for a recorded one. One that a rule gave has a new id."""
        ended = next(it for it in self.recording.events if isinstance(it, EffectEnded) and it.id == id)
        fighter = self.combat.play.fighters.get(ended.combatant)
        alike = (it.id for it in (fighter.effects if fighter else ()) if it.effect.name == ended.name)
        return next((c.EndEffect(effect=it) for it in alike), None)

    def _open_request(self, prompt: str) -> str | None:
        """The current id of a roll request's prompt, if it is open."""
        recorded = prompt.partition("/")[2]
        key = self._request_keys.get(recorded, recorded)
        return roll_prompt(self.combat, key) if key in self.combat.play.requests else None

    def _finish_phase(self) -> None:
        """Answer the prompts that the recording never had: accept claims, and let the server roll."""
        while claimant := next(iter(self.combat.play.claims), None):
            self._run(c.RuleOnClaim(prompt=claim_prompt(self.combat, claimant)), GM)
        while self.combat.play.wanted and (self._moment < self._last_lock or not self._stored):
            self._run(c.Advance(), GM)

    def _stop_before_phase(self, left_out: Sequence[Step], kept: int, first: Step) -> Stop:
        """Take back the declarations of a phase that would lock without those `left_out`.

        It would not be the phase that was played. `first` opened it, after `kept` decisions.
        """
        del self.decisions[kept:]
        unasked = (
            (step, f"items[{index}]")
            for step in left_out
            if isinstance(step.command, c.Declare)
            for index, item in enumerate(step.command.items)
            if item.combatant not in self.combat.play.declarers
        )
        step, field = next(unasked, (left_out[0], None))
        refusal = WrongMoment("not_prompted", "That phase would go ahead without it.", field=field)
        assert first.repeats
        return structs.replace(self._stop_at(step, refusal), seq=first.repeats)

    def _stop_at(self, step: Step, refusal: Refusal) -> Stop:
        combatant, detail = self._explain_stop(step, refusal)
        assert step.moment
        assert step.repeats
        return Stop(
            seq=step.repeats,
            round=step.moment[0],
            phase=step.moment[1],
            combatant=combatant,
            code=refusal.code,
            rule=refusal.rule,
            detail=detail,
        )

    def _explain_stop(self, step: Step, refusal: Refusal) -> tuple[str | None, str]:
        play = self.combat.play
        if not isinstance(step.command, c.Declare):
            return None, refusal.detail
        items = step.command.items
        named = (it for index, it in enumerate(items) if (refusal.field or "").startswith(f"items[{index}]"))
        item = next(named, items[0])
        fighter = play.fighters.get(item.combatant)
        if play.status == "decided":
            why = "The fight is already decided."
        elif play.wanted and step.moment != self._moment:
            why = "A roll that was never made is asked of the table first."
        elif fighter and not fighter.active:
            why = f"{fighter.name} is out of the fight."
        elif step.moment and step.moment > self._moment:
            awaited = ", ".join(play.fighters[id].name for id in play.undeclared)
            why = f"Round {play.round} is still in phase {play.phase}, with no declaration from {awaited}."
        elif in_this_era(self.combat, item.prompt) != declare_prompt(self.combat, item.combatant):
            why = "That phase is over without it."
        else:
            why = refusal.detail
        who = fighter.name if fighter else item.combatant
        kind = "changed" if step.field else "recorded"
        return item.combatant, f"{who}'s {kind} declaration cannot be made. {why}"


def _request_field(field: str | None) -> str:
    """A refused field's path within the request, without the wrapping that its step's command added."""
    return (field or "").removeprefix("items[0]").removeprefix("options").lstrip(".")
