"""A maneuver that rolls, with its weapon and skill settled."""

from clashlog.game import AgainstRule
from games.malleus.rules.kit import FISTS, SHIELD_ARM, at_hand, find, holds, is_empty, main_weapon
from games.malleus.state import MalleusFighter
from games.malleus.types import maneuvers as do
from games.malleus.types.events import Kit
from games.malleus.types.sheet import DODGE_SKILLS, SHIELD, MalleusSheet, Weapon

ACROBATICS = "acrobatics"
ACROBATIC_DODGE = 5  # M15


class Move:
    """A maneuver with its weapon and skill. A dodge has no weapon; `riders` are this roll's extras."""

    def __init__(self, maneuver: do.Opposed, target: str | None, weapon: Weapon | None, skill: str) -> None:
        self.maneuver, self.target, self.weapon, self.skill = maneuver, target, weapon, skill
        self.riders: tuple[type[do.Rider], ...] = ()
        self.purpose = maneuver.purpose
        self.parries = self.purpose == "parry"
        self.strikes = self.purpose in ("attack", "offhand_attack")
        self.takes_cover = weapon is None and isinstance(maneuver, do.Dodge) and maneuver.cover
        self.shoots = maneuver.shoots
        self.pool = weapon.id if weapon else skill  # M08: the bonus actions that can pay for it


def dodge_skill(sheet: MalleusSheet, dodge: do.Dodge) -> str:
    """The skill of a dodge: the one that it names, or else the fighter's best (M15)."""
    if dodge.skill or dodge.difficulty:
        return dodge.skill or ACROBATICS
    return max(DODGE_SKILLS, key=lambda skill: sheet.level(skill) + ACROBATIC_DODGE * (skill == ACROBATICS))


def declared(fighter: MalleusFighter, kit: Kit, maneuver: do.Opposed) -> Move:
    """The move that a maneuver makes. `kit` is as the declaration's draws and grips leave it."""
    if isinstance(maneuver, do.Dodge):
        skill = dodge_skill(fighter.sheet, maneuver)
        if maneuver.skill not in (None, *DODGE_SKILLS):
            raise AgainstRule("M15", f"A dodge is made with one of: {', '.join(DODGE_SKILLS)}.", "skill")
        if maneuver.difficulty and skill != ACROBATICS:
            raise AgainstRule("M15", "Only an acrobatic dodge can take a `difficulty`.", "difficulty")
        return Move(maneuver, maneuver.target, None, skill)
    id, rule = maneuver.weapon, maneuver.rule
    if isinstance(maneuver, do.OffHandAttack):
        if kit.off_hand is None or id not in (None, kit.off_hand):
            raise AgainstRule(rule, "An off-hand attack needs a weapon in the off hand.", "weapon")
        id = kit.off_hand
    weapon = at_hand(fighter, kit, id, rule)
    move = Move(maneuver, maneuver.target, weapon, weapon.skill)
    kind = "thrown" if isinstance(maneuver, do.Throw) else "missile" if move.shoots else "melee"
    if weapon.kind != kind:
        raise AgainstRule(rule, f"That takes a {kind} weapon, and `{weapon.id}` is not one.", "weapon")
    if weapon is SHIELD_ARM and move.strikes:
        raise AgainstRule(rule, "A shield can only parry.", "weapon")
    if move.shoots and is_empty(kit, weapon):
        raise AgainstRule(rule, f"`{weapon.id}` is not loaded; `reload` it first.", "weapon")
    return move


def continued(fighter: MalleusFighter, guard: do.Guard) -> Move:
    """The move of a desperate defence (M37). If its weapon is lost, it uses the main hand's."""
    if isinstance(guard, do.Dodge):
        return Move(guard, None, None, dodge_skill(fighter.sheet, guard))
    kit = fighter.kit
    id = kit.off_hand if guard.purpose == "offhand_attack" else guard.weapon
    if id == SHIELD and kit.shield:
        weapon = SHIELD_ARM
    elif id == FISTS.id:
        weapon = FISTS
    else:
        weapon = (find(fighter.sheet, kit, id) if id and holds(kit, id) else None) or main_weapon(fighter)
    if weapon.ranged:
        weapon = FISTS
    return Move(guard, None, weapon, weapon.skill)
