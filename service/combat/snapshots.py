"""A combat's stored snapshots: finding one, and thinning them to stay within a size limit."""

from contextlib import suppress
from itertools import pairwise

from events.store import CommandRefused, Snapshots, Store
from projections.state.combat import AnyCombat
from projections.state.snapshot import decode_snapshot

MAX_BYTES = 8 * 2**20  # of one combat's snapshots, though its latest two are kept whatever their size


async def nearest(store: Store, id: str, not_after: int | None) -> tuple[AnyCombat, str] | None:
    """The latest snapshot's state and hash at or before a seq, or None.

    If that snapshot is of another release or another history, all are dropped.
    """
    snapshot = await store.snapshot(id, not_after)
    if snapshot and (decoded := decode_snapshot(snapshot)):
        combat, head = decoded
        at = await store.read(id, combat.seq, combat.seq)
        if at and at[0].hash == head:
            return decoded
    if snapshot:
        with suppress(CommandRefused):  # a full or read-only store can still be read
            await store.drop_snapshots(id)
    return None


async def keep(store: Store, id: str, new: Snapshots) -> None:
    """Store those of the `new` snapshots for which there is room, unless the store refuses writes."""
    with suppress(CommandRefused):
        if kept := await _thin(store, id, new):
            await store.keep_snapshots(id, kept)


async def make_room(store: Store, id: str, snapshot: bytes, seq: int) -> None:
    """Thin the stored snapshots out if they leave no room for this one, which an append will store."""
    if (await store.count_snapshots(id) + 1) * len(snapshot) > MAX_BYTES:
        await _thin(store, id, {snapshot: seq})


async def _thin(store: Store, id: str, new: Snapshots) -> Snapshots:
    """Drop the stored snapshots for which there is no room. Returns the `new` ones for which there is."""
    stored = await store.snapshots(id)
    kept = thinned(stored | new)
    if surplus := stored.keys() - kept:
        await store.drop_some_snapshots(id, surplus)
    return {snapshot: seq for snapshot, seq in new.items() if snapshot in kept}


def thinned(snapshots: Snapshots) -> Snapshots:
    """The snapshots to keep within `MAX_BYTES`.

    If they do not all fit, half as many as fit are kept: the latest two, and others evenly spread.
    """
    room = MAX_BYTES // max(map(len, snapshots))
    if len(snapshots) <= room:
        return snapshots
    in_order = sorted(snapshots.items(), key=lambda item: item[1])
    kept = dict(in_order[-2:])
    widest_gap = 2 * in_order[-1][1] / max(room // 2 - 2, 1)
    last_kept = 0
    for (snapshot, seq), (_, following) in pairwise(in_order[:-1]):
        if following - last_kept > widest_gap:
            kept[snapshot], last_kept = seq, seq
    return kept
