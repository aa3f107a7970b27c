"""The harm to expect of one d20 against another, as a share of what would put its victim out."""

from functools import lru_cache
from typing import NamedTuple

from clashlog.game import Dice
from games.malleus import odds
from games.malleus.rules import checks, damage, modifiers
from games.malleus.state import PRONE, MalleusFighter
from games.malleus.types.options import MalleusOptions

_FLOORED = 0.25  # the share of what he has left that a fighter loses by falling prone (M46)
_HALVED = 0.3  # the same, by passing half his HP (M47)


class Roll(NamedTuple):
    """A fighter's d20 against one foe: its height, the `dice` if it can wound, and its part in armour."""

    effective: int
    dice: Dice | None
    share: damage.Share

    def continued(self, rolls: int) -> "Roll | None":
        """The roll as that desperate defence since it was declared, unless it could only fumble (M37)."""
        effective = self.effective - modifiers.STEP * rolls
        return Roll(effective, None, self.share) if effective > 0 else None


class Body(NamedTuple):
    """What a blow meets. `left` is the damage that would put him out, and `half` that for `half_hp`."""

    armour: int
    left: int
    half: int | None
    stability: int | None
    agility: int

    @classmethod
    def of(cls, fighter: MalleusFighter, options: MalleusOptions) -> "Body":
        sheet, taken = fighter.sheet, fighter.wounds + fighter.bruises
        half = fighter.max_hp // 2 + 1 - taken
        return cls(
            armour=-checks.total(options.house_ruled(damage.protection(sheet.armour))),
            left=max(1, -(-fighter.max_hp * 3 // 4) - taken) + fighter.temp_hp,  # M48
            half=half + fighter.temp_hp if half > 0 else None,
            stability=None if fighter.has(PRONE) else sheet.stability,
            agility=sheet.agility,
        )


@lru_cache(maxsize=65536)
def expected(attack: Roll, defence: Roll | None, victim: Body, options: MalleusOptions) -> float:
    """The harm that an attack can expect to do. `defence` is None if nothing resists it."""
    if attack.dice is None:
        return 0
    opposing = defence.effective if defence else None
    share: damage.Share = defence.share if defence else "none"
    harder = Dice(attack.dice.sides + (6,) * damage.CRITICAL, attack.dice.bonus)
    return sum(
        chance
        * _of_hit(harder if hard else attack.dice, damage.parry_bonus(parry, share, options.rounding), victim)
        for (hard, parry), chance in odds.hits(attack.effective, opposing, options.critical_value).items()
    )


@lru_cache(maxsize=65536)
def _of_hit(dice: Dice, parry: int, victim: Body) -> float:
    ways, spared = dice.rough_ways(), 0.0
    for rolled, count in ways.items():
        taken = damage.taken(rolled, victim.armour + parry)
        if taken < victim.left:
            rest = 1 - taken / victim.left
            if victim.half and taken >= victim.half:
                rest *= 1 - _HALVED
            spared += count * rest * (1 - _FLOORED * _chance_to_fall(rolled, victim))
    return 1 - spared / sum(ways.values())


def _chance_to_fall(rolled: int, victim: Body) -> float:
    if victim.stability is None:
        return 0
    failing = max(0, 1 - victim.agility / checks.D20[0])
    return {"stands": 0, "checks": failing, "falls": 1}[
        damage.knockdown(rolled, victim.stability, victim.agility)
    ]
