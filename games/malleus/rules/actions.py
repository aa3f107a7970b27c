"""How many actions a fighter has in a round, and which of them pay for what."""

from collections.abc import Iterable
from functools import lru_cache

from clashlog.game import AgainstRule
from games.malleus.rules.checks import divide
from games.malleus.rules.kit import carried
from games.malleus.state import HALF_HP, PRONE, SERIOUSLY_WOUNDED, Cost, MalleusFighter
from games.malleus.types.events import ActionsSet, Kit
from games.malleus.types.options import Rounding
from games.malleus.types.sheet import DODGE_SKILLS, GENERAL, MalleusSheet

MAX_POOLS = 3  # M08
TWO_WEAPONS_FROM = 10  # M09


def general_actions(fighter: MalleusFighter, rounding: Rounding) -> int:
    """The number of general actions that a fighter has in a round (M06, M07)."""
    hindrances = sum(map(fighter.has, (PRONE, SERIOUSLY_WOUNDED, HALF_HP)))
    return max(1, divide(fighter.sheet.agility + fighter.sheet.wits, 6, rounding) - hindrances)


def skill_bonus(level: int) -> int:
    """The bonus actions that a skill gives: one at 16, and one more for each further 4 (M08)."""
    return max(0, (level - 12) // 4)


def bonus_actions(fighter: MalleusFighter) -> dict[str, int]:
    """A fighter's bonus actions for a round, by weapon id or dodge skill (M08, M09)."""
    return _bonus_actions(fighter.sheet, fighter.kit).copy()


@lru_cache(maxsize=1024)
def _bonus_actions(sheet: MalleusSheet, kit: Kit) -> dict[str, int]:
    pools = {
        weapon.id: skill_bonus(sheet.level(weapon.skill)) + weapon.actions
        for weapon in carried(sheet, kit)
        if weapon.id != kit.off_hand
    }
    if kit.main_hand and kit.off_hand and sheet.level("two_weapons") >= TWO_WEAPONS_FROM:
        pools[kit.off_hand] = 1 + skill_bonus(sheet.level("two_weapons"))
    for skill in DODGE_SKILLS:
        pools[skill] = skill_bonus(sheet.level(skill))
    return {pool: actions for pool, actions in pools.items() if actions > 0}


def has_actions(fighter: MalleusFighter) -> bool:
    if fighter.general:
        return True
    return any(left and _may_draw_on(pool, fighter.drawn_on) for pool, left in fighter.bonus.items())


def _may_draw_on(pool: str, drawn_on: tuple[str, ...]) -> bool:
    return pool in drawn_on or len(drawn_on) < MAX_POOLS


def price(fighter: MalleusFighter, actions: Iterable[str]) -> Cost:
    """What these actions cost, by pool (M10).

    Each action names the bonus pool that may pay for it, which goes before the general one.
    """
    cost: Cost = {}
    drawn_on = fighter.drawn_on
    for pool in actions:
        if cost.get(pool, 0) >= fighter.bonus.get(pool, 0) or not _may_draw_on(pool, drawn_on):
            pool = GENERAL
        elif pool not in drawn_on:
            drawn_on += (pool,)
        cost[pool] = cost.get(pool, 0) + 1
    if not cost:
        raise AgainstRule("M10", "A fighter with actions left spends at least one each phase.", "maneuvers")
    if cost.get(GENERAL, 0) > fighter.general:
        hint = "" if fighter.general else " Use a bonus action's weapon or skill, or `pass`."
        detail = f"That costs {cost[GENERAL]} in general actions, and {fighter.name} has {fighter.general}."
        raise AgainstRule("M10", detail + hint, "maneuvers")
    return cost


def after_paying(fighter: MalleusFighter, cost: Cost) -> ActionsSet:
    general = fighter.general - cost.get(GENERAL, 0)
    if not fighter.bonus:
        return ActionsSet(combatant=fighter.id, general=general, drawn_on=fighter.drawn_on)
    newly_drawn_on = [pool for pool in cost if pool != GENERAL and pool not in fighter.drawn_on]
    return ActionsSet(
        combatant=fighter.id,
        general=general,
        bonus={pool: left - cost.get(pool, 0) for pool, left in fighter.bonus.items()},
        drawn_on=(*fighter.drawn_on, *newly_drawn_on),
    )
