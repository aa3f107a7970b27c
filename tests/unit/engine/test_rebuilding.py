"""What rebuilding a state costs, counted in events read and bytes kept."""

import asyncio
import random
import secrets

import pytest
import redis

from events.log.chain import GENESIS
from events.store import PAGE, Store, keys_of
from projections.state.fold import IncrementalFold
from projections.state.snapshot import encode_snapshot, is_due
from projections.state.timeline import redoable, voided_by
from service.combat import snapshots
from service.combat.history import StateHistory
from tests.support.combat import DUEL
from tests.support.fight import Fight


class CountingStore(Store):
    events_read = 0

    async def raw_pages(self, *arguments):
        async for page in super().raw_pages(*arguments):
            self.events_read += len(page.events)
            yield page


@pytest.fixture
def stored(redis_url):
    """Stores a fight's log, with no snapshot, and gives `ask` the store and its id."""
    id = secrets.token_hex(10)

    async def store_and_ask(fight, ask):
        store = CountingStore(redis_url)
        try:
            await store.append(id, GENESIS, fight.records)
            await ask(store, id)
        finally:
            await store.close()

    yield lambda fight, ask: asyncio.run(store_and_ask(fight, ask))
    redis.Redis.from_url(redis_url).delete(*keys_of(id))


def play(fight, events):
    until = fight.combat.seq + events
    while fight.combat.seq < until:
        fight.send("advance")


def states_of(fight):
    folding = IncrementalFold(fight.events)
    return {event.seq: folding.through([event]).copy() for event in fight.events[1:]}


@pytest.mark.parametrize("undos", [8, 20])
@pytest.mark.parametrize("kept", [0, 100], ids=["to one place", "to many"])
def test_long_undos_are_rebuilt_by_reading_the_log_a_few_times(stored, undos, kept):
    fight = Fight("malleus", DUEL, dice="server")
    for _ in range(undos):
        play(fight, kept)
        start = fight.combat.seq
        play(fight, 550)
        fight.send("undo", to=start)

    async def ask(store, id):
        assert await StateHistory(store, id).load(None) == (fight.combat, fight.records[-1].hash)
        assert store.events_read <= 2 * len(fight.events) + 2 * PAGE

    stored(fight, ask)


def test_an_undo_to_the_end_of_an_undo_does_not_go_through_all_those_before(stored):
    fight = Fight("malleus", DUEL, dice="server")
    ends = [fight.combat.seq]
    for _ in range(30):
        play(fight, 550)
        fight.send("undo", to=ends[-1])
        ends.append(fight.combat.seq)
    states = states_of(fight)

    async def ask(store, id):
        regular = {
            encode_snapshot(states[seq], fight.records[seq - 1].hash): seq for seq in list(states)[::200]
        }
        await store.keep_snapshots(id, regular)
        for seq in ends:
            store.events_read = 0
            assert await StateHistory(store, id).at(seq) == states[seq]
            assert store.events_read <= 3 * PAGE

    stored(fight, ask)


@pytest.mark.parametrize("seed", range(2))
def test_any_state_is_rebuilt_as_it_was_from_any_snapshots(stored, seed):
    rng = random.Random(seed)
    fight = Fight("malleus", DUEL, dice="server")
    ends = []
    while fight.combat.seq < 5 * PAGE:
        ends.append(fight.combat.seq)
        play(fight, rng.randint(1, 200))
        for _ in range(rng.randrange(3)):
            standing = [seq for seq in ends if not voided_by(fight.combat.table, seq)]
            fight.send("undo", to=rng.choice(standing[-8:]), dice=rng.choice(["keep", "fresh"]))
        if redoable(fight.combat.table) and rng.random() < 0.5:
            fight.send("redo", undo=rng.choice(redoable(fight.combat.table)).seq)
    states = states_of(fight)

    async def ask(store, id):
        some = rng.sample(sorted(states), 40)
        await store.keep_snapshots(
            id, {encode_snapshot(states[seq], fight.records[seq - 1].hash): seq for seq in some}
        )
        for seq in rng.sample(sorted(states), 10):
            assert await StateHistory(store, id).load(seq) == (states[seq], fight.records[seq - 1].hash)
        past, store.events_read = StateHistory(store, id), 0
        for seq in sorted(states)[::20]:
            assert await past.at(seq) == states[seq]
        assert store.events_read <= 3 * len(fight.events)

    stored(fight, ask)


def test_snapshots_grow_no_faster_than_the_log_however_often_it_is_undone():
    fight = Fight("malleus", DUEL, dice="server")
    start, written = fight.combat.seq, [0]
    for _ in range(2000):
        before = fight.combat.seq
        fight.send("advance")
        fight.send("undo", to=start, dice="fresh")
        written.append(
            written[-1] + (len(encode_snapshot(fight.combat, "")) if is_due(fight.combat, before) else 0)
        )
    assert 0 < written[2000] <= 5 * written[500]
    assert written[2000] < sum(len(record.data) for record in fight.records) / 4


def test_thinned_snapshots_fit_and_stay_spread_over_the_log(monkeypatch):
    monkeypatch.setattr(snapshots, "MAX_BYTES", 40 * 8)
    kept = {}
    for seq in range(200, 250_000, 200):
        kept = snapshots.thinned(kept | {b"%8d" % seq: seq})
        assert sum(map(len, kept)) <= snapshots.MAX_BYTES
    seqs = sorted(kept.values())
    assert seqs[-2:] == [seq - 200, seq]
    assert max(later - earlier for earlier, later in zip([0, *seqs], seqs, strict=False)) <= seq / 9
