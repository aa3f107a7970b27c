"""The arithmetic from a hit to a wound. It is pure, so that odds can be worked out from it."""

from functools import lru_cache
from typing import Literal

from clashlog.game import Dice, Modifier, Spellings
from games.malleus.rules.checks import divide
from games.malleus.state import DEAD, HALF_HP, UNCONSCIOUS
from games.malleus.types.options import Rounding
from games.malleus.types.sheet import BARE_HANDS, MalleusSheet, Weapon

# Dice more or fewer
EXTRA_ATTACK = -1  # M24
POWER_BLOW = 1  # M30
AIMED_BLOW = 3  # M31
CRITICAL = 3  # M40

FALL_FROM_HORSE = (6,)  # M46

Share = Literal["none", "half", "whole"]
Knockdown = Literal["stands", "checks", "falls"]


def damage_dice(sheet: MalleusSheet, weapon: Weapon, more: int = 0) -> Dice:
    """The dice of a blow's damage (M45).

    A die more is a d6, and a die fewer the smallest. Only a fixed amount has under one die.
    """
    return _dice(sheet.damage_dice, weapon.damage, more + weapon.damage_dice)


@lru_cache(maxsize=256)
def _dice(d6s: int, notation: str | None, more: int) -> Dice:
    own = Dice.parse(notation) if notation else Dice((6,) * d6s)
    sides = own.sides + (6,) * more if more >= 0 else own.sides[:more]
    least = own.sides[:1] if notation else (6,)
    return Dice(sides or least, own.bonus)


def parry_share(
    sheet: MalleusSheet, weapon: Weapon, *, shield: bool, idle_off_hand: Weapon | None = None
) -> tuple[Share, str]:
    """How much of a successful roll with this weapon is added to armour, and by which rule."""
    if shield:
        return "whole", "M42"
    if sheet.modern_style and (weapon.parry != "none" or weapon.id == BARE_HANDS):
        return "whole", "M43"
    if weapon.parry == "none":
        return "none", "M42"
    if Spellings.key(weapon.skill) == "fencing" and idle_off_hand and "light" in idle_off_hand.traits:
        return "whole", "M43"
    return "half", "M42"


def parry_bonus(value: int, share: Share, rounding: Rounding = "nearest") -> int:
    if share == "half":
        return divide(value, 2, rounding)
    return value if share == "whole" else 0


def protection(armour: int, parry: Modifier | None = None) -> tuple[Modifier, ...]:
    """The terms that M45 takes from a damage roll."""
    worn = (Modifier("M45", -armour),) if armour else ()
    return (*worn, parry) if parry and parry.value else worn


def taken(rolled: int, protected: int) -> int:
    """The damage that gets past protection (M45)."""
    return max(0, rolled - protected)


def bruises_of(pulled_blow: int) -> int:
    """The part of a pulled blow that is bruises: half, and the odd point (M33)."""
    return pulled_blow - pulled_blow // 2


def knockdown(rolled: int, stability: int, balance: int) -> Knockdown:
    """Whether a blow's victim stands, falls or must check (M46). `balance` is agility, or riding."""
    if rolled <= stability:
        return "stands"
    return "falls" if rolled > stability + balance else "checks"


def is_serious(sheet: MalleusSheet, amount: int) -> bool:
    """Whether this much damage from one blow is a serious wound (M49)."""
    return amount >= (sheet.serious_wound or (sheet.hp + 1) // 2)


def wound_conditions(hp: int, wounds: int, bruises: int = 0) -> tuple[str, ...]:
    """The conditions that these wounds and bruises bring (M47, M48)."""
    harm = wounds + bruises
    if wounds >= hp:
        return HALF_HP, DEAD
    if harm * 4 >= hp * 3:
        return HALF_HP, UNCONSCIOUS
    return (HALF_HP,) if harm * 2 > hp else ()
