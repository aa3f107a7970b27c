"""A worker's live feeds: who may have one, and how a reader gets from its cursor to the present."""

import resource
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import contextmanager

from service.combat.repository import LoadedCombat
from service.feed import frames
from service.feed.broadcast import Broadcast, holds
from service.feed.reader import Reader
from service.runtime.overload import TooMany
from service.runtime.services import Services

MAX_READERS = 10_000


def capacity() -> int:
    """Each reader holds a file descriptor, and commands must never run out of them."""
    descriptors, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return MAX_READERS if descriptors == resource.RLIM_INFINITY else min(MAX_READERS, descriptors * 3 // 4)


class Hub:
    def __init__(self, services: Services) -> None:
        self.readers = 0
        self._combats = services.combats
        self._wakeups = services.store.wakeups
        self._broadcasts: dict[str, Broadcast] = {}
        self._by_combat: Counter[str] = Counter()
        self._by_token: Counter[str] = Counter()
        self._capacity = capacity()

    def check_room_for(self, reader: Reader) -> None:
        if self.readers >= self._capacity:
            detail = f"This worker is feeding {self._capacity:,} viewers, which is its limit. Try again soon."
            raise TooMany("too_many_viewers", detail)
        share = self._capacity // 4
        if reader.seat and self._by_token[reader.caller.digest] >= share:
            detail = f"This seat has {share:,} feeds open, which is its limit. Close one, or ask for a seat."
            raise TooMany("too_many_viewers", detail)

    async def follow(
        self, reader: Reader, loaded: LoadedCombat, after: int, receipt: str | None
    ) -> AsyncGenerator[bytes, None]:
        """All frames for a reader that was admitted at `live`, and has the log up to `after`."""
        with self._tuned_in(reader, loaded) as broadcast:
            yield frames.OPENING
            # A long past is sent at the reader's own pace, before anything is queued for it.
            async for chunk in self._replay(reader, loaded, after, receipt):
                yield chunk
            if broadcast.loaded.head != loaded.head:
                await broadcast.catch_up()
            present = broadcast.loaded
            if refusal := reader.barred_from(present):
                yield frames.end(refusal)
                return
            broadcast.readers.add(reader)
            async for chunk in self._replay(reader, present, loaded.combat.seq, loaded.head):
                yield chunk
            yield frames.state(present, reader.seat)
            async for chunk in reader:
                yield chunk

    async def _replay(
        self, reader: Reader, loaded: LoadedCombat, after: int, receipt: str | None
    ) -> AsyncIterator[bytes]:
        if not await holds(self._combats, loaded, after, receipt):
            yield frames.RESET
            after = 0
        async for page in self._combats.events(loaded, after + 1):
            yield frames.events(loaded, reader.seat, page)

    @contextmanager
    def _tuned_in(self, reader: Reader, loaded: LoadedCombat) -> Iterator[Broadcast]:
        """Leaving does not await, so it is done even when the reader's task is cancelled."""
        if loaded.id not in self._broadcasts:
            self._broadcasts[loaded.id] = Broadcast(self._combats, self._wakeups, loaded)
        broadcast = self._broadcasts[loaded.id]
        self._count(reader, loaded, +1)
        try:
            yield broadcast
        finally:
            broadcast.readers.discard(reader)
            self._count(reader, loaded, -1)
            if loaded.id not in self._by_combat:
                self._broadcasts.pop(loaded.id).stop()

    def _count(self, reader: Reader, loaded: LoadedCombat, change: int) -> None:
        self.readers += change
        for tally, key in ((self._by_combat, loaded.id), (self._by_token, reader.caller.digest)):
            tally[key] += change
            if not tally[key]:
                del tally[key]
