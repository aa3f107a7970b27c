"""The game's arithmetic, on plain numbers. Play and the exact odds both use it."""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil
from operator import attrgetter
from typing import Literal

from clashlog.game import Dice, Modifier
from games.rogues.rules.tables import LAYER_BONUS, POINT_BLANK, RANGE_BANDS, SKILL_ROWS, Row
from games.rogues.state import CRITICAL_WOUND, LIGHT_WOUND, MELEE_DISTANCE, SERIOUS_WOUND
from games.rogues.types.sheet import Part

Severity = Literal["disabling", "destroying"]

_VALUE = attrgetter("value")


def total(terms: Iterable[Modifier]) -> int:
    """The sum of these modifiers."""
    return sum(map(_VALUE, terms))


def blow_lands(attack: int, defence: int) -> bool:
    """Whether a melee attack beats the defence. A tie misses (R04)."""
    return attack > defence


def shot_lands(attack: int, difficulty: int) -> bool:
    """Whether a shot reaches its difficulty. A tie hits (R08)."""
    return attack >= difficulty


def farthest_shot(weapon_range: float) -> float:
    """The metres that a weapon with this range can carry (R09)."""
    return weapon_range * RANGE_BANDS[-1][0]


def difficulty(distance: float, weapon_range: float) -> int:
    """The difficulty of a shot at a distance that the weapon can carry (R08)."""
    if distance <= MELEE_DISTANCE:
        return POINT_BLANK
    return next(needed for share, needed in RANGE_BANDS if distance <= weapon_range * share)


def layered(one: int, other: int) -> int:
    """The armour of two layers together (R13)."""
    lesser, greater = sorted((one, other))
    bonus = next((bonus for difference, bonus in LAYER_BONUS if greater - lesser <= difference), 0)
    return greater + min(bonus, lesser)


def full_damage(dice: Dice) -> int:
    """The most that these dice can show (R16)."""
    return sum(dice.sides) + dice.bonus


@lru_cache(maxsize=256)
def row_by_test(total: int) -> Row:
    """The row of the skill tables that a test with this total reaches (R23)."""
    return next((row for row in reversed(SKILL_ROWS) if total >= row.test), SKILL_ROWS[0])


@lru_cache(maxsize=256)
def row_by_level(level: int) -> Row:
    """The row of the skill tables that this level reaches (R23)."""
    return next(row for row in reversed(SKILL_ROWS) if level >= row.level)


def hit_points(fitness: int) -> int:
    """The HP of a fighter with this Fitness (R25)."""
    return fitness * 4 + 4


def wounds_from(damage: int, armour: int, part: Part) -> int:
    """The wounds from a hit on a body part: what gets past armour, doubled for the head (R25)."""
    return max(0, damage - armour) * (2 if part == "head" else 1)


def wound_level(wounds: int, max_hp: int) -> str | None:
    """The condition for a light, serious or critical wound, or None below those (R26)."""
    for quarters, level in ((3, CRITICAL_WOUND), (2, SERIOUS_WOUND), (1, LIGHT_WOUND)):
        if wounds * 4 > max_hp * quarters:
            return level
    return None


def wounded_dexterity(dexterity: int, level: str | None) -> int:
    """What is left of Dexterity at a wound level (R26)."""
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
    """Whether these wounds kill (R29)."""
    return wounds > max_hp
