"""Whether a Redis that someone else runs can be trusted with the only copy of a combat."""

from collections.abc import Iterator
from typing import Any

from redis import Redis, RedisCluster
from redis.backoff import NoBackoff
from redis.exceptions import RedisClusterException, RedisError
from redis.retry import Retry

from events.store.connection import TIMEOUT_SECONDS, connect
from service.local import Unready


def doubts_about(url: str, *, cluster: bool = False) -> list[str]:
    """What the operator should be warned of. A server that is away is no reason not to start."""
    try:
        connect(url, cluster=cluster)  # This only reads the URL.
    except (ValueError, RedisClusterException) as error:
        raise Unready("bad_redis_url", f"--redis-url cannot be used: {error}") from None
    options: dict[str, Any] = {
        "retry": Retry(NoBackoff(), 0),
        "socket_connect_timeout": TIMEOUT_SECONDS,
        "socket_timeout": TIMEOUT_SECONDS,
    }
    try:
        if not cluster:
            with Redis.from_url(url, **options) as server:
                return list(_doubts(server, "Redis"))
        with RedisCluster.from_url(url, **options) as nodes:
            return [
                doubt
                for node in nodes.get_nodes()  # Replicas too, as any may become a master.
                for doubt in _doubts(nodes.get_redis_connection(node), f"Redis at {node.name}")
            ]
    except (RedisError, RedisClusterException) as error:
        return [f"Redis could not be checked for durability: {error}"]
    except TypeError as error:  # An unknown option in the URL's query.
        raise Unready("bad_redis_url", f"--redis-url cannot be used: {error}") from None


def _doubts(server: Redis, name: str) -> Iterator[str]:
    info = server.info()  # Hosted servers often forbid CONFIG.
    if not info.get("aof_enabled"):
        yield f"{name} has no append-only file, so a restart loses commands. Set appendonly yes."
    elif _fsync_policy(server) not in ("always", None):
        yield f"{name} answers before a command is on disk. Set appendfsync always."
    # The volatile policies too: they evict records that keep a retry from running twice.
    if info.get("maxmemory") and info.get("maxmemory_policy") != "noeviction":
        yield f"{name} may evict keys when it is full. Set maxmemory-policy noeviction."


def _fsync_policy(server: Redis) -> object:
    try:
        return server.config_get("appendfsync").get("appendfsync")
    except RedisError:
        return None
