"""Live combats' statistics, cached so that a request reads only the events that are new."""

import asyncio
from collections.abc import Hashable
from functools import partial

from events.log.games import codec_of
from projections.analytics.figures import CombatStats, StatsCollector
from projections.views.visibility import Viewer
from rules.odds.attempts import attempts
from service.combat.repository import LoadedCombat
from service.runtime.services import Services

MAX_KEPT = 128
MAX_EVENTS = 50_000  # counted for one request


class StatsCache:
    """The statistics counted so far, for each recently asked combat and viewer."""

    def __init__(self, services: Services) -> None:
        self._store = services.store
        self._kept: dict[Hashable, tuple[StatsCollector, str]] = {}  # with the hash of the last event counted
        # Threads share the interpreter with live play, so only one counts at a time.
        self._lock = asyncio.Lock()

    async def stats(self, loaded: LoadedCombat, viewer: Viewer) -> CombatStats:
        """A combat's statistics as the viewer may see them, after counting up to `MAX_EVENTS` more."""
        table, last = loaded.combat.table, loaded.combat.seq
        key = (loaded.id, viewer, table.era)  # an undo or a redo begins a new era, and a new count
        collector, head = await self._take(key, loaded) or (
            StatsCollector(table, viewer, partial(attempts, table.ruleset)),
            "",
        )
        decode = codec_of(table.ruleset).decode
        async for page in self._store.pages(
            loaded.id, collector.seq + 1, min(last, collector.seq + MAX_EVENTS)
        ):
            async with self._lock:
                await asyncio.to_thread(collector.count, (decode(record.data) for record in page))
            head = page[-1].hash
        stats = await asyncio.to_thread(collector.stats, last)
        self._kept[key] = collector, head
        if len(self._kept) > MAX_KEPT:
            del self._kept[next(iter(self._kept))]
        return stats

    async def _take(self, key: Hashable, loaded: LoadedCombat) -> tuple[StatsCollector, str] | None:
        """Remove and return a cached count, if the log still begins with the events that it counted."""
        if key not in self._kept:
            return None
        collector, head = self._kept.pop(key)
        records = await self._store.read(loaded.id, collector.seq, collector.seq)
        return (collector, head) if records and records[0].hash == head else None
