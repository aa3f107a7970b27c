"""A RogueS fighter's state, and how the game's events change it."""

from games.rogues.types import events as p
from games.rogues.types.sheet import Part, RoguesOptions, RoguesSheet, TableSkill, Weapon
from projections.game import Appliers
from projections.state.combat import Fighter, Play

INFIGHTING = "infighting"
LIGHT_WOUND, SERIOUS_WOUND, CRITICAL_WOUND = WOUND_LEVELS = ("light_wound", "serious_wound", "critical_wound")
LIMBS: tuple[Part, ...] = ("right_arm", "left_arm", "right_leg", "left_leg")


def disabled(limb: Part) -> str:
    return f"disabled:{limb}"


def lost(limb: Part) -> str:
    return f"lost:{limb}"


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
    initiative: tuple[int, int] | None = None  # the total, and the Dexterity that breaks a tie
    turn_taken: bool = False
    assailed: int = 0

    @property
    def main_weapon(self) -> Weapon | None:
        return self.sheet.weapon(self.main_hand)

    @property
    def off_weapon(self) -> Weapon | None:
        return self.sheet.weapon(self.off_hand)

    @property
    def held(self) -> list[Weapon]:
        return [weapon for weapon in (self.main_weapon, self.off_weapon) if weapon]

    @property
    def two_weapons(self) -> bool:
        return self.main_hand is not None and self.off_hand is not None

    @property
    def has_shield(self) -> bool:
        return self.sheet.shield is not None and self.can_use("left_arm")

    @property
    def lame(self) -> bool:
        return not (self.can_use("right_leg") and self.can_use("left_leg"))

    @property
    def stance_actions(self) -> int:
        return self.sidestep + bool(self.guarded)

    @property
    def wound_level(self) -> str | None:
        return next((level for level in reversed(WOUND_LEVELS) if level in self.conditions), None)

    def can_use(self, limb: Part) -> bool:
        conditions = self.conditions
        return not conditions or (disabled(limb) not in conditions and lost(limb) not in conditions)


RoguesPlay = Play[Rogue, RoguesOptions]

on = Appliers[Rogue]()


@on(p.RoundEntered)
def _(rogue: Rogue, event: p.RoundEntered) -> None:
    rogue.takes_part = event.takes_part
    rogue.sidestep, rogue.guarded, rogue.quick_draw = False, (), False
    rogue.initiative, rogue.turn_taken, rogue.assailed = None, False, 0


@on(p.StanceTaken)
def _(rogue: Rogue, event: p.StanceTaken) -> None:
    rogue.sidestep, rogue.guarded, rogue.quick_draw = event.sidestep, event.guarded, event.quick_draw


@on(p.InitiativeSet)
def _(rogue: Rogue, event: p.InitiativeSet) -> None:
    rogue.initiative = (event.total, event.dexterity)


@on(p.TurnTaken)
def _(rogue: Rogue, event: p.TurnTaken) -> None:
    rogue.turn_taken = True


@on(p.HandsSet)
def _(rogue: Rogue, event: p.HandsSet) -> None:
    rogue.main_hand, rogue.off_hand = event.main_hand, event.off_hand


@on(p.AimSet)
def _(rogue: Rogue, event: p.AimSet) -> None:
    rogue.aim_target, rogue.aim_bonus = event.target, event.bonus


@on(p.InfightingSet)
def _(rogue: Rogue, event: p.InfightingSet) -> None:
    rogue.infighting = event.foes


@on(p.Assailed)
def _(rogue: Rogue, event: p.Assailed) -> None:
    rogue.assailed = event.times


@on(p.SkillTested)
def _(rogue: Rogue, event: p.SkillTested) -> None:
    rogue.tests = {**rogue.tests, event.skill: event.total}
