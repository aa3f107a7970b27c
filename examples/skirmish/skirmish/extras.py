"""Skirmish's own words and odds. The game would play without them."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction

from clashlog.game import Contested, Dice, OddsModel, Outcome
from skirmish.rules import STRIKE_DICE
from skirmish.types import Guard, PoiseSet, Strike


def describe(maneuver: Strike | Guard, name: Callable[[str], str]) -> str:
    return f"strikes at {name(maneuver.target)}" if isinstance(maneuver, Strike) else "guards"


def tell(event: PoiseSet, name: Callable[[str], str]) -> str | None:
    return f"{name(event.combatant)} is poised (S3)." if event.poised else None


def odds(contest: Contested) -> dict[Outcome, Fraction]:
    attack, defence = contest.marks
    ways: Counter[Outcome] = Counter()
    for total, count in Dice(STRIKE_DICE, attack.effective).ways().items():
        ways["win" if total >= defence.effective else "miss"] += count
    return OddsModel.shares(ways)
