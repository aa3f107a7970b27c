"""Rebuilds a combat's states from its snapshots and its log, in time that is linear in the log."""

from collections.abc import Iterable

import msgspec
from msgspec import Struct

from events.log.base import Event
from events.log.games import vocabulary_of
from events.refusal import Missing
from events.store import PAGE, Snapshots, Store
from projections.state.combat import AnyCombat
from projections.state.fold import IncrementalFold, States, restored_seqs
from projections.state.snapshot import encode_snapshot, interval_for, is_due
from service.combat import snapshots


class _Named(Struct):
    ruleset: str


class Past:
    """It keeps the states that it meets, and goes on from them. Use one for all that a request looks up."""

    def __init__(self, store: Store, id: str, known: Iterable[AnyCombat] = ()) -> None:
        self._store, self._id = store, id
        self._states: States = {combat.seq: combat for combat in known}
        self._wanted: set[int] = set()  # seqs that some undo or redo goes back to
        self._recalled = 0  # events that were folded only to reach those

    async def load(self, seq: int | None) -> tuple[AnyCombat, str]:
        """The state and the hash at `seq`, or at the end. No state is older than seq 2."""
        seq = seq and max(seq, 2)
        start, head = await snapshots.nearest(self._store, self._id, seq) or (None, "")
        combat, later_head = await self._roll_forward(start, seq)
        return combat, later_head or head

    async def at(self, seq: int) -> AnyCombat:
        seq = max(seq, 2)
        return (await self._roll_forward(await self._start_for(seq), seq))[0]

    async def fold(self, start: AnyCombat | None, stored: list[bytes], last: int | None) -> AnyCombat:
        """The state after the `stored` events. The caller means to fold on as far as `last`."""
        game = start.table.ruleset if start else msgspec.json.decode(stored[1], type=_Named).ruleset
        events = list(map(vocabulary_of(game).decode, stored))
        if start and (lacking := self._lacking(restored_seqs(events), start.seq)):
            # Looking ahead lets one pass through the earlier log serve all the undos to come.
            self._wanted |= lacking | await self._revisited(game, events[-1].seq + 1, last)
            await self._recall(game, start.seq)
        wanted = self._wanted.intersection(range(events[0].seq, events[-1].seq + 1)) if self._wanted else ()
        combat = IncrementalFold(events, start, self._states, wanted).through(events)
        self._states[combat.seq] = combat
        return combat

    async def _start_for(self, seq: int) -> AnyCombat | None:
        for earlier in range(seq, seq - PAGE, -1):
            if earlier in self._states:
                return self._states[earlier]
        start, _ = await snapshots.nearest(self._store, self._id, seq) or (None, "")
        if start:
            self._states[start.seq] = start
        return start

    async def _roll_forward(self, combat: AnyCombat | None, last: int | None) -> tuple[AnyCombat, str]:
        """The state at `last`, and its hash if any event had to be read."""
        head, recalled_before = "", self._recalled
        unsaved: Snapshots = {}  # written together, since each write waits for the disk
        async for run in self._store.runs(self._id, combat.seq + 1 if combat else 1, last):
            combat, head = await self.fold(combat, run.events, last), run.head
            if len(run.events) == PAGE and is_due(combat, combat.seq - PAGE):
                unsaved = snapshots.thinned(unsaved | {encode_snapshot(combat, head): combat.seq})
        if combat is None or combat.seq < (last or 0):
            raise Missing("unknown_combat", f"There is no combat `{self._id}`.")
        # Undos that each go back to the one before form a chain, which a snapshot here cuts short.
        if self._recalled - recalled_before > max(PAGE, 2 * interval_for(combat)):
            unsaved[encode_snapshot(combat, head)] = combat.seq
        if unsaved:
            await snapshots.keep(self._store, self._id, unsaved)
        return combat, head

    async def _recall(self, game: str, before: int) -> None:
        """Rebuild the wanted states before this seq, and those that they in turn go back to.

        The stretches of the log that this takes are found from last to first, and folded from first to last.
        """
        stretches: list[tuple[AnyCombat | None, int]] = []
        while lacking := self._lacking(self._wanted, before):
            last = max(lacking)
            start = await self._start_for(last)
            before = start.seq if start else 0
            self._wanted |= await self._revisited(game, before + 1, last)
            stretches.append((start, last))
        for start, last in reversed(stretches):
            await self._roll_forward(start, last)
            self._recalled += last - (start.seq if start else 0)
        self._wanted.difference_update([seq for seq in self._wanted if seq in self._states])

    def _lacking(self, seqs: Iterable[int], before: int) -> set[int]:
        return {seq for seq in seqs if seq < before and seq not in self._states}

    async def _revisited(self, game: str, first: int, last: int | None) -> set[int]:
        """The seqs that this part of the log goes back to. Only likely undos and redos are decoded."""
        decode = vocabulary_of(game).decode
        events: list[Event] = []
        async for run in self._store.runs(self._id, first, last):
            events += (decode(data) for data in run.events if b'"undone"' in data or b'"redone"' in data)
        return restored_seqs(events)
