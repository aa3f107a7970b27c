"""Whether a Redis server can run Clashlog at all, and whether it can be trusted with the only copy."""

from collections.abc import AsyncIterator
from contextlib import suppress

from redis import exceptions
from redis.asyncio import Redis, RedisCluster

from events.store.admin.acl import Execute, missing_rules
from events.store.errors import STORE_ERRORS, CommandRefused, UnfitServer

MIN_VERSION = 7  # for scripts' flags and sharded channels

_UNREACHABLE = (exceptions.ConnectionError, exceptions.TimeoutError, OSError)


class Checks:
    """Checks of the Redis servers' versions, modes, ACLs and durability settings."""

    def __init__(self, redis: Redis | RedisCluster, replicas: int) -> None:
        self._redis = redis
        self._cluster = isinstance(redis, RedisCluster)
        self._replicas = replicas

    async def require_fit(self, *, acl: bool = True) -> None:
        """Raise `UnfitServer` if a server's version, mode or ACL would make requests fail."""
        for execute in (await self._servers()).values():
            try:
                await self._require_version_and_mode(execute)
                if acl:
                    await self._require_rights(execute)
            except _UNREACHABLE:
                if not self._cluster:  # A cluster goes on without one node.
                    raise

    async def warnings(self) -> list[str]:
        """Sentences on settings that could lose a combat or hold up commands."""
        servers = await self._servers()
        return [text for name, execute in servers.items() async for text in self._warnings(name, execute)]

    async def _servers(self) -> dict[str, Execute]:
        """Every server by name, replicas too, as any may become a master."""
        if not isinstance(self._redis, RedisCluster):
            return {"Redis": self._redis.execute_command}
        named = self._redis.startup_nodes[0]
        try:
            await self._redis.initialize()
        except STORE_ERRORS:  # The client does not say why. The node that the URL names may.
            try:
                await self._require_version_and_mode(named.execute_command)
                await self._require_rights(named.execute_command)
            finally:
                await named.disconnect()
            raise
        return {f"Redis at {node.name}": node.execute_command for node in self._redis.get_nodes()}

    async def _require_rights(self, execute: Execute) -> None:
        if missing := await missing_rules(execute, cluster=self._cluster, replicas=self._replicas > 0):
            raise UnfitServer(
                f"The Redis user's ACL must also allow {' '.join(missing)}. See docs/scaling.md."
            )

    async def _require_version_and_mode(self, execute: Execute) -> None:
        try:
            reply = await execute("HELLO")  # Unlike INFO, no ACL can deny it.
        except exceptions.NoPermissionError:  # On connecting, the client chooses the database.
            raise UnfitServer("The Redis user's ACL must also allow +select, for this URL.") from None
        except CommandRefused as error:
            if "HELLO" not in str(error).upper():
                raise UnfitServer(f"Redis refuses the connection: {error}") from None
            raise UnfitServer(f"This Redis is too old. Clashlog needs {MIN_VERSION}.0 or later.") from None
        hello = reply if isinstance(reply, dict) else dict(zip(reply[::2], reply[1::2], strict=True))
        version, mode = hello[b"version"].decode(), hello[b"mode"].decode()
        if int(version.partition(".")[0]) < MIN_VERSION:
            raise UnfitServer(f"Redis {version} is too old. Clashlog needs {MIN_VERSION}.0 or later.")
        if mode == "sentinel":
            raise UnfitServer("--redis-url names a Sentinel. Give the address of the master.")
        if mode == "cluster" and not self._cluster:
            raise UnfitServer("--redis-url names a node of a Redis Cluster. Add --redis-cluster.")
        if mode != "cluster" and self._cluster:
            raise UnfitServer("--redis-url names a Redis that is not in a cluster. Drop --redis-cluster.")

    async def _warnings(self, name: str, execute: Execute) -> AsyncIterator[str]:
        info = await execute("INFO")
        if not info.get("aof_enabled"):
            yield f"{name} has no append-only file, so a restart loses commands. Set appendonly yes."
        elif await _fsync_policy(execute) not in ("always", None):
            yield f"{name} answers before a command is on disk. Set appendfsync always."
        # The volatile policies too: they evict records that keep a retry from running twice.
        if info.get("maxmemory") and info.get("maxmemory_policy") != "noeviction":
            yield f"{name} may evict keys when it is full. Set maxmemory-policy noeviction."
        if info.get("role") == "slave" and not self._cluster:
            yield f"{name} is a replica, and takes no commands until it is made a master."
        elif info.get("role") == "master" and (found := info.get("connected_slaves", 0)) < self._replicas:
            yield f"{name} has {found} of the {self._replicas} replicas that --wait-replicas asks for."


async def _fsync_policy(execute: Execute) -> object:
    with suppress(CommandRefused):  # Hosted servers often forbid CONFIG.
        return (await execute("CONFIG GET", "appendfsync")).get("appendfsync")
    return None
