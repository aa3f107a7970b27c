"""A RogueS fighter's state, how the game's events change it, and what of it shows."""

from typing import Any

from clashlog.game import Fighter, FighterEvent, FighterView, Play
from games.rogues.types import events as p
from games.rogues.types.sheet import Part, RoguesOptions, RoguesSheet, TableSkill, Weapon

UNCONSCIOUS, DEAD = "unconscious", "dead"
INFIGHTING = "infighting"
LIGHT_WOUND, SERIOUS_WOUND, CRITICAL_WOUND = WOUND_LEVELS = ("light_wound", "serious_wound", "critical_wound")
LIMBS: tuple[Part, ...] = ("right_arm", "left_arm", "right_leg", "left_leg")
_WORST_FIRST = WOUND_LEVELS[::-1]


def disabled(limb: Part) -> str:
    return f"disabled:{limb}"


def lost(limb: Part) -> str:
    return f"lost:{limb}"


_MAIMINGS_OF = {limb: frozenset((disabled(limb), lost(limb))) for limb in LIMBS}
MAIMINGS = frozenset[str]().union(*_MAIMINGS_OF.values())


class Rogue(Fighter, kw_only=True):
    sheet: RoguesSheet
    main_hand: str | None = None
    off_hand: str | None = None
    infighting: tuple[str, ...] = ()
    aim_target: str | None = None
    aim_bonus: int = 0
    tests: dict[TableSkill, int] = {}

    # This round
    takes_part: bool = False
    sidestep: bool = False
    guarded: tuple[Part, ...] = ()
    quick_draw: bool = False
    turn_taken: bool = False
    assailed: int = 0

    @property
    def main_weapon(self) -> Weapon | None:
        return self.sheet.weapon(self.main_hand)

    @property
    def off_weapon(self) -> Weapon | None:
        return self.sheet.weapon(self.off_hand) if self.off_hand else None

    @property
    def held(self) -> list[Weapon]:
        return list(filter(None, (self.main_weapon, self.off_weapon)))

    @property
    def two_weapons(self) -> bool:
        return self.main_hand is not None and self.off_hand is not None

    @property
    def has_shield(self) -> bool:
        return self.sheet.shield is not None and self.can_use("left_arm")

    @property
    def is_maimed(self) -> bool:
        return not MAIMINGS.isdisjoint(self.conditions)

    @property
    def lame(self) -> bool:
        return not (self.can_use("right_leg") and self.can_use("left_leg"))

    @property
    def stance_actions(self) -> int:
        return self.sidestep + bool(self.guarded)

    @property
    def wound_level(self) -> str | None:
        for level in _WORST_FIRST:
            if level in self.conditions:
                return level
        return None

    def can_use(self, limb: Part) -> bool:
        return _MAIMINGS_OF[limb].isdisjoint(self.conditions)


MELEE_DISTANCE = Fighter.MELEE_DISTANCE
RoguesPlay = Play[Rogue, RoguesOptions]


def evolve(rogue: Rogue, event: FighterEvent) -> None:
    """Apply one of the game's own events to the fighter whom it is about."""
    if type(event) is p.Assailed:
        rogue.assailed = event.times
    elif type(event) is p.TurnTaken:
        rogue.turn_taken = True
    elif type(event) is p.RoundEntered:
        rogue.takes_part = event.takes_part
        rogue.sidestep, rogue.guarded, rogue.quick_draw = False, (), False
        rogue.initiative, rogue.tie_break, rogue.turn_taken, rogue.assailed = None, 0, False, 0
    elif type(event) is p.StanceTaken:
        rogue.sidestep, rogue.guarded, rogue.quick_draw = event.sidestep, event.guarded, event.quick_draw
    elif type(event) is p.InitiativeSet:
        rogue.initiative, rogue.tie_break = event.total, event.dexterity
    elif type(event) is p.HandsSet:
        rogue.main_hand, rogue.off_hand = event.main_hand, event.off_hand
    elif type(event) is p.AimSet:
        rogue.aim_target, rogue.aim_bonus = event.target, event.bonus
    elif type(event) is p.InfightingSet:
        rogue.infighting = event.foes
    elif type(event) is p.SkillTested:
        rogue.tests = {**rogue.tests, event.skill: event.total}


class RogueView(FighterView, frozen=True, kw_only=True):
    """A RogueS fighter as a viewer sees him. What it adds shows across the field, so is no secret."""

    main_hand: str | None
    off_hand: str | None
    shield: bool
    turn_taken: bool
    sidestep: bool
    guarded: tuple[Part, ...]
    quick_draw: bool
    infighting_with: tuple[str, ...]
    aim_target: str | None
    aim_bonus: int


def view(fighter: Rogue, sees_sheet: bool, shared: dict[str, Any]) -> RogueView:
    shield = fighter.has_shield
    return RogueView(
        **shared,
        main_hand=fighter.main_hand,
        off_hand=fighter.off_hand,
        shield=shield,
        turn_taken=fighter.turn_taken,
        sidestep=fighter.sidestep,
        guarded=fighter.guarded if shield else (),
        quick_draw=fighter.quick_draw,
        infighting_with=fighter.infighting,
        aim_target=fighter.aim_target,
        aim_bonus=fighter.aim_bonus,
    )
