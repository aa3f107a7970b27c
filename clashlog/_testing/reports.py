"""Checks that all that is told about a fight can be worked out: the audit, rounds, odds and statistics."""

import re
from collections.abc import Sequence
from functools import partial

from clashlog._testing.fight import Fight
from clashlog._testing.legal import as_text
from clashlog._testing.random_play import RandomTable
from events.log.play import Contested
from projections.analytics.figures import StatsCollector
from projections.analytics.tabulate import tabulate
from projections.audit.event_index import EventIndex
from projections.audit.rounds import rounds
from projections.game import rules_of
from projections.state.combat import AnyCombat, Seat
from projections.views.visibility import GAME_MASTER, Viewer, viewer_at
from rules.odds.attempts import attempts
from rules.odds.contests import contest_odds


def check_citations(table: RandomTable) -> None:
    """Each rule that the log, a prompt or a refusal cites is in the book."""
    log = b"\n".join(record.data for record in table.fight.records).decode()
    cited = {*re.findall(r'"rule":"([^"]*)"', log), *filter(None, table.cited)}
    unknown = cited - rules_of(table.game.name).keys()
    assert not unknown, f"The rules {sorted(unknown)} are cited, but the book lacks them. Add them to it."


def check_audit(fight: Fight) -> None:
    """Every round and contest can be told, to the game master and to a seat."""
    for viewer in _viewers(fight.combat):
        as_text(rounds(EventIndex(viewer.among(fight.events))))


def check_odds(fight: Fight) -> None:
    """If the game gives odds, those of each contest add up to 1, and give what happened a chance."""
    for contest in fight.all(Contested):
        odds = contest_odds(fight.combat.table.ruleset, contest)
        if odds is None:
            return
        assert sum(odds.values()) == 1, (
            f"The odds of contest {contest.seq} add up to {sum(odds.values())}, not 1. Mend `odds`."
        )
        assert odds[contest.outcome] > 0, (
            f"Contest {contest.seq} ended in a `{contest.outcome}`, to which `odds` gives no chance."
        )


def check_stats(fight: Fight) -> None:
    """The fight's figures and its rows for analysts can be worked out."""
    odds = partial(attempts, fight.combat.table.ruleset)
    for viewer in _viewers(fight.combat):
        collector = StatsCollector(fight.combat.table, viewer, odds)
        collector.count(fight.events)
        as_text(collector.stats(fight.combat.seq))
    tabulate(fight.events, fight.records[-1].hash, odds)


def _viewers(combat: AnyCombat) -> Sequence[Viewer]:
    return GAME_MASTER, viewer_at(combat, Seat("player", "Player", ("f0",), issued=0))
