"""A connection to Redis or Redis Cluster, with the client's defaults replaced where they would do harm."""

import asyncio
from collections.abc import Awaitable
from typing import Any, TypeVar

import redis
from redis import exceptions
from redis.asyncio import BlockingConnectionPool, Redis, RedisCluster
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from events.store.errors import BadUrl

TIMEOUT_SECONDS = 3
_GRACE_SECONDS = 0.1  # The client's own timeout comes first, since that makes it look for a new master.
MAX_CONNECTIONS = 64

# Options that change the form of replies, each with the only value that a URL may give it.
# The client takes any `decode_responses` as true, even "False".
_FIXED_OPTIONS = {"decode_responses": False, "encoding": "utf-8", "legacy_responses": True}


T = TypeVar("T")


async def within_timeout(work: Awaitable[T]) -> T:
    """Await `work` under one time limit for all its waits: the cluster's map, a connection, the reply."""
    # Not `asyncio.timeout`: on Python 3.11 the client can lose a cancellation as it sends, and wait on.
    task = asyncio.ensure_future(work)
    try:
        done, _ = await asyncio.wait([task], timeout=TIMEOUT_SECONDS + _GRACE_SECONDS)
    finally:
        task.cancel()
    if not done:
        task.add_done_callback(lambda late: late.cancelled() or late.exception())  # nobody awaits it
        raise exceptions.TimeoutError("Redis did not answer in time.")
    return task.result()


class _RedisWithTimeout(Redis):
    async def execute_command(self, *args: Any, **options: Any) -> Any:
        return await within_timeout(super().execute_command(*args, **options))  # type: ignore[no-untyped-call]


class _ClusterWithTimeout(RedisCluster):
    async def execute_command(self, *args: Any, **options: Any) -> Any:
        return await within_timeout(super().execute_command(*args, **options))


def connect(url: str, *, cluster: bool = False) -> Redis | RedisCluster:
    """A client that connects on first use. Raises `BadUrl`."""
    try:
        given: dict[str, object] = dict(parse_url(url))
        for option, value in _FIXED_OPTIONS.items():
            if given.get(option, value) != value:
                raise ValueError(f"Clashlog needs Redis's replies as they come. Remove `{option}` from it.")
        return _client(url, cluster)
    except (ValueError, TypeError, exceptions.RedisError, exceptions.RedisClusterException) as error:
        raise BadUrl(str(error)) from None


def answers_ping(url: str) -> bool:
    """Whether a server is listening and has loaded its data. It blocks."""
    with redis.Redis.from_url(url, retry=None) as client:
        try:
            return bool(client.ping())
        except (exceptions.ConnectionError, exceptions.TimeoutError):
            return False


def _client(url: str, cluster: bool) -> Redis | RedisCluster:
    options: dict[str, Any] = {
        "socket_timeout": TIMEOUT_SECONDS,
        "socket_connect_timeout": TIMEOUT_SECONDS,
        # A retry after a lost reply would run a script twice. Callers retry, with an idempotency key.
        "retry": Retry(NoBackoff(), 0),
        "protocol": 2,
    }
    if cluster:
        # A cluster's pool raises when it is full, where the other one waits.
        return _ClusterWithTimeout.from_url(url, max_connections=4096, require_full_coverage=False, **options)
    pool = BlockingConnectionPool.from_url(
        url, max_connections=MAX_CONNECTIONS, timeout=TIMEOUT_SECONDS, **options
    )
    pool.connection_class(**pool.connection_kwargs)  # An unknown option fails here, and not in a request.
    return _RedisWithTimeout.from_pool(pool)
