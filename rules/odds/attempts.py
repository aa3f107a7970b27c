"""A contest as attempts with their odds. Two fighters who strike at each other make two in one contest."""

from events.log.free_rolls import is_opposed_roll
from events.log.play import Contested
from projections.analytics import Attempt
from rules.engine.plug_in.game import ruleset_of
from rules.odds.contests import HITS, contest_odds


def attempts(ruleset: str, contest: Contested) -> tuple[Attempt, Attempt | None]:
    riposte = None if is_opposed_roll(contest) else ruleset_of(ruleset).riposte(contest)
    return _attempt(ruleset, contest), _attempt(ruleset, riposte) if riposte else None


def _attempt(ruleset: str, contest: Contested) -> Attempt:
    odds = contest_odds(ruleset, contest)
    if odds is None:
        return Attempt(outcome=contest.outcome, hit=contest.outcome in HITS)
    return Attempt(
        outcome=contest.outcome,
        hit=contest.outcome in HITS,
        p_hit=float(sum(odds[outcome] for outcome in HITS)),
        p_critical=float(odds["critical"]),
        p_fumble=float(odds["fumble"]),
    )
