"""Emits events. Each is applied at once, so the next rule sees its effect."""

from collections.abc import Iterable, Mapping
from copy import copy
from itertools import count, filterfalse
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from events.log.base import (
    EVERYONE,
    GM_ONLY,
    Audience,
    Event,
    FighterEvent,
    Secrecy,
    combatant_audience,
    side_audience,
)
from events.log.effects import (
    CountersSet,
    Effect,
    EffectBegan,
    EffectEnded,
    EffectTimed,
    Ending,
    InitiativeChanged,
    TempHpSet,
)
from events.log.play import Aliased, ConditionsChanged, Healed, HealthSet, Hurt, Moved, OneOffSet, Shown
from events.log.values import Modifier, Position
from projections.book import ONE_OFF
from projections.game import projection_of
from projections.state.combat import Combat, F, O, Play
from projections.state.effects import ActiveEffect
from projections.state.evolve import evolve
from rules.engine import health, turns

if TYPE_CHECKING:
    from rules.engine.plug_in.game import Game

E = TypeVar("E", bound=Event)


class CommandMetadata(Struct, frozen=True):
    """Who gave a command, and when. `decide` reads no clock."""

    actor: str
    time: str
    repeats: int | None = None
    dispute: str | None = None


class EventEmitter(Generic[F, O]):
    """The only way in which rules change a fight.

    A game may read `play`, and call `emit`, `hurt`, `damage`, `heal`, `set_health`, `set_temp_hp`,
    `change_conditions`, `add_effect`, `set_counters`, `set_initiative`, `move`, `modifiers` and `one_off`.
    The other attributes are the engine's.
    """

    def __init__(self, combat: Combat[F, O], metadata: CommandMetadata) -> None:
        self.combat = combat
        self.play: Play[F, O] = combat.play
        self.game = cast("Game", projection_of(combat.table.ruleset))
        self.metadata = metadata
        self.events: list[Event] = []
        self.contest: str | None = None  # while set, what is written is said to follow from this contest
        self._in_campaign = combat.table.is_campaign

    def emit(self, event: E, audience: Audience | None = None) -> E:
        """Stamp, apply and record an event, and return it. A game leaves `audience` to its `secrecy`."""
        combat, play, metadata = self.combat, self.play, self.metadata
        if audience is None and isinstance(event, FighterEvent):
            fighter = play.fighters[event.combatant]
            secrecy = "own" if fighter.hidden else event.secrecy
            if secrecy != "public" or self._in_campaign:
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
        # A campaign shows a character to his own side at most, and a creature to nobody.
        if self._in_campaign and not self.combat.table.ledger.is_character(combatant):
            return GM_ONLY
        if secrecy == "own":
            return (combatant_audience(combatant),)
        if not self._in_campaign and (secrecy == "public" or self.play.options.sheets == "open"):
            return EVERYONE
        return (combatant_audience(combatant), side_audience(side))

    def show(self, fighter: F) -> None:
        shown = Shown(combatant=fighter.id, name=fighter.name, side=fighter.side)
        self.emit(shown, self.audience_of(fighter.id, fighter.side, "public"))
        self.confide_name(fighter, fighter.true_name)

    def confide_name(self, fighter: F, true_name: str | None) -> None:
        """Tell a fighter's own side his true name, if he has an alias. Open sheets do not widen that."""
        if true_name:
            sides = () if fighter.hidden else (side_audience(fighter.side),)
            aliased = Aliased(combatant=fighter.id, name=true_name, shown_as=fighter.name)
            is_creature = self.audience_of(fighter.id, fighter.side, "own") == GM_ONLY
            self.emit(aliased, GM_ONLY if is_creature else (combatant_audience(fighter.id), *sides))

    def change_conditions(
        self, fighter: F, rule: str | None, gain: Iterable[str] = (), lose: Iterable[str] = ()
    ) -> None:
        """Give and lift conditions by a rule. Emits nothing if nothing changes."""
        has = fighter.conditions.__contains__
        gained = tuple(filterfalse(has, gain)) if gain else ()
        lost = tuple(filter(has, lose)) if lose else ()
        if gained or lost:
            self.emit(ConditionsChanged(combatant=fighter.id, rule=rule, gained=gained, lost=lost))

    def hurt(self, blow: Hurt) -> Hurt:
        """Deal a blow, and return the part of it that got past the victim's temporary HP.

        Everyone sees the blow, and the victim's side what it leaves him with.
        """
        felt = self._take(blow)
        self.game.on_hurt(self, self.play.fighters[blow.combatant])
        return felt

    def damage(self, hurt: Hurt) -> None:
        """Deal damage that is no blow, such as a fire's. It brings the conditions that a correction would."""
        victim = self.play.fighters[hurt.combatant]
        was = copy(victim)
        if self._take(hurt).amount:
            self.game.on_health_set(self, victim, was)

    def _take(self, blow: Hurt) -> Hurt:
        victim = self.play.fighters[self.emit(blow, blow.audience or None).combatant]
        felt = health.past_temp_hp(victim, blow)
        self.set_health(victim, victim.wounds + felt.amount - felt.bruises, victim.bruises + felt.bruises)
        if victim.temp_hp:
            self.set_temp_hp(victim, victim.temp_hp - (blow.amount - felt.amount))
        return felt

    def heal(self, healing: Healed) -> None:
        """Heal wounds, counting from the HP shown. It lifts the conditions that a correction would."""
        patient = self.play.fighters[self.emit(healing, healing.audience or None).combatant]
        was = copy(patient)
        self.set_health(patient, health.healed(patient, patient.wounds, healing.amount), patient.bruises)
        if patient.wounds != was.wounds:
            self.game.on_health_set(self, patient, was)

    def set_temp_hp(self, fighter: F, temp_hp: int) -> None:
        """Set his temporary HP. Emits nothing if nothing changes."""
        if temp_hp != fighter.temp_hp:
            self.emit(TempHpSet(combatant=fighter.id, before=fighter.temp_hp, temp_hp=temp_hp))

    def set_counters(self, fighter: F, counters: Mapping[str, int | None]) -> None:
        """Set these of his counters, and remove those given as None. Emits nothing if nothing changes."""
        if changed := {name: n for name, n in counters.items() if n != fighter.counters.get(name)}:
            self.emit(CountersSet(combatant=fighter.id, counters=changed))

    def set_initiative(self, fighter: F, initiative: int | None) -> None:
        """Set his initiative, or take it away. Emits nothing if nothing changes."""
        if initiative != fighter.initiative:
            self.emit(InitiativeChanged(combatant=fighter.id, initiative=initiative))

    def add_effect(self, fighter: F, effect: Effect) -> None:
        """Put an effect on him, in place of any that he has by that name. Its dice must hold no `@names`."""
        for active in fighter.effects:
            if (active.effect.name, active.effect.secret) == (effect.name, effect.secret):
                self.end_effect(fighter, active, "replaced")
        self.begin_effect(fighter, effect)

    def begin_effect(self, fighter: F, effect: Effect, id: str | None = None) -> None:
        taken, until = self.play.effect_ids(), effect.until
        id = id or next(it for n in count(self.combat.seq + 1) if (it := f"e{n}") not in taken)
        last_round = turns.last_round_of(self.game, self.play, effect)
        began = EffectBegan(combatant=fighter.id, id=id, effect=effect, last_round=last_round)
        if effect.secret:
            self.emit(began, GM_ONLY)
        elif (
            until
            and last_round
            and until.combatant != fighter.id
            and self.play.fighters[until.combatant].hidden
        ):
            self.emit(replace(began, effect=replace(effect, until=None), last_round=None))
            self.emit(EffectTimed(combatant=fighter.id, id=id, until=until, last_round=last_round), GM_ONLY)
        else:
            self.emit(began)

    def end_effect(self, fighter: F, active: ActiveEffect, why: Ending) -> None:
        ended = EffectEnded(combatant=fighter.id, id=active.id, name=active.effect.name, why=why)
        self.emit(ended, GM_ONLY if active.effect.secret else None)

    def move(self, fighter: F, to: Position | None) -> None:
        """Put a fighter at a position, or take him off the map."""
        self.emit(Moved(combatant=fighter.id, to=to))

    def set_health(self, fighter: F, wounds: int, bruises: int, was: F | None = None) -> None:
        """Set his total wounds and bruises. `was` is he before his maximum changed, if it just did."""
        before, hp = (was or fighter).hp, max(0, fighter.max_hp - wounds)
        self.emit(HealthSet(combatant=fighter.id, wounds=wounds, bruises=bruises, hp_before=before, hp=hp))

    def modifiers(self, fighter: F, *purposes: str) -> tuple[Modifier, ...]:
        """What the table adds to a check that is being made: `fighter.modifiers`, and then `one_off`."""
        return fighter.modifiers(*purposes) + self.one_off(fighter)

    def one_off(self, fighter: F) -> tuple[Modifier, ...]:
        """Spend the game master's modifier, if he has one, on the check that is being made."""
        if not (value := fighter.one_off):
            return ()
        self.emit(OneOffSet(combatant=fighter.id, value=0))
        return (Modifier(ONE_OFF.id, value),)
