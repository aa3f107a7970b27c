"""A locked phase being played out: an emitter that can also roll.

When table dice are missing the run is broken off, and only its rolls are kept. It starts over from the
locked state as faces come in, so a game's `resolve` reads as if every die were at hand.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct, structs

from events.log.play import Contested, Grade, Mark, RollAsked, Rolled, RollSource
from events.log.values import Modifier
from projections.state.combat import Combat, F, O, Roll
from projections.state.epochs import epoch_for
from projections.state.prompts import dice_of, roll_key
from rules.dice.keyed import DiceSource
from rules.engine.emitter import CommandMetadata, E, EventEmitter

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
    """A locked phase being played out: an `EventEmitter` with `roll`, `roll_together`, `record`, `following`.

    Its methods may break off `resolve` with an exception to wait for table dice, so never catch one.
    """

    def __init__(
        self, combat: Combat[F, O], metadata: CommandMetadata, dice: DiceSource, entered: Entered
    ) -> None:
        super().__init__(combat, metadata)
        self._dice = dice
        self._entered = entered
        self._epoch = epoch_for(combat.table, combat.play.round, combat.play.phase)
        self._counts: dict[tuple[str, str, str | None], int] = {}

    def roll(self, ask: Ask) -> Roll:
        """Make a roll. The result has `faces`, their `total`, and the `seq` of its event."""
        return self.roll_together((ask,))[0]

    def roll_together(self, asks: Sequence[Ask]) -> list[Roll]:
        """For rolls that do not depend on each other: the table is asked for them all at once."""
        play, rolls, wanted = self.play, [], []
        for ask in asks:
            name = (ask.combatant, ask.purpose, ask.against)
            count = self._counts[name] = self._counts.get(name, 0) + 1
            key = roll_key(play, ask.combatant, ask.purpose, ask.against, count)
            if key not in play.rolls and (asked := self._make(ask, key)):
                wanted.append(asked)
            else:
                rolls.append(play.rolls[key])
        if wanted:
            raise FacesWanted(wanted)
        return rolls

    def record(self, contest: Contested) -> str:
        """Write a contest, with what both had declared. Returns its id."""
        intents = self.play.intents
        declared = tuple([intents[id].seq for id in (contest.attacker, contest.defender) if id in intents])
        return str(self._emit_apart(structs.replace(contest, declared=declared)).seq)

    def following(self, contest: str | None) -> "_Following":
        """What is written inside belongs to this contest in the audit."""
        return _Following(self, contest)

    def _emit_apart(self, event: E) -> E:
        """Write what follows from no contest, even in the middle of one."""
        contest, self.contest = self.contest, None
        event = self.emit(event)
        self.contest = contest
        return event

    def _make(self, ask: Ask, key: str) -> RollAsked | None:
        """Make the roll; or, if its faces must come from the table, say what is wanted."""
        effective = None if ask.base is None else ask.effective
        carried = self.play.carried.get(key)
        source: RollSource
        epoch = origin = None
        if faces := self._entered.get(key):
            source = "table"
        elif carried and carried.dice == ask.dice:
            faces, source, origin = carried.faces, "table" if carried.amended else "carried", carried.origin
        elif (
            key in self._entered or dice_of(self.combat.table, self.play.fighters[ask.combatant]) == "server"
        ):
            faces, source, epoch = self._dice.faces(self._epoch, key, ask.dice), "server", self._epoch.seq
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
        self._emit_apart(rolled)
        return None


class _Following:
    def __init__(self, emitter: EventEmitter[Any, Any], contest: str | None) -> None:
        self._emitter, self._inner, self._outer = emitter, contest, emitter.contest

    def __enter__(self) -> None:
        self._emitter.contest = self._inner

    def __exit__(self, *_: object) -> None:
        self._emitter.contest = self._outer
