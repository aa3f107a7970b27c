"""A connection to Redis or Redis Cluster, with the client's defaults replaced where they would do harm."""

from typing import Any

from redis.asyncio import BlockingConnectionPool, Redis, RedisCluster
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

TIMEOUT_SECONDS = 3
MOST_CONNECTIONS = 64


def connect(url: str, *, cluster: bool = False) -> Redis | RedisCluster:
    options: dict[str, Any] = {
        "socket_timeout": TIMEOUT_SECONDS,
        "socket_connect_timeout": TIMEOUT_SECONDS,
        # A retry after a lost reply would run a script twice. Callers retry, with an idempotency key.
        "retry": Retry(NoBackoff(), 0),
        "protocol": 2,
    }
    if cluster:
        # A cluster's pool raises when it is full, where the other one waits.
        return RedisCluster.from_url(url, max_connections=4096, require_full_coverage=False, **options)
    pool = BlockingConnectionPool.from_url(
        url, max_connections=MOST_CONNECTIONS, timeout=TIMEOUT_SECONDS, **options
    )
    return Redis.from_pool(pool)
