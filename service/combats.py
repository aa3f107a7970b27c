"""States from the store: a bounded cache of the present, and the past by way of snapshots."""

from collections import OrderedDict
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct, structs
from redis.exceptions import ResponseError

from events.base import Event
from events.games import vocabulary_of
from events.refusal import Missing
from events.store import PAGE, Snapshots, Store
from projections.fold import fold, revisited
from projections.snapshot import freeze, thaw
from projections.state import AnyCombat

CACHED_COMBATS = 1000
PAGES_A_SNAPSHOT = 2  # while rebuilding
RECENT_STATES = 8  # of a running fight; the usual undo goes back no further, and so needs no reading


class Live(Struct, frozen=True):
    """A combat as of `head`. Nobody changes it: a command makes a new one."""

    combat: AnyCombat
    head: str
    secrets: dict[str, str]
    recent: tuple[AnyCombat, ...] = ()

    @property
    def id(self) -> str:
        return self.combat.table.id

    @property
    def ticket_key(self) -> str:
        """It also tells these secrets from those of the same log, removed and imported again."""
        return self.secrets.get("ticket_key", "")

    @property
    def has_seed(self) -> bool:
        return f"seed:{self.combat.table.epoch.commitment}" in self.secrets

    def followed_by(self, combat: AnyCombat, head: str, new_secrets: dict[str, str]) -> "Live":
        secrets = self.secrets | new_secrets if new_secrets else self.secrets
        # Most cached fights are over, and their past would only take up memory.
        recent = (self.combat, *self.recent[: RECENT_STATES - 1]) if combat.status == "running" else ()
        return Live(combat, head, secrets, recent)


class _Named(Struct):
    ruleset: str


class Combats:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._cache: OrderedDict[str, Live] = OrderedDict()

    def remember(self, live: Live) -> Live:
        id = live.id
        self._cache[id] = live
        self._cache.move_to_end(id)
        if len(self._cache) > CACHED_COMBATS:
            self._cache.popitem(last=False)
        return live

    def forget(self, id: str) -> None:
        self._cache.pop(id, None)

    async def cached(self, id: str) -> Live:
        """Perhaps out of date. Only for deciding a command, whose append checks the head."""
        return self._cache.get(id) or await self.current(id)

    async def current(self, id: str) -> Live:
        """The present state, confirmed against the stream."""
        if live := self._cache.get(id):
            # A page, not just the head: the same read catches up with other workers.
            page = await self.store.read(id, live.combat.seq)
            if page and page[0].hash == live.head and len(page) < PAGE and await self._same_secrets(live):
                if len(page) == 1:
                    return live
                combat = await self._fold(id, live.combat, [record.data for record in page[1:]], {})
                return self.remember(live.followed_by(combat, page[-1].hash, {}))
            self.forget(id)  # far behind; or erased, or a history that a failover lost
        combat, head = await self.load(id)
        return self.remember(Live(combat, head, await self.store.secrets(id)))

    async def _same_secrets(self, live: Live) -> bool:
        return not live.ticket_key or await self.store.has_ticket_key(live.id, live.ticket_key)

    async def with_fresh_secrets(self, live: Live) -> Live:
        """For when a token or a seed is not found: another worker may have added it."""
        return self.remember(structs.replace(live, secrets=await self.store.secrets(live.id)))

    async def state_at(self, live: Live, seq: int) -> AnyCombat:
        for combat in (live.combat, *live.recent):
            if combat.seq == seq:
                return combat
        return (await self.load(live.id, seq))[0]

    async def events(self, live: Live, first: int, last: int | None = None) -> AsyncIterator[list[Event]]:
        """The log from `first` to `last`, and never past `live`, a page at a time."""
        decode = vocabulary_of(live.combat.table.ruleset).decode
        last = live.combat.seq if last is None else min(last, live.combat.seq)
        async for page in self.store.pages(live.id, first, last):
            yield [decode(record.data) for record in page]

    async def load(self, id: str, seq: int | None = None) -> tuple[AnyCombat, str]:
        """The state and the hash at `seq`, or at the end, without the cache. No state is older than seq 2."""
        seq = seq and max(seq, 2)
        snapshot = await self.store.snapshot(id, seq)
        if snapshot and (thawed := thaw(snapshot)):
            combat, head = thawed
            at = await self.store.read(id, combat.seq, combat.seq)
            if at and at[0].hash == head:
                return await self._roll_forward(id, combat, head, seq)
        if snapshot:
            with suppress(ResponseError):
                await self.store.drop_snapshots(id)
        return await self._roll_forward(id, None, "", seq)

    async def _roll_forward(
        self, id: str, combat: AnyCombat | None, head: str, seq: int | None
    ) -> tuple[AnyCombat, str]:
        unsaved: Snapshots = {}  # written together, since each write waits for the disk
        async for run in self.store.runs(id, combat.seq + 1 if combat else 1, seq):
            combat, head = await self._fold(id, combat, run.events, unsaved), run.head
            if len(run.events) == PAGE and combat.seq // PAGE % PAGES_A_SNAPSHOT == 0:
                unsaved[freeze(combat, head)] = combat.seq
        if combat is None:
            raise Missing("unknown_combat", f"There is no combat `{id}`.")
        await self._save(id, unsaved)
        return combat, head

    async def _fold(
        self, id: str, start: AnyCombat | None, stored: Sequence[bytes], unsaved: Snapshots
    ) -> AnyCombat:
        game = start.table.ruleset if start else msgspec.json.decode(stored[1], type=_Named).ruleset
        events = list(map(vocabulary_of(game).decode, stored))
        earlier = [seq for seq in revisited(events) if start and seq < start.seq]
        if earlier:
            await self._save(id, unsaved)  # or going back would begin at the beginning
        return fold(events, start, {seq: (await self.load(id, seq))[0].play for seq in earlier})

    async def _save(self, id: str, unsaved: Snapshots) -> None:
        if unsaved:
            with suppress(ResponseError):  # a full or read-only store can still be read
                await self.store.keep_snapshots(id, unsaved)
            unsaved.clear()
