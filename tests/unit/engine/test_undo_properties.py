"""Seeded random legal play, with undo and redo."""

import random

import pytest
from msgspec import structs

from events.log.chain import commitment_to
from events.log.commands import Declaration, Declare
from events.log.play import Rolled
from projections.state.fold import fold
from projections.state.prompts import in_this_era
from projections.state.snapshot import decode_snapshot, encode_snapshot
from projections.state.timeline import redoable, voided_by
from rules.engine.plug_in.game import ruleset_of
from tests.support.fight import Fight, do

pytestmark = pytest.mark.parametrize("game", ["malleus", "rogues"])


def melee(game, rng, dice="server"):
    presets = sorted(ruleset_of(game).presets.fighters)
    fighters = [{"side": "ab"[n % 2], "preset": rng.choice(presets)} for n in range(rng.randint(2, 5))]
    return Fight(game, fighters, dice=dice, seed=rng.getrandbits(64))


def move(fight, rng):
    prompt = rng.choice(fight.view().prompts)
    if fight.play.locked:
        return fight.send(
            "enter_rolls", items=[{"prompt": prompt.id, "faces": [rng.randint(1, n) for n in prompt.dice]}]
        )
    examples = [legal.example for legal in prompt.legal] + [()] * prompt.may_be_empty
    declaration = Declaration(combatant=prompt.combatant, prompt=prompt.id, maneuvers=rng.choice(examples))
    return fight.run(Declare(items=(declaration,)))


def play_until_rolled(fight, rng, rolls=12):
    events = []
    while fight.play.status == "running" and sum(isinstance(event, Rolled) for event in events) < rolls:
        events += move(fight, rng)
    return events


def again(fight, events):
    """Give the same declarations as in `events`."""
    repeated = []
    for [item] in (event.input.items for event in events if hasattr(event, "input")):
        item = structs.replace(item, prompt=in_this_era(fight.combat, item.prompt))
        repeated += fight.run(Declare(items=(item,)))
    return repeated


def faces(events):
    return [(event.key, event.faces) for event in events if isinstance(event, Rolled)]


@pytest.mark.parametrize("seed", range(20))
def test_live_state_equals_a_fresh_fold_and_undo_gives_exactly_the_earlier_play(game, seed):
    rng = random.Random(seed)
    fight = melee(game, rng, rng.choice(["server", "table"]))
    plays = {fight.combat.seq: fight.play.copy()}
    for _ in range(80):
        chance, table = rng.random(), fight.combat.table
        if chance < 0.4 and redoable(table):
            undo = rng.choice(redoable(table)).seq
            fight.send("redo", undo=undo)
            assert fight.play == plays[undo - 2]
        elif len(plays) > 1 and (chance > 0.9 or fight.play.status != "running"):
            to = rng.choice([seq for seq in list(plays)[:-1] if not voided_by(table, seq)])
            fight.send("undo", to=to, dice=rng.choice(["keep", "fresh"]))
            assert fight.play == plays[to]
        else:
            move(fight, rng)
        plays[fight.combat.seq] = fight.play.copy()
    assert fold(fight.events) == fight.combat
    assert decode_snapshot(encode_snapshot(fight.combat, "head")) == (fight.combat, "head")
    for seq in rng.sample(sorted(plays), 5):
        assert fold(fight.events[:seq]).play == plays[seq]


@pytest.mark.parametrize("seed", range(15))
def test_the_same_declarations_after_an_undo_get_the_same_dice(game, seed):
    rng = random.Random(seed)
    fight = melee(game, rng)
    start = fight.combat.seq
    first = play_until_rolled(fight, rng, 4)
    fight.send("add_entropy", entropy="in between")
    first += play_until_rolled(fight, rng)
    fight.send("undo", to=start, dice="fresh")
    fight.send("redo")
    fight.send("undo", to=start)
    fight.send("add_entropy", entropy="too late for these phases")
    assert faces(again(fight, first)) == faces(first) != []


@pytest.mark.parametrize("how", ["fresh", "past a revealed seed"])
def test_an_undo_can_take_fresh_dice(game, how):
    ids = [f"f{n}" for n in range(12)]
    fight = Fight(
        game, [{"id": id, "side": "ab"[n % 2], "preset": "knight"} for n, id in enumerate(ids)], dice="server"
    )
    start = fight.combat.seq
    first = []
    for n, id in enumerate(ids):
        first += fight.declare(id, *([do("attack", ids[n ^ 1])] if game == "malleus" else []))
    if how == "fresh":
        undone = fight.send("undo", to=start, dice="fresh")[-1]
    else:
        fight.seeds[commitment_to("ab" * 32)] = "ab" * 32
        fight.send("reveal_seed", seed=fight.seed, commitment=commitment_to("ab" * 32))
        undone = fight.send("undo", to=start, dice="keep")[-1]
    assert undone.dice == "fresh"
    assert faces(again(fight, first))[:12] != faces(first)[:12]
