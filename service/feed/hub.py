"""A worker's live feeds: their limits, and bringing a subscriber from its cursor to the present."""

import resource
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, contextmanager

from service.combat.repository import LoadedCombat
from service.combat.teller import Teller
from service.feed import frames
from service.feed.broadcast import Broadcast, log_matches
from service.feed.subscriber import Subscriber
from service.runtime.overload import TooMany
from service.runtime.services import Services

MAX_SUBSCRIBERS = 10_000


def capacity() -> int:
    """How many feeds a worker may hold. Each takes a file descriptor, and commands must not run out."""
    descriptors, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return (
        MAX_SUBSCRIBERS
        if descriptors == resource.RLIM_INFINITY
        else min(MAX_SUBSCRIBERS, descriptors * 3 // 4)
    )


class Hub:
    """All the feeds of one worker, with one `Broadcast` for each combat that is being followed."""

    def __init__(self, services: Services) -> None:
        self.subscribers = 0
        self._combats = services.combats
        self._services = services
        self._broadcasts: dict[str, Broadcast] = {}
        self._by_combat: Counter[str] = Counter()
        self._by_token: Counter[str] = Counter()
        self._capacity = capacity()

    def check_room_for(self, subscriber: Subscriber) -> None:
        """Refuse a subscriber if the worker, or the subscriber's seat, has too many feeds open."""
        if self.subscribers >= self._capacity:
            detail = f"This worker is feeding {self._capacity:,} viewers, which is its limit. Try again soon."
            raise TooMany("too_many_viewers", detail)
        share = self._capacity // 4
        if subscriber.seat and self._by_token[subscriber.caller.digest] >= share:
            detail = f"This seat has {share:,} feeds open, which is its limit. Close one, or ask for a seat."
            raise TooMany("too_many_viewers", detail)

    async def follow(
        self, subscriber: Subscriber, loaded: LoadedCombat, after: int, receipt: str | None
    ) -> AsyncGenerator[bytes, None]:
        """All the frames for a subscriber that was admitted at `loaded` and has the log up to `after`."""
        with self._subscribed(subscriber, loaded) as broadcast:
            yield frames.OPENING
            # A long past is sent at the subscriber's own pace, before anything is queued for it.
            async for chunk in self._replay(subscriber, loaded, after, receipt):
                yield chunk
            if broadcast.loaded.head != loaded.head:
                await broadcast.catch_up()
            present = broadcast.loaded
            if refusal := subscriber.refusal_at(present):
                yield frames.end(refusal)
                return
            if subscriber.is_recast_at(present):
                yield frames.RECAST
                return
            broadcast.subscribers.add(subscriber)
            async for chunk in self._replay(subscriber, present, loaded.combat.seq, loaded.head):
                yield chunk
            yield frames.state(present, subscriber.seat)
            async for chunk in subscriber:
                yield chunk

    async def counted(
        self, subscriber: Subscriber, loaded: LoadedCombat, feed: AsyncGenerator[bytes, None]
    ) -> AsyncGenerator[bytes, None]:
        """The frames of a feed that needs no broadcast. It counts towards the limits while it is open."""
        self._count(subscriber, loaded, +1)
        try:
            async with aclosing(feed):
                async for chunk in feed:
                    yield chunk
        finally:
            self._count(subscriber, loaded, -1)

    async def _replay(
        self, subscriber: Subscriber, loaded: LoadedCombat, after: int, receipt: str | None
    ) -> AsyncIterator[bytes]:
        if not await log_matches(self._combats, loaded, after, receipt):
            yield frames.RESET
            after = 0
        elif subscriber.seat and 0 < after < subscriber.seat.recast:
            yield frames.RECAST
            after = 0
        teller = Teller(self._combats, loaded)
        async for page in self._combats.events(loaded, after + 1):
            if subscriber.told:
                yield frames.told(await teller.tell(subscriber.seat, page))
            else:
                yield frames.events(loaded, subscriber.seat, page)

    @contextmanager
    def _subscribed(self, subscriber: Subscriber, loaded: LoadedCombat) -> Iterator[Broadcast]:
        """The combat's broadcast, kept running. The exit does not await, so it works when cancelled."""
        if loaded.id not in self._broadcasts:
            self._broadcasts[loaded.id] = Broadcast(self._services, loaded)
        broadcast = self._broadcasts[loaded.id]
        self._count(subscriber, loaded, +1)
        try:
            yield broadcast
        finally:
            broadcast.subscribers.discard(subscriber)
            self._count(subscriber, loaded, -1)
            if loaded.id not in self._by_combat:
                self._broadcasts.pop(loaded.id).stop()

    def _count(self, subscriber: Subscriber, loaded: LoadedCombat, change: int) -> None:
        self.subscribers += change
        for tally, key in ((self._by_combat, loaded.id), (self._by_token, subscriber.caller.digest)):
            tally[key] += change
            if not tally[key]:
                del tally[key]
