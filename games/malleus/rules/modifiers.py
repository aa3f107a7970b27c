"""What is added to a skill before the die is rolled."""

from collections.abc import Iterable

from clashlog.game import Modifier, Spellings
from games.malleus.rules.declaring.ground import shot_distance
from games.malleus.rules.kit import SHIELD_ARM
from games.malleus.rules.moves import ACROBATIC_DODGE, ACROBATICS, Move
from games.malleus.state import BODY_CONTACT, HALF_HP, IN_COVER, MOUNTED, PRONE, MalleusFighter
from games.malleus.types import maneuvers as do
from games.malleus.types.sheet import Talent, Weapon

STEP = 5  # nearly every modifier in the book is one step up or down

# An effect on the broader purpose counts in these rolls too.
_BROADER = {"offhand_attack": "attack", "parry": "defence", "dodge": "defence", "desperate": "defence"}


def purposes(purpose: str, skill: str) -> tuple[str, ...]:
    """The names by which an effect can pick out a check."""
    return purpose, _BROADER.get(purpose, purpose), skill


def on_any_check(
    roller: MalleusFighter, skill: str, foe: MalleusFighter | None, talents: Iterable[Talent] = ()
) -> list[Modifier]:
    found = []
    for talent in talents:
        if talent.bonus and (talent.tied_to is None or talent.is_tied_to(skill)):
            found.append(Modifier("M27", talent.bonus))
    if foe and foe.id in roller.feints:
        found.append(Modifier("M26", STEP))
    if HALF_HP in roller.conditions:
        found.append(Modifier("M47", -STEP))
    return found


def on_move(
    roller: MalleusFighter, move: Move, foe: MalleusFighter, foes_weapon: Weapon, by: str | None = None
) -> list[Modifier]:
    """The modifiers of a move against a foe. `by` is who answers for the move's `situation`."""
    if move.weapon is None:
        return _on_dodge(move)
    found = []
    if move.parries:
        found.append(Modifier("M14", STEP))
    if do.AimedBlow in move.riders:
        found.append(Modifier("M31", -STEP))
    found += _on_weapon(roller, move.weapon, move.maneuver.situation, foe, by)
    if move.shoots:
        return found + _on_shot(roller, move, move.weapon, foe, by)
    return found + _on_melee(roller, move.weapon, move.maneuver.situation, foe, foes_weapon, by)


def _on_dodge(move: Move) -> list[Modifier]:
    found = [Modifier("M15", ACROBATIC_DODGE)] if move.skill == ACROBATICS else []
    if isinstance(move.maneuver, do.Dodge) and move.maneuver.difficulty:
        found.append(Modifier("M15", -STEP * move.maneuver.difficulty))
    return found


def _on_weapon(
    roller: MalleusFighter,
    weapon: Weapon,
    situation: do.MalleusSituation,
    foe: MalleusFighter,
    by: str | None,
) -> list[Modifier]:
    found = []
    if BODY_CONTACT in roller.conditions and not _wrestles(weapon) and "knife" not in weapon.traits:
        found.append(Modifier("M51", -STEP))
    if weapon.id == roller.kit.off_hand and not roller.sheet.ambidextrous:
        found.append(Modifier("M53", -STEP))
    seen_higher = _is_higher(foe, roller)
    if (seen_higher or situation.target_higher) and not _wrestles(weapon):
        found.append(Modifier("M54", -STEP, None if seen_higher else by))
    if situation.surprise:
        found.append(Modifier("M60", STEP, by))
    return found


def _wrestles(weapon: Weapon) -> bool:
    return Spellings.key(weapon.skill) == "wrestling"


def _is_higher(foe: MalleusFighter, roller: MalleusFighter) -> bool:
    his, own = foe.conditions, roller.conditions
    return (MOUNTED in his and MOUNTED not in own) or (PRONE in own and PRONE not in his)


def _on_melee(
    roller: MalleusFighter,
    weapon: Weapon,
    situation: do.MalleusSituation,
    foe: MalleusFighter,
    foes_weapon: Weapon,
    by: str | None,
) -> list[Modifier]:
    found = []
    shorter = weapon is not SHIELD_ARM and weapon.length < foes_weapon.length and not foes_weapon.ranged
    if shorter and foe.id not in roller.contacts:
        found.append(Modifier("M52", -STEP))
    if situation.charge and roller.has(MOUNTED) and "lance" in weapon.traits:
        found.append(Modifier("M58", STEP, by))
    if PRONE in foe.conditions:
        found.append(Modifier("M59", STEP))
    return found


def _on_shot(
    shooter: MalleusFighter, shot: Move, weapon: Weapon, foe: MalleusFighter, by: str | None
) -> list[Modifier]:
    found = []
    if shooter.aim == foe.id:
        found.append(Modifier("M34", STEP))
    if friends := shot.maneuver.situation.friends_in_way:
        found.append(Modifier("M55", -STEP * friends, by))
    if (shot_distance(shooter, foe, shot) or 0) * 2 > weapon.range:
        found.append(Modifier("M56", -STEP, by if shooter.distance_to(foe) is None else None))
    if foe.has(PRONE) or foe.has(IN_COVER):
        found.append(Modifier("M57", -STEP))
    return found
