"""Emits events. Each is applied at once, so the next rule sees its effect."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from events.log.base import (
    EVERYONE,
    Audience,
    Event,
    FighterEvent,
    Secrecy,
    combatant_audience,
    side_audience,
)
from events.log.games import installed
from events.log.play import ConditionsChanged, HealthSet, Hurt, Moved, OneOffSet, Shown
from events.log.values import Modifier, Position
from projections.book import ONE_OFF
from projections.state.combat import Combat, F, O, Play
from projections.state.evolve import evolve

E = TypeVar("E", bound=Event)


class CommandMetadata(Struct, frozen=True):
    """Who gave a command, and when. `decide` reads no clock."""

    actor: str
    time: str
    repeats: int | None = None
    dispute: str | None = None


class EventEmitter(Generic[F, O]):
    """The only way in which rules change a fight.

    A game may read `play`, and call `emit`, `hurt`, `change_conditions`, `set_health`, `move` and `one_off`.
    The other attributes are the engine's.
    """

    def __init__(self, combat: Combat[F, O], metadata: CommandMetadata) -> None:
        self.combat = combat
        self.play: Play[F, O] = combat.play
        self.metadata = metadata
        self.events: list[Event] = []
        self.contest: str | None = None  # while set, what is written is said to follow from this contest

    def emit(self, event: E, audience: Audience | None = None) -> E:
        """Stamp, apply and record an event, and return it. A game leaves `audience` to its `secrecy`."""
        combat, play, metadata = self.combat, self.play, self.metadata
        if audience is None and isinstance(event, FighterEvent):
            fighter = play.fighters[event.combatant]
            secrecy = "own" if fighter.hidden else event.secrecy
            if secrecy != "public":
                audience = self.audience_of(fighter.id, fighter.side, secrecy)
        event = replace(
            event,
            seq=combat.seq + 1,
            time=metadata.time,
            round=play.round if event.round < 0 else event.round,
            phase=play.phase if event.phase < 0 else event.phase,
            actor=metadata.actor,
            audience=audience or EVERYONE,
            contest=self.contest,
        )
        evolve(combat, event)
        self.events.append(event)
        return event

    def audience_of(self, combatant: str, side: str, secrecy: Secrecy) -> Audience:
        if secrecy == "own":
            return (combatant_audience(combatant),)
        if secrecy == "public" or self.play.options.sheets == "open":
            return EVERYONE
        return (combatant_audience(combatant), side_audience(side))

    def show(self, fighter: F) -> None:
        self.emit(Shown(combatant=fighter.id, name=fighter.name, side=fighter.side), EVERYONE)

    def change_conditions(
        self, fighter: F, rule: str | None, gain: Iterable[str] = (), lose: Iterable[str] = ()
    ) -> None:
        """Give and lift conditions by a rule. Emits nothing if nothing changes."""
        gained = tuple(condition for condition in gain if condition not in fighter.conditions)
        lost = tuple(condition for condition in lose if condition in fighter.conditions)
        if gained or lost:
            self.emit(ConditionsChanged(combatant=fighter.id, rule=rule, gained=gained, lost=lost))

    def hurt(self, blow: Hurt) -> None:
        """Deal damage. Everyone sees the blow, and the victim's side what it leaves him with."""
        victim = self.play.fighters[self.emit(blow).combatant]
        self.set_health(victim, victim.wounds + blow.amount - blow.bruises, victim.bruises + blow.bruises)
        installed(self.combat.table.ruleset).game.on_hurt(self, victim)

    def move(self, fighter: F, to: Position | None) -> None:
        """Put a fighter at a position, or take him off the map."""
        self.emit(Moved(combatant=fighter.id, to=to))

    def set_health(self, fighter: F, wounds: int, bruises: int, was: F | None = None) -> None:
        """Set his total wounds and bruises. `was` is he before his maximum changed, if it just did."""
        before, hp = (was or fighter).hp, max(0, fighter.max_hp - wounds)
        self.emit(HealthSet(combatant=fighter.id, wounds=wounds, bruises=bruises, hp_before=before, hp=hp))

    def one_off(self, fighter: F) -> tuple[Modifier, ...]:
        """Spend the game master's modifier, if he has one, on the check that is being made."""
        if not (value := fighter.one_off):
            return ()
        self.emit(OneOffSet(combatant=fighter.id, value=0))
        return (Modifier(ONE_OFF.id, value),)
