"""Exact odds of a contest that has been fought. `forecast` has those of one that has not."""

from collections.abc import Mapping
from fractions import Fraction
from typing import get_args

from msgspec import structs

from events.log.base import Event
from events.log.free_rolls import is_opposed_roll
from events.log.play import Contested, Outcome
from projections.audit.contests import Contest
from rules.engine.plug_in.game import ruleset_of
from rules.odds.free_rolls import opposed_odds

OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
HITS: tuple[Outcome, ...] = ("critical", "win", "partial_win")

_NEVER = Fraction()


def contest_odds(ruleset: str, contest: Contested) -> dict[str, Fraction] | None:
    """The chance that each outcome had, from the attacker's side. They add up to 1.

    None if the game gives no odds, or none for this contest.
    """
    odds = opposed_odds if is_opposed_roll(contest) else ruleset_of(ruleset).odds
    chances = odds(contest) if odds else None
    if chances is None:
        return None
    return {outcome: chances.get(outcome, _NEVER) for outcome in OUTCOMES}


def with_odds(ruleset: str, contest: Contest, by_seq: Mapping[int, Event]) -> Contest:
    """An audited contest with its odds. They follow from its marks, which whoever sees it can see."""
    event = by_seq[contest.seq]
    assert isinstance(event, Contested)
    odds = contest_odds(ruleset, event)
    return (
        structs.replace(contest, odds={it: str(chance) for it, chance in odds.items()}) if odds else contest
    )
