"""Pipelined commands to Redis: those that arrive while others are under way are sent together.

They then share one round trip, and one `WAIT`, which only covers writes that were made on its own connection.
"""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

import hiredis
from redis import exceptions
from redis.asyncio import ConnectionPool, Redis, RedisCluster
from redis.asyncio.connection import AbstractConnection

from events.store.connection import TIMEOUT_SECONDS, within_timeout
from events.store.errors import NotReplicated

WAIT_MILLISECONDS = 1000
PAUSE_SECONDS = 0.02
SLOWEST_BYTES_A_SECOND = 1_000_000  # a long import or fork is given longer

Command = tuple[Any, ...]


class Pipelines:
    """Sends each command to the server that holds its key, and waits for `replicas` to confirm it.

    Replies come as Redis gives them. A large one holds up all that are sent with it.
    """

    def __init__(self, redis: Redis | RedisCluster, replicas: int = 0) -> None:
        self._replicas = replicas
        self._pipelines: dict[tuple[str, int] | None, _Pipeline] = {}
        self._cluster = redis if isinstance(redis, RedisCluster) else None
        self._map_refresh: asyncio.Task[None] | None = None
        if isinstance(redis, Redis):
            pool = redis.connection_pool
            self._pipelines[None] = _Pipeline(pool.connection_class, pool.connection_kwargs, replicas)

    def send(self, key: str, command: Command) -> Awaitable[Any]:
        """Send a command to the server that holds `key`. Await the result for its reply."""
        if self._cluster:
            return self._send_to_cluster(self._cluster, key, command)
        return self._pipelines[None].send(command)

    async def close(self) -> None:
        if self._map_refresh:
            self._map_refresh.cancel()
        for pipeline in self._pipelines.values():
            await pipeline.connection.disconnect()

    async def _send_to_cluster(self, cluster: RedisCluster, key: str, command: Command) -> Any:
        """Send a command and follow redirections. A redirected command has not run, so resending is safe."""
        await within_timeout(cluster.initialize())
        node = cluster.get_node_from_key(key)
        assert node is not None
        address, asking = (node.host, int(node.port)), False
        for _ in range(int(TIMEOUT_SECONDS / PAUSE_SECONDS)):
            if address not in self._pipelines:
                options = node.connection_kwargs | {"host": address[0], "port": address[1]}
                self._pipelines[address] = _Pipeline(node.connection_class, options, self._replicas)
            try:
                return await self._pipelines[address].send(command, asking)
            except exceptions.MovedError as moved:
                address, asking = (moved.host, moved.port), False
                self._refresh_map(cluster, key)
            except exceptions.AskError as ask:
                address, asking = (ask.host, ask.port), True
            except exceptions.TryAgainError:  # the combat's keys are half way to another shard
                await asyncio.sleep(PAUSE_SECONDS)
            except (exceptions.ConnectionError, exceptions.TimeoutError, exceptions.ClusterDownError):
                self._refresh_map(cluster, key)
                raise
        raise exceptions.TryAgainError("The combat's slot is still being moved.")

    def _refresh_map(self, cluster: RedisCluster, key: str) -> None:
        """Fetch the cluster's map in the background, since a silent node holds that up too."""
        if self._map_refresh is None or self._map_refresh.done():
            self._map_refresh = asyncio.create_task(_fetch_map(cluster, key))


async def _fetch_map(cluster: RedisCluster, key: str) -> None:
    """Make the client refresh its map, as it does when a command of its own is redirected or fails."""
    with suppress(exceptions.RedisError, exceptions.RedisClusterException):
        await cluster.exists(key)


class _Pipeline:
    """The connection to one server, and the commands that are waiting to be sent on it."""

    def __init__(self, connection_class: Any, options: dict[str, Any], replicas: int) -> None:
        # One time limit for a whole batch is cheaper than one for each reply.
        self._pool = ConnectionPool(connection_class=connection_class, **options | {"socket_timeout": None})
        self.connection: AbstractConnection = self._pool.make_connection()  # type: ignore[no-untyped-call]
        self._replicas = replicas
        self._waiting: list[tuple[Command, asyncio.Future[Any] | None]] = []
        self._flusher: asyncio.Task[None] | None = None

    def send(self, command: Command, asking: bool = False) -> asyncio.Future[Any]:
        reply = asyncio.get_running_loop().create_future()
        if asking:
            self._waiting.append((("ASKING",), None))
        self._waiting.append((command, reply))
        if self._flusher is None or self._flusher.done():
            self._flusher = asyncio.create_task(self._flush())
        return reply

    async def _flush(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            try:
                replies = await self._exchange([command for command, _ in batch])
            except Exception as error:
                failure = exceptions.TimeoutError() if isinstance(error, TimeoutError) else error
                batch, self._waiting = batch + self._waiting, []  # they would only wait as long again
                replies = [failure] * len(batch)
            for (_, future), reply in zip(batch, replies, strict=True):
                if future and not future.done():
                    (future.set_exception if isinstance(reply, Exception) else future.set_result)(reply)
            await asyncio.sleep(0)  # answers go out first, and the next batch is the larger for it

    async def _exchange(self, commands: list[Command]) -> list[Any]:
        if self._replicas:
            commands.append(("WAIT", self._replicas, WAIT_MILLISECONDS))
        packed = b"".join(map(hiredis.pack_command, commands))
        async with asyncio.timeout(TIMEOUT_SECONDS + len(packed) / SLOWEST_BYTES_A_SECOND):
            replies = await self._round_trip(packed, len(commands))
        if self._replicas:
            confirmed = replies.pop()
            if not isinstance(confirmed, int) or confirmed < self._replicas:
                return [reply if isinstance(reply, Exception) else NotReplicated() for reply in replies]
        return replies

    async def _round_trip(self, packed: bytes, commands: int) -> list[Any]:
        connection = self.connection
        replies: list[Any] = []
        try:
            await self._pool.ensure_connection(connection)
            await connection.send_packed_command(packed)
            for _ in range(commands):
                try:
                    replies.append(await connection.read_response())
                except exceptions.ResponseError as error:
                    replies.append(error)
        finally:
            # A server that has become a replica is dialled anew, in case its name has moved on.
            if len(replies) < commands or any(isinstance(r, exceptions.ReadOnlyError) for r in replies):
                await connection.disconnect(nowait=True)
        return replies
