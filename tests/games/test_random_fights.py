"""Random fights in every game: nothing breaks, prompts tell the truth, and the whole book gets played.

For a long run: CLASHLOG_TEST_FIGHTS=2000 pytest tests/games/test_random_fights.py
"""

import os
import re
from pathlib import Path

import pytest
from msgspec import structs

from events.log.games import vocabulary_of
from events.log.play import Revealed
from events.log.values import tag_of, target_of
from projections.game import projection_of, rules_of
from projections.state.fold import fold
from tests.support.games import GAMES
from tests.support.random_play import RandomTable, example_against

FIGHTS = int(os.environ.get("CLASHLOG_TEST_FIGHTS", "22"))
MORE_FOR_RARE_RULES = 200
PHASES = 60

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


def accept_all_that_is_listed(table):
    """Each example, with each listed target and weapon in turn."""
    play = table.fight.play
    for id in play.undeclared:
        prompt = table.prompt(id)
        if prompt.may_be_empty:
            table.game.check(play, play.fighters[id], ())
        listed = {entry.type: entry for entry in prompt.legal}
        for entry in prompt.legal:
            for maneuvers in variants_of(entry, listed):
                table.game.check(play, play.fighters[id], maneuvers)


def variants_of(entry, listed):
    assert entry.type in map(tag_of, entry.example)
    yield entry.example
    for weapon in entry.weapons if entry.alone else ():
        yield [structs.replace(m, weapon=weapon) if tag_of(m) == entry.type else m for m in entry.example]
    for target in entry.targets:
        # A companion may have a shorter reach than the maneuver that it carries.
        if all(target in listed[tag_of(m)].targets for m in entry.example if target_of(m)):
            yield example_against(entry, target)


def play_out(game, seed):
    table = RandomTable(game, seed, fighters=2 + seed % 11, dice="table" if seed % 5 == 0 else "server")
    for _ in range(PHASES):
        if seed % 3 == 0 and table.random.random() < 0.3:
            table.meddle()
        if table.fight.play.status != "running" or not any(
            f.active for f in table.fight.play.fighters.values()
        ):
            break
        accept_all_that_is_listed(table)
        table.play_phase()
    return table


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
def test_random_fights_run_smoothly_and_reach_every_maneuver_and_rule(game):
    unreached = {*map(tag_of, vocabulary_of(game).maneuvers), *rules_of(game)}
    for seed in range(FIGHTS + MORE_FOR_RARE_RULES):
        if seed >= FIGHTS and not unreached:
            break
        try:
            table = play_out(game, seed)
            assert fold(table.fight.events) == table.fight.combat
        except Exception as error:
            error.add_note(f"in play_out({game!r}, {seed})")
            raise
        unreached -= reached_in(table, unreached)
    assert unreached == set()


@pytest.mark.parametrize("game", GAMES)
def test_each_rule_has_a_test_named_after_it(game):
    sources = [path.read_text("utf-8") for path in (Path(__file__).parent / game).glob("test_*.py")]
    names = [name for source in sources for name in re.findall(r"^def (test_\w+)", source, re.MULTILINE)]
    words = {word.upper() for name in names for word in name.split("_")}
    assert {rule.id for rule in projection_of(game).book.rules} - words == set()
