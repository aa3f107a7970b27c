"""Writes to Redis. Those that are pipelined together share one fsync, and one wait for the replicas."""

from collections.abc import Awaitable
from typing import Any

from redis.asyncio import Redis, RedisCluster

from events.store.key_names import barrier_key
from events.store.pipelines import Command, Pipelines

_BARRIER = "#!lua flags=allow-oom\nreturn redis.call('SET', KEYS[1], '', 'EX', 1)"


class Writer:
    """Sends each write to the server that holds its key, and waits for `replicas` to confirm it."""

    def __init__(self, redis: Redis | RedisCluster, replicas: int) -> None:
        self._replicas = replicas
        self._pipelines = Pipelines(redis, replicas)

    def write(self, key: str, command: Command) -> Awaitable[Any]:
        """Send a command to the server that holds `key`. Await the result for its reply."""
        return self._pipelines.send(key, command)

    async def wait_for_replicas(self, tag: str) -> None:
        """Return once the replicas have all earlier writes to the slot of `tag`, on any connection."""
        if self._replicas:
            await self.write(barrier_key(tag), ("EVAL", _BARRIER, 1, barrier_key(tag)))

    async def close(self) -> None:
        await self._pipelines.close()
