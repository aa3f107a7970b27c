"""Re-execution: undo a stretch of the log, carry its faces over, and run its commands again.

What-ifs and amendments are both re-executions. One consists only of ordinary commands, so it is stored,
audited and verified like any other play.

A re-execution never discards a new roll, or its outcome would reveal dice that are not in the log. So once it
has rolled, it stops instead of being refused, and it uses throwaway dice to look ahead for commands that it
must not run.
"""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec import Struct, structs

from events.log import commands as c
from events.log import play as p
from events.log.base import Event
from events.log.commands.free_rolls import DeclineRolls, RollFreely
from events.log.effects import EffectEnded
from events.log.free_rolls import FreeRolled, RollRequested
from events.log.values import GM
from events.refusal import Refusal, WrongMoment
from projections.state.combat import AnyCombat
from projections.state.prompts import claim_prompt, declare_prompt, in_this_era, roll_prompt
from rules.dice.keyed import DiceSource, WatchedDice
from rules.engine.decide import Decision, decide
from rules.engine.emitter import CommandMetadata
from rules.whatif.faces import Landed
from rules.whatif.recording import FreeCommand, Moment, Recording, Step, Stretch, as_kept, moment_of
from rules.whatif.throwaway import ThrowawayDice


class Stop(Struct, frozen=True, kw_only=True):
    """Where playing again stopped: the recorded command at `seq` could not be run, nor any after it.

    In a replay or an amendment, the play from there on is `lost`: it stays voided.
    """

    seq: int
    round: int
    phase: int
    combatant: str | None
    code: str
    rule: str | None
    detail: str
    lost: Stretch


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
                return self._stop_at(step.place, step, refusal)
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
        may_be_locked = isinstance(step.command, c.Declare | c.RuleOnClaim | c.AddNote | FreeCommand)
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
        kept = (as_kept(it, self._amended) for it in step.out_of_turn)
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
        return self._stop_at(first.place, step, refusal)

    def _stop_at(self, seq: int, step: Step, refusal: Refusal) -> Stop:
        combatant, detail = self._explain_stop(step, refusal)
        assert step.moment
        return Stop(
            seq=seq,
            round=step.moment[0],
            phase=step.moment[1],
            combatant=combatant,
            code=refusal.code,
            rule=refusal.rule,
            detail=detail,
            lost=self.recording.stretch_from(seq),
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
