"""A contest as attempts with their odds. Two fighters who strike at each other make two in one contest."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from events.log.play import Contested
from projections.analytics import Attempt
from rules.odds.contests import HITS, contest_odds


def attempts(ruleset: str, contest: Contested) -> tuple[Attempt, Attempt | None]:
    riposte = _riposte_in(ruleset)(contest)
    return _attempt(ruleset, contest), _attempt(ruleset, riposte) if riposte else None


@cache
def _riposte_in(game: str) -> Callable[[Contested], Contested | None]:
    """A game in which the defender can hit has a module that turns such a contest round."""
    module = f"games.{game}.riposte"
    return import_module(module).riposte if find_spec(module) else lambda _: None


def _attempt(ruleset: str, contest: Contested) -> Attempt:
    odds = contest_odds(ruleset, contest)
    return Attempt(
        outcome=contest.outcome,
        hit=contest.outcome in HITS,
        p_hit=float(sum(odds[outcome] for outcome in HITS)),
        p_critical=float(odds["critical"]),
        p_fumble=float(odds["fumble"]),
    )
