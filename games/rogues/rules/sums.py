"""The game's arithmetic, on plain numbers. Play and the exact odds both use it."""

from math import ceil
from typing import Literal

from clashlog.game import Dice
from games.rogues.rules.tables import LAYER_BONUS, POINT_BLANK, RANGE_BANDS, SKILL_ROWS, Row
from games.rogues.state import CRITICAL_WOUND, LIGHT_WOUND, MELEE_DISTANCE, SERIOUS_WOUND
from games.rogues.types.sheet import Part

Severity = Literal["disabling", "destroying"]


def blow_lands(attack: int, defence: int) -> bool:
    """R04: a tie misses."""
    return attack > defence


def shot_lands(attack: int, difficulty: int) -> bool:
    """R08: a tie hits."""
    return attack >= difficulty


def farthest_shot(weapon_range: float) -> float:
    """R09."""
    return weapon_range * RANGE_BANDS[-1][0]


def difficulty(distance: float, weapon_range: float) -> int:
    """R08, for a shot that carries that far."""
    if distance <= MELEE_DISTANCE:
        return POINT_BLANK
    return next(needed for share, needed in RANGE_BANDS if distance <= weapon_range * share)


def layered(one: int, other: int) -> int:
    """R13."""
    lesser, greater = sorted((one, other))
    bonus = next((bonus for difference, bonus in LAYER_BONUS if greater - lesser <= difference), 0)
    return greater + min(bonus, lesser)


def full_damage(dice: Dice) -> int:
    """R16."""
    return sum(dice.sides) + dice.bonus


def row_by_test(total: int) -> Row:
    """R23."""
    return next((row for row in reversed(SKILL_ROWS) if total >= row.test), SKILL_ROWS[0])


def row_by_level(level: int) -> Row:
    """R23."""
    return next(row for row in reversed(SKILL_ROWS) if level >= row.level)


def hit_points(fitness: int) -> int:
    """R25."""
    return fitness * 4 + 4


def wounds_from(damage: int, armour: int, part: Part) -> int:
    """R25."""
    return max(0, damage - armour) * (2 if part == "head" else 1)


def wound_level(wounds: int, max_hp: int) -> str | None:
    """R26."""
    for quarters, level in ((3, CRITICAL_WOUND), (2, SERIOUS_WOUND), (1, LIGHT_WOUND)):
        if wounds * 4 > max_hp * quarters:
            return level
    return None


def wounded_dexterity(dexterity: int, level: str | None) -> int:
    """R26."""
    if level == CRITICAL_WOUND:
        return ceil(dexterity / 3)
    if level == SERIOUS_WOUND:
        return ceil(dexterity / 2)
    return dexterity - 1 if level == LIGHT_WOUND else dexterity


def wounded_cool(cool: int, level: str | None) -> int:
    """R26 and R27: the most that he may roll and stay conscious."""
    if level == CRITICAL_WOUND:
        return ceil(cool / 3)
    return cool - 1 if level == SERIOUS_WOUND else cool


def severity(hit: int, fitness: int) -> Severity | None:
    """R28: what one hit does to a limb or the head."""
    if hit > fitness + 8:
        return "destroying"
    return "disabling" if hit > fitness + 4 else None


def is_fatal(wounds: int, max_hp: int) -> bool:
    """R29."""
    return wounds > max_hp
