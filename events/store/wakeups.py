"""A worker's subscriptions to combats' wake-up channels, on one Redis connection for each shard.

A wake-up only says that the log may have grown. One that is lost costs time and never an event, so a failed
connection is thrown away, and the next `listen` opens another.
"""

import asyncio
from contextlib import suppress
from itertools import chain

import structlog
from redis.asyncio import ConnectionPool, Redis, RedisCluster
from redis.asyncio.client import PubSub

from events.store.errors import STORE_ERRORS
from events.store.key_names import wake_channel

_CONNECTION_ERRORS = (*STORE_ERRORS, OSError)
PAUSE_AFTER_FAILURE = 1.0


class Wakeups:
    """Tells a worker's feeds when their combats are appended to."""

    def __init__(self, redis: Redis | RedisCluster) -> None:
        self._redis = redis
        self._cluster = redis if isinstance(redis, RedisCluster) else None
        self._subscribers: dict[str, _Subscriber] = {}

    def listen(self, combat: str, wakeup: asyncio.Event) -> None:
        """Have `wakeup` set at each append, and once the subscription is made. It is cheap to call again."""
        channel = wake_channel(combat)
        subscriber = self._subscriber_for(channel)
        if wakeup not in subscriber.wakeups.get(channel, ()):
            self.forget(combat, wakeup)  # Its slot may have moved here from another shard.
            subscriber.add(channel, wakeup)

    def forget(self, combat: str, wakeup: asyncio.Event) -> None:
        for subscriber in self._subscribers.values():
            subscriber.remove(wake_channel(combat), wakeup)

    async def close(self) -> None:
        for subscriber in self._subscribers.values():
            subscriber.task.cancel()
        await asyncio.gather(
            *(subscriber.task for subscriber in self._subscribers.values()), return_exceptions=True
        )

    def _subscriber_for(self, channel: str) -> "_Subscriber":
        node = self._cluster.get_node_from_key(channel) if self._cluster else None
        shard = node.name if node else ""
        if shard not in self._subscribers or self._subscribers[shard].task.done():
            like = node or self._redis.connection_pool  # type: ignore[union-attr]
            # A pool of its own, so that viewers never take a connection from commands.
            pool = ConnectionPool(connection_class=like.connection_class, **like.connection_kwargs)
            self._subscribers[shard] = _Subscriber(PubSub(pool))
        return self._subscribers[shard]


class _Subscriber:
    """One Pub/Sub connection, and the events to set for each channel that is wanted on it."""

    def __init__(self, pubsub: PubSub) -> None:
        self.wakeups: dict[str, set[asyncio.Event]] = {}
        self._pubsub = pubsub
        self._changed: asyncio.Queue[str] = asyncio.Queue()
        self.task = asyncio.create_task(self._run())

    def add(self, channel: str, wakeup: asyncio.Event) -> None:
        self.wakeups.setdefault(channel, set()).add(wakeup)
        self._changed.put_nowait(channel)

    def remove(self, channel: str, wakeup: asyncio.Event) -> None:
        if wakeup in (waiting := self.wakeups.get(channel, set())):
            waiting.remove(wakeup)
            if not waiting:
                del self.wakeups[channel]
                self._changed.put_nowait(channel)

    async def _run(self) -> None:
        try:
            await self._pubsub.connect()  # type: ignore[no-untyped-call]
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._subscribe())
                tasks.create_task(self._receive())
        except* _CONNECTION_ERRORS as failures:
            structlog.get_logger().warning("feed_subscription_lost", cause=str(failures.exceptions[0]))
        finally:
            with suppress(*_CONNECTION_ERRORS):
                await self._pubsub.aclose()
        await asyncio.sleep(PAUSE_AFTER_FAILURE)
        for wakeup in chain.from_iterable(self.wakeups.values()):
            wakeup.set()

    async def _subscribe(self) -> None:
        # One channel a command, since a cluster refuses channels of different slots in one.
        while channel := await self._changed.get():
            verb = "SSUBSCRIBE" if channel in self.wakeups else "SUNSUBSCRIBE"
            await self._pubsub.execute_command(verb, channel)

    async def _receive(self) -> None:
        while True:
            message = await self._pubsub.get_message(timeout=None)
            if message and (waiting := self.wakeups.get(channel := message["channel"].decode())):
                if message["type"] == "sunsubscribe":  # The slot has moved, or a viewer came straight back.
                    del self.wakeups[channel]
                for wakeup in waiting:
                    wakeup.set()
