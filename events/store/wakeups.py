"""A worker's subscriptions to combats' wake-up channels, on one Redis connection for each shard.

A wake-up only says "look now". One that is lost costs time and never an event, so a failed
connection is simply thrown away, and the next `listen` opens another.
"""

import asyncio
from contextlib import suppress

import structlog
from redis.asyncio import ConnectionPool, Redis, RedisCluster
from redis.asyncio.client import PubSub

from events.store.errors import STORE_ERRORS
from events.store.key_names import wake_channel

_TROUBLE = (*STORE_ERRORS, OSError)
PAUSE_AFTER_FAILURE = 1.0


class Wakeups:
    def __init__(self, redis: Redis | RedisCluster) -> None:
        self._redis = redis
        self._lines: dict[str, _Line] = {}

    def listen(self, combat: str, bell: asyncio.Event) -> None:
        """Have `bell` rung for each append, and once the subscription holds. Cheap to repeat."""
        channel = wake_channel(combat)
        line = self._line_to(channel)
        if line.bells.get(channel) is not bell:
            self.forget(combat)  # Its slot may have moved here from another shard.
            line.add(channel, bell)

    def forget(self, combat: str) -> None:
        for line in self._lines.values():
            line.remove(wake_channel(combat))

    async def close(self) -> None:
        for line in self._lines.values():
            line.task.cancel()
        await asyncio.gather(*(line.task for line in self._lines.values()), return_exceptions=True)

    def _line_to(self, channel: str) -> "_Line":
        node = self._redis.get_node_from_key(channel) if isinstance(self._redis, RedisCluster) else None
        shard = node.name if node else ""
        if shard not in self._lines or self._lines[shard].task.done():
            like = node or self._redis.connection_pool  # type: ignore[union-attr]
            # A pool of its own, so that viewers never take a connection from commands.
            pool = ConnectionPool(connection_class=like.connection_class, **like.connection_kwargs)
            self._lines[shard] = _Line(PubSub(pool))
        return self._lines[shard]


class _Line:
    """One connection, and the bell of each channel that is wanted on it."""

    def __init__(self, pubsub: PubSub) -> None:
        self.bells: dict[str, asyncio.Event] = {}
        self._pubsub = pubsub
        self._changed: asyncio.Queue[str] = asyncio.Queue()
        self.task = asyncio.create_task(self._run())

    def add(self, channel: str, bell: asyncio.Event) -> None:
        self.bells[channel] = bell
        self._changed.put_nowait(channel)

    def remove(self, channel: str) -> None:
        if self.bells.pop(channel, None):
            self._changed.put_nowait(channel)

    async def _run(self) -> None:
        try:
            await self._pubsub.connect()  # type: ignore[no-untyped-call]
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._subscribe())
                tasks.create_task(self._ring())
        except* _TROUBLE as failures:
            structlog.get_logger().warning("feed_subscription_lost", cause=str(failures.exceptions[0]))
        finally:
            with suppress(*_TROUBLE):
                await self._pubsub.aclose()
        await asyncio.sleep(PAUSE_AFTER_FAILURE)
        for bell in self.bells.values():
            bell.set()

    async def _subscribe(self) -> None:
        # One channel a command, since a cluster refuses channels of different slots in one.
        while channel := await self._changed.get():
            verb = "SSUBSCRIBE" if channel in self.bells else "SUNSUBSCRIBE"
            await self._pubsub.execute_command(verb, channel)

    async def _ring(self) -> None:
        while True:
            message = await self._pubsub.get_message(timeout=None)
            if message and (bell := self.bells.get(channel := message["channel"].decode())):
                if message["type"] == "sunsubscribe":  # The slot has moved, or a viewer came straight back.
                    del self.bells[channel]
                bell.set()
