"""Rebuilds a combat's states from its snapshots and its log, in time that is linear in the log."""

from collections.abc import AsyncIterator, Iterable

import msgspec
from msgspec import Struct

from events.log.base import Event
from events.log.games import NotInstalled, codec_of, is_installed
from events.log.values import kind_of
from events.refusal import Missing
from events.store import PAGE, RawPage, Snapshots, Store
from projections.state.combat import AnyCombat
from projections.state.fold import IncrementalFold, States, restored_seqs
from projections.state.snapshot import encode_snapshot, interval_for, is_due
from service.combat import snapshots
from service.combat.tail import NO_TAIL, Tail


class UnknownCombat(Missing):
    """There is no such combat, or the caller may not know of it."""

    def __init__(self, id: str, field: str | None = None, kind: str | None = None) -> None:
        kind = kind or kind_of(id)
        super().__init__(f"unknown_{kind}", f"There is no {kind} `{id}`.", field=field)


class _OpeningEvent(Struct):
    ruleset: str


class StateHistory:
    """Looks up a combat's state at any seq.

    It caches the states that it builds and folds on from them, so use one for all of a request's lookups.
    """

    def __init__(self, store: Store, id: str, known: Iterable[AnyCombat] = (), tail: Tail = NO_TAIL) -> None:
        self._store, self._id, self._tail = store, id, tail
        self._states: States = {combat.seq: combat for combat in known}
        self._wanted: set[int] = set()  # seqs that some undo or redo goes back to
        self._refolded = 0  # events that were folded only to reach those

    async def load(self, seq: int | None) -> tuple[AnyCombat, str]:
        """The state and the hash at `seq`, or at the end. No state is older than seq 2."""
        seq = seq and max(seq, 2)
        start, head = await snapshots.nearest(self._store, self._id, seq) or (None, "")
        combat, later_head = await self._roll_forward(start, seq)
        return combat, later_head or head

    async def at(self, seq: int) -> AnyCombat:
        """The state at `seq`."""
        seq = max(seq, 2)
        return (await self._roll_forward(await self._start_for(seq), seq))[0]

    async def fold(self, start: AnyCombat | None, stored: list[bytes], last: int | None) -> AnyCombat:
        """The state after applying the `stored` events to `start`.

        `last` is how far the caller will fold in all, so that the undos up to there can be prepared together.
        """
        game = start.table.ruleset if start else msgspec.json.decode(stored[1], type=_OpeningEvent).ruleset
        if not is_installed(game):
            raise NotInstalled(game)
        events = list(map(codec_of(game).decode, stored))
        if start and (missing := self._missing(restored_seqs(events), start.seq)):
            # Looking ahead lets one pass through the earlier log serve all the undos to come.
            self._wanted |= missing | await self._undo_targets(game, events[-1].seq + 1, last)
            await self._rebuild_wanted(game, start.seq)
        wanted = self._wanted.intersection(range(events[0].seq, events[-1].seq + 1)) if self._wanted else ()
        combat = IncrementalFold(events, start, self._states, wanted).through(events)
        self._states[combat.seq] = combat
        return combat

    async def _start_for(self, seq: int) -> AnyCombat | None:
        """A state to fold from to reach `seq`: a close cached one, or else the nearest snapshot."""
        for earlier in range(seq, seq - PAGE, -1):
            if earlier in self._states:
                return self._states[earlier]
        start, _ = await snapshots.nearest(self._store, self._id, seq) or (None, "")
        if start:
            self._states[start.seq] = start
        return start

    async def _roll_forward(self, combat: AnyCombat | None, last: int | None) -> tuple[AnyCombat, str]:
        """The state at `last`, and its hash if any event had to be read."""
        head, refolded_before = "", self._refolded
        unsaved: Snapshots = {}  # written together, since each write waits for the disk
        async for page in self._pages(combat.seq + 1 if combat else 1, last):
            combat, head = await self.fold(combat, page.events, last), page.head
            if len(page.events) == PAGE and is_due(combat, combat.seq - PAGE):
                unsaved = snapshots.thinned(unsaved | {encode_snapshot(combat, head): combat.seq})
        if combat is None or combat.seq < (last or 0):
            raise UnknownCombat(self._id)
        # Undos that each go back to the one before form a chain, which a snapshot here cuts short.
        if self._refolded - refolded_before > max(PAGE, 2 * interval_for(combat)):
            unsaved[encode_snapshot(combat, head)] = combat.seq
        if unsaved:
            await snapshots.keep(self._store, self._id, unsaved)
        return combat, head

    async def _pages(self, first: int, last: int | None) -> AsyncIterator[RawPage]:
        if kept := self._tail.between(first, last):
            yield RawPage([record.data for record in kept], kept[-1].hash)
            return
        async for page in self._store.raw_pages(self._id, first, last):
            yield page

    async def _rebuild_wanted(self, game: str, before: int) -> None:
        """Rebuild the wanted states before this seq, and those that they in turn go back to.

        The stretches of the log that this takes are found from last to first, and folded from first to last.
        """
        stretches: list[tuple[AnyCombat | None, int]] = []
        while missing := self._missing(self._wanted, before):
            last = max(missing)
            start = await self._start_for(last)
            before = start.seq if start else 0
            self._wanted |= await self._undo_targets(game, before + 1, last)
            stretches.append((start, last))
        for start, last in reversed(stretches):
            await self._roll_forward(start, last)
            self._refolded += last - (start.seq if start else 0)
        self._wanted.difference_update([seq for seq in self._wanted if seq in self._states])

    def _missing(self, seqs: Iterable[int], before: int) -> set[int]:
        return {seq for seq in seqs if seq < before and seq not in self._states}

    async def _undo_targets(self, game: str, first: int, last: int | None) -> set[int]:
        """The seqs that undos and redos in this range go back to. Only likely ones are decoded."""
        decode = codec_of(game).decode
        events: list[Event] = []
        async for page in self._store.raw_pages(self._id, first, last):
            events += (decode(data) for data in page.events if b'"undone"' in data or b'"redone"' in data)
        return restored_seqs(events)
