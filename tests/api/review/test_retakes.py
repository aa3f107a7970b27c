"""With nothing changed, a what-if gives the fight that was played."""

from random import Random

import pytest
from msgspec import structs

from events.log.play import Contested, Rolled, RoundBegan
from events.log.table import Commanded
from projections.state.fold import fold
from projections.state.timeline import voided_by
from rules.bots.autopilot import next_move
from rules.commands.typed_input.sheets import as_json
from rules.dice.keyed import KeyedDice
from rules.engine.emitter import CommandMetadata
from rules.whatif.changes import OtherFaces, WhatIf, preview_what_if, replay_what_if
from rules.whatif.comparison import compare
from rules.whatif.recording import Recording
from tests.support.fight import TIME
from tests.support.games import GAMES
from tests.support.random_play import RandomTable

STAMP = CommandMetadata("gm", TIME)
FIGHTS = 100  # of each game


def eventful_fight(game, seed):
    """Random play with all that a table does to it: corrections, standing orders, undo and redo."""
    luck = Random(seed)
    table = RandomTable(game, seed, fighters=luck.choice((2, 2, 3, 4)), dice=luck.choice(("server", "table")))
    fight = table.fight
    for _ in range(10):
        if fight.play.status != "running":
            break
        whim, start = luck.random(), fight.combat.seq
        if whim < 0.15:
            table.meddle()
        elif whim < 0.25 and len(fight.play.undeclared) > 1:
            id = fight.play.undeclared[0]
            fight.declare(id, *map(as_json, table.game.fallback(fight.play, fight[id])), standing=True)
        else:
            table.play_phase()
            if whim > 0.85:
                fight.send("undo", to=start, dice=luck.choice(("keep", "fresh")))
            if whim > 0.95:
                fight.send("redo")
        if move := next_move(fight.combat, luck):
            fight.run(*move)
        while fight.play.wanted:
            table.roll()
    return fight


def round_starts(fight):
    """The end of each command that began a round which stands."""
    for event in fight.events:
        if isinstance(event, Commanded):
            end = event.seq + event.size - 1
        elif isinstance(event, RoundBegan) and not voided_by(fight.combat.table, event.seq):
            yield end


def recording_of(fight, start, end=None):
    return Recording(fold(fight.events[:start]), fight.combat, fight.events[start:end])


def substance(combat):
    """A state, less the seqs by which it points into the log."""
    play = combat.play
    intents = {id: (intent.maneuvers, intent.by) for id, intent in play.intents.items()}
    return structs.replace(play, last_move=0, carried={}, rolls={}, intents=intents)


def results(events):
    return [
        (e.round, e.phase, e.outcome, e.rule, [structs.replace(mark, roll=None) for mark in e.marks])
        for e in events
        if isinstance(e, Contested)
    ]


@pytest.mark.parametrize("game", GAMES)
def test_every_round_of_random_fights_is_reproduced(game):
    contests = 0
    for seed in range(FIGHTS):
        fight = eventful_fight(game, seed)
        starts = list(round_starts(fight))
        for number, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=True), 1):
            recording = recording_of(fight, start, end)
            reexecution = preview_what_if(recording, WhatIf(round=number, through="round"), STAMP)
            comparison = compare(reexecution)
            assert comparison.same, (seed, number, comparison.first_difference, comparison.stopped)
            assert not comparison.throwaway
            assert substance(reexecution.combat) == substance(fold(fight.events[:end])), (seed, number)
            assert results(reexecution.events) == results(recording.events)
            contests += len(comparison.recorded.contests)
    assert contests > FIGHTS


@pytest.mark.parametrize("game", GAMES)
def test_a_whole_fight_played_again_folds_to_the_same_present(game):
    for seed in range(15):
        fight = eventful_fight(game, seed)
        recording = recording_of(fight, next(round_starts(fight)))
        reexecution = replay_what_if(recording, WhatIf(round=1), KeyedDice(fight.seeds), STAMP)
        assert reexecution.stop is None
        assert substance(fold([*fight.events, *reexecution.events])) == substance(fight.combat), seed
        assert all(roll.source == "carried" for roll in reexecution.events if isinstance(roll, Rolled))


@pytest.mark.parametrize("game", GAMES)
def test_any_changed_face_plays_out_or_stops_with_a_reason(game):
    stops = inventions = 0
    for seed in range(40):
        fight, luck = eventful_fight(game, seed), Random(seed)
        recording = recording_of(fight, next(round_starts(fight)))
        if not recording.rolls:
            continue
        roll = luck.choice(list(recording.rolls.values()))
        faces = tuple(
            (face + sides // 2 - 1) % sides + 1 for face, sides in zip(roll.faces, roll.dice, strict=True)
        )
        what_if = WhatIf(round=1, faces=(OtherFaces(roll=roll.seq, faces=faces),))
        comparison = compare(preview_what_if(recording, what_if, STAMP))
        difference = comparison.first_difference
        assert (difference.round, difference.phase) == (roll.round, roll.phase), seed
        assert "amended from" in difference.what_if
        if stop := comparison.stopped:
            assert (stop.round, stop.phase) >= (roll.round, roll.phase)
            assert isinstance(fight.events[stop.seq - 1], Commanded)
        stops += bool(stop)
        inventions += bool(comparison.throwaway)
        applied = replay_what_if(recording, what_if, KeyedDice(fight.seeds), STAMP)
        assert fold([*fight.events, *applied.events]).play == applied.combat.play
    assert stops
    assert inventions
