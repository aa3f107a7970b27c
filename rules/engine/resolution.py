"""A locked phase being played out: an emitter that can also roll.

When table dice are missing the run is broken off, and only its rolls are kept. It starts over from the
locked state as faces come in, so a game's `resolve` reads as if every die were at hand.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct, structs

from events.log.base import EVERYONE, GM_ONLY, Audience, Secrecy
from events.log.play import Contested, Grade, Mark, RollAsked, Rolled, RollSource
from events.log.values import Modifier
from projections.state.combat import Combat, Epoch, F, O, Roll
from projections.state.epochs import epoch_for
from projections.state.prompts import dice_of, roll_key
from rules.dice.keyed import DiceSource
from rules.dice.language import roll_at_table, roll_keyed
from rules.dice.records import Provenance, carried_from, carried_over, dice_wanted, rolled_by_server
from rules.engine.emitter import CommandMetadata, E, EventEmitter
from rules.engine.throws import Throw, Thrown, asked_for, record_of

# By roll key: the faces entered at the table, or None where the server is to roll in the table's place.
Entered = Mapping[str, tuple[int, ...] | None]


class Ask(Struct, frozen=True):
    """A roll that the rules call for. A check has a `base`; damage and the like have none."""

    combatant: str
    purpose: str
    against: str | None
    dice: tuple[int, ...]
    skill: str | None = None
    base: int | None = None
    modifiers: tuple[Modifier, ...] = ()

    @property
    def effective(self) -> int:
        """The base plus its modifiers."""
        effective = self.base or 0
        for modifier in self.modifiers:
            effective += modifier.value
        return effective

    def mark(self, value: int, roll: Roll | None = None, grade: Grade | None = None) -> Mark:
        """The roller's result in a contest. Without a `roll`, `value` is a fixed number."""
        return Mark(
            combatant=self.combatant,
            purpose=self.purpose,
            skill=self.skill,
            base=self.base or 0,
            modifiers=self.modifiers,
            value=value,
            grade=grade,
            roll=roll.seq if roll else None,
        )


class FacesWanted(Exception):
    def __init__(self, asked: list[RollAsked]) -> None:
        self.asked = asked


class Resolution(EventEmitter[F, O]):
    """A locked phase being played out: an `EventEmitter` that can also `record` a contest, and roll.

    `roll` and `roll_together` take plain dice, and `throw` and `throw_together` expressions of the dice
    language. They may break off `resolve` with an exception to wait for table dice, so never catch one.
    """

    def __init__(
        self, combat: Combat[F, O], metadata: CommandMetadata, dice: DiceSource, entered: Entered
    ) -> None:
        super().__init__(combat, metadata)
        self._dice = dice
        self._entered = entered
        self._epoch = epoch_for(combat.table, combat.play.round, combat.play.phase)
        self._counts: dict[tuple[str, str, str | None, bool], int] = {}

    def roll(self, ask: Ask) -> Roll:
        """Make a roll. The result has `faces`, their `total`, and the `seq` of its event."""
        made = self._make(ask)
        if isinstance(made, Roll):
            return made
        raise FacesWanted([made])

    def roll_together(self, asks: Sequence[Ask]) -> list[Roll]:
        """Make rolls that do not depend on each other. The table is asked for them all at once."""
        rolls, wanted = [], []
        for ask in asks:
            made = self._make(ask)
            if isinstance(made, Roll):
                rolls.append(made)
            else:
                wanted.append(made)
        if wanted:
            raise FacesWanted(wanted)
        return rolls

    def throw(self, throw: Throw) -> Thrown:
        """Roll an expression. The table is asked again for each die that explodes or is rerolled."""
        return self.throw_together((throw,))[0]

    def throw_together(self, throws: Sequence[Throw]) -> list[Thrown]:
        """Make throws that do not depend on each other. The table is asked for them all at once."""
        results = [self._throw(throw) for throw in throws]
        if wanted := [it for it in results if isinstance(it, RollAsked)]:
            raise FacesWanted(wanted)
        return [it for it in results if isinstance(it, Thrown)]

    def record(self, contest: Contested) -> str:
        """Write a contest, with what both had declared. Returns its id."""
        intents = self.play.intents
        declared: tuple[int, ...] = ()
        for id in (contest.attacker, contest.defender):
            if id in intents:
                declared += (intents[id].seq,)
        return str(self._emit_apart(structs.replace(contest, declared=declared)).seq)

    def following(self, contest: str | None) -> "_Following":
        """What is written inside belongs to this contest in the audit."""
        return _Following(self, contest)

    def behind_the_screen(self) -> "Resolution[F, O]":
        """The engine's way to throw, in this phase, dice that only the game master sees."""
        secret = _SecretResolution(self.combat, self.metadata, self._dice, {})
        secret.events = self.events
        return secret

    def _emit_apart(self, event: E, audience: Audience | None = None) -> E:
        """Write what follows from no contest, even in the middle of one."""
        contest, self.contest = self.contest, None
        event = self.emit(event, audience)
        self.contest = contest
        return event

    def _next_key(self, roller: str, purpose: str, against: str | None, secret: bool) -> str:
        name = (roller, purpose, against, secret)
        count = self._counts[name] = self._counts.get(name, 0) + 1
        return roll_key(self.play, roller, purpose, against, count, secret)

    def _server_epoch(self, roller: str, key: str) -> Epoch | None:
        """The epoch in which the server makes this roll, or None if the table is to make it."""
        mode = dice_of(self.combat.table, self.play.fighters[roller])
        return self._epoch if mode == "server" or (key in self._entered and not self._entered[key]) else None

    def _make(self, ask: Ask) -> Roll | RollAsked:
        """Make the roll; or, if its faces must come from the table, say what is wanted."""
        key = self._next_key(ask.combatant, ask.purpose, ask.against, False)
        if made := self.play.rolls.get(key):
            return made
        effective = None if ask.base is None else ask.effective
        carried = self.play.carried.get(key)
        source: RollSource
        epoch = origin = None
        if faces := self._entered.get(key):
            source = "table"
        elif carried and carried.dice == ask.dice:
            faces, source, origin = carried.faces, "table" if carried.amended else "carried", carried.origin
        elif servers := self._server_epoch(ask.combatant, key):
            faces, source, epoch = self._dice.faces(servers, key, ask.dice), "server", servers.seq
        else:
            return RollAsked(
                combatant=ask.combatant,
                key=key,
                purpose=ask.purpose,
                against=ask.against,
                dice=ask.dice,
                effective=effective,
            )
        rolled = Rolled(
            combatant=ask.combatant,
            key=key,
            purpose=ask.purpose,
            against=ask.against,
            dice=ask.dice,
            faces=faces,
            source=source,
            effective=effective,
            skill=ask.skill,
            base=ask.base,
            modifiers=ask.modifiers,
            epoch=epoch,
            origin=origin,
        )
        # With table dice a roll is written before its contest has an id, so no roll ever names one.
        return Roll(self._emit_apart(rolled).seq, faces)

    def _throw(self, throw: Throw) -> Thrown | RollAsked:
        """Make the throw; or, if more faces must come from the table, say what is wanted."""
        play, expression, roller = self.play, throw.expression, self.play.fighters[throw.combatant]
        secrecy: Secrecy = "own" if roller.hidden else "side" if throw.secret else "public"
        audience = self.audience_of(roller.id, roller.side, secrecy)
        is_public = not throw.secret or audience == EVERYONE
        if not expression.has_dice:
            return Thrown(throw, roll_at_table(expression, ()), None, is_public)
        key = self._next_key(roller.id, throw.purpose, throw.against, throw.secret)
        if made := play.rolls.get(key):
            return Thrown(throw, roll_keyed(expression, lambda sides: made.faces), made.seq, is_public)
        shown = self._entered.get(key) or (play.wanted[key].faces if key in play.wanted else ())
        carried = play.carried.get(key)
        if shown and not dice_wanted(expression, shown):
            result, provenance = roll_at_table(expression, shown), Provenance(source="table")
        elif carried and (kept := carried_over(expression, carried)):
            result, provenance = kept, carried_from(carried)
        elif epoch := self._server_epoch(roller.id, key):
            result, provenance = rolled_by_server(expression, self._dice, epoch, key)
        else:
            return asked_for(throw, key, shown, audience)
        rolled = self._emit_apart(record_of(throw, key, result, provenance), audience)
        return Thrown(throw, result, rolled.seq, is_public)


class _SecretResolution(Resolution[F, O]):
    """Makes throws that only the game master sees. The server rolls, as a wait for the table would show."""

    def audience_of(self, combatant: str, side: str, secrecy: Secrecy) -> Audience:
        return GM_ONLY

    def _server_epoch(self, roller: str, key: str) -> Epoch:
        return self._epoch


class _Following:
    def __init__(self, emitter: EventEmitter[Any, Any], contest: str | None) -> None:
        self._emitter, self._inner, self._outer = emitter, contest, emitter.contest

    def __enter__(self) -> None:
        self._emitter.contest = self._inner

    def __exit__(self, *_: object) -> None:
        self._emitter.contest = self._outer
