"""Exact odds of a contest that has been fought. `forecast` has those of one that has not."""

from fractions import Fraction
from typing import get_args

from events.play import Contested, Outcome
from rules.oddsmaker import oddsmaker_of

OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
HITS: tuple[Outcome, ...] = ("critical", "win", "partial_win")

_NEVER = Fraction()


def contest_odds(ruleset: str, contest: Contested) -> dict[str, Fraction]:
    """The chance that each outcome had, from the attacker's side. They exclude each other and add up to 1."""
    chances = oddsmaker_of(ruleset).outcomes(contest)
    return {outcome: chances.get(outcome, _NEVER) for outcome in OUTCOMES}
