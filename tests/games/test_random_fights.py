"""The built-in games pass `clashlog.testing`, and random fights play the whole of their books.

For a long run: CLASHLOG_TEST_FIGHTS=500 pytest tests/games/test_random_fights.py
"""

import os
import re
from pathlib import Path

import pytest

from clashlog.testing import GameChecks
from events.log.games import codec_of
from events.log.play import Revealed
from events.log.values import tag_of
from projections.book import EFFECT, FREE_ROLL
from projections.game import projection_of, rules_of
from rules.engine.plug_in.game import ruleset_of
from tests.support.games import GAMES
from tests.support.random_play import RandomTable

SEEDS = range(int(os.environ.get("CLASHLOG_TEST_FIGHTS", "11")))
MAX_FIGHTS_TO_REACH_ALL = 220

# Some rules leave no id in the log. Each is known by a pattern that it leaves in the log's JSON.
TRACES = {
    "malleus": {
        "M01": r'"grade":"fumble"',
        "M03": r'"critical_value":"twenty"',
        "M04": r'"rounding":"down"',
        "M05": r'"round":2,',
        "M06": r'"general":[2-9]',
        "M07": r'"gained":\["half_hp"(?s:.*)"type":"round_began"',
        "M08": r'"bonus":\{"',
        "M09": r'"off_hand":"(\w+)"(?s:.*?)"bonus":\{[^}]*"\1"',
        "M12": r'"type":"hurt"(?s:.*?)"purpose":"knockdown"',
        "M36": r'"purpose":"(parry|dodge)"',
        "M39": r'"type":"blow_lost"',
    },
    "rogues": {"R02": r'"type":"initiative_set"', "R24": r'"purpose":"location"'},
}


class TestMalleus(GameChecks):
    game = ruleset_of("malleus")
    seeds = SEEDS


class TestRogues(GameChecks):
    game = ruleset_of("rogues")
    seeds = SEEDS


def reached_in(table, wanted):
    """The maneuver types that were played, and the rules that were seen at work."""
    log = b"\n".join(record.data for record in table.fight.records).decode()
    traces = TRACES.get(table.game.name, {})
    return {
        *(tag_of(maneuver) for event in table.fight.all(Revealed) for maneuver in event.maneuvers),
        *re.findall(r'"rule":"(\w+)"', log),
        *(rule for rule in wanted if rule in traces and re.search(traces[rule], log)),
        *table.cited,
    }


@pytest.mark.parametrize("game", GAMES)
def test_random_fights_reach_every_maneuver_and_rule(game):
    unreached = {*map(tag_of, codec_of(game).maneuvers), *rules_of(game)} - {EFFECT.id, FREE_ROLL.id}
    for seed in range(MAX_FIGHTS_TO_REACH_ALL):
        table = RandomTable(game, seed, fighters=2 + seed % 11, dice="table" if seed % 5 == 0 else "server")
        table.play_with_meddling(60, chance=0.3 if seed % 3 == 0 else 0)
        if not (unreached := unreached - reached_in(table, unreached)):
            break
    assert unreached == set()


@pytest.mark.parametrize("game", GAMES)
def test_each_rule_has_a_test_named_after_it(game):
    sources = [path.read_text("utf-8") for path in (Path(__file__).parent / game).glob("test_*.py")]
    names = [name for source in sources for name in re.findall(r"^def (test_\w+)", source, re.MULTILINE)]
    words = {word.upper() for name in names for word in name.split("_")}
    assert {rule.id for rule in projection_of(game).book.rules} - words == set()
