"""A contest's result in a few words, which are true of both sides."""

from collections.abc import Sequence

from events.log.free_rolls import is_opposed_roll
from events.log.play import Contested, Hurt, Outcome
from projections.game import Names

_HITS: dict[Outcome, str] = {"critical": "hits critically", "win": "hits", "partial_win": "hits"}
_OTHERWISE: dict[Outcome, str] = {
    "critical": "succeeds critically",
    "win": "succeeds",
    "partial_win": "partly succeeds",
    "miss": "misses",
    "fumble": "fumbles",
}


def headline(contest: Contested, blows: Sequence[Hurt], name: Names) -> str:
    """Such as "Björn hits". The contest's `outcome` is the attacker's, though the defender may strike too."""
    attacker, defender, outcome = name(contest.attacker), name(contest.defender), contest.outcome
    if is_opposed_roll(contest):
        return f"{name(contest.winner)} wins" if contest.winner else "A tie"
    strikers = {blow.by for blow in blows if blow.by != blow.combatant}
    hits = outcome in _HITS and contest.attacker in strikers
    if contest.defender in strikers:
        return "Both hit" if hits else f"{defender} hits" + f", {attacker} fumbles" * (outcome == "fumble")
    if outcome == "tie":
        return "A tie"
    if (
        outcome == "miss"
        and not contest.winner
        and [mark.purpose for mark in contest.marks] == ["attack"] * 2
    ):
        return "Neither hits"
    return f"{attacker} {(_HITS if hits else _OTHERWISE)[outcome]}"
