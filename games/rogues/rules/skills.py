"""Blind fighting and two weapons: which row of their tables a fighter is on (R21-R23)."""

from games.rogues.rules.sums import row_by_level, row_by_test
from games.rogues.rules.tables import CANNOT_FIGHT, CLEAR, ONE_WEAPON, Hands, Row, Sight
from games.rogues.state import Rogue
from games.rogues.types.sheet import RoguesOptions, TableSkill


def in_play(rogue: Rogue, skill: TableSkill, options: RoguesOptions) -> bool:
    if skill == "two_weapons":
        return rogue.two_weapons
    return rogue.sheet.blind or options.light != "normal"


def needs_test(rogue: Rogue, skill: TableSkill, options: RoguesOptions) -> bool:
    return (
        in_play(rogue, skill, options)
        and options.skill_tables == "test"
        and rogue.sheet.level(skill) > 0
        and skill not in rogue.tests
    )


def _row(rogue: Rogue, skill: TableSkill, options: RoguesOptions) -> Row:
    level = rogue.sheet.level(skill)
    if options.skill_tables == "level" or level == 0:
        return row_by_level(level)
    return row_by_test(rogue.tests[skill])


def sight(rogue: Rogue, options: RoguesOptions) -> Sight:
    """A fighter's modifiers for how well he sees (R21). Any test that he needs has been made."""
    if not in_play(rogue, "blind_fighting", options):
        return CLEAR
    row = _row(rogue, "blind_fighting", options)
    if rogue.sheet.blind:
        return row.blind
    return row.dark if options.light == "dark" else row.dim


def hands(rogue: Rogue, options: RoguesOptions) -> Hands:
    """A fighter's modifiers for two weapons (R22). Any test that he needs has been made."""
    return _row(rogue, "two_weapons", options).two_weapons if rogue.two_weapons else ONE_WEAPON


def cannot_fight(rogue: Rogue, options: RoguesOptions) -> bool:
    """Whether he is known to see too little to fight. One who has yet to make his test may still try."""
    if not in_play(rogue, "blind_fighting", options):
        return False
    return not needs_test(rogue, "blind_fighting", options) and sight(rogue, options) == CANNOT_FIGHT


def sees_clearly(rogue: Rogue, options: RoguesOptions) -> bool:
    """Whether a fighter sees well enough to aim (R10)."""
    return not rogue.sheet.blind and options.light != "dark"
