"""Whether a Redis that someone else runs can be trusted with the only copy of a combat."""

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from service.local import Unready


def doubts_about(url: str) -> list[str]:
    """What the operator should be warned of. A server that is away is no reason not to start."""
    try:
        client = redis.Redis.from_url(url, retry=Retry(NoBackoff(), 0), socket_connect_timeout=3)
    except ValueError as error:
        raise Unready("bad_redis_url", f"--redis-url cannot be used: {error}") from None
    with client:
        try:
            # INFO, because hosted servers often forbid CONFIG.
            info = client.info()
        except redis.RedisError as error:
            return [f"Redis could not be checked for durability: {error}"]
        doubts = []
        if not info.get("aof_enabled"):
            doubts.append("Redis has no append-only file, so a restart loses commands. Set appendonly yes.")
        elif _fsync_policy(client) not in ("always", None):
            doubts.append("Redis answers before a command is on disk. Set appendfsync always.")
        # The volatile policies too: they evict the records that keep a retry from running twice.
        if info.get("maxmemory") and info.get("maxmemory_policy") != "noeviction":
            doubts.append("Redis may evict keys when it is full. Set maxmemory-policy noeviction.")
        return doubts


def _fsync_policy(client: redis.Redis) -> object:
    try:
        return client.config_get("appendfsync").get("appendfsync")
    except redis.RedisError:
        return None
