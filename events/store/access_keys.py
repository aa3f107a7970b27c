"""The API keys that can do less than the operator's, kept in one hash by the digests of their tokens."""

from collections.abc import Collection
from typing import Any

from events.store.key_names import ACCESS_KEYS, outcome_key
from events.store.outcomes import KEPT_SECONDS, OutcomeRecord, OutcomeRecords
from events.store.writer import Writer

# With no shebang, a full Redis still runs a script whose first write frees memory, as a revocation's does.
_CHANGE_ONCE = """
local earlier = redis.call('GET', KEYS[1])
if earlier then return earlier end
redis.call(ARGV[3], KEYS[2], unpack(ARGV, 4))
redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2])
return false
"""


class AccessKeys:
    """The stored API keys. A change returns once the replicas have it, and a retry gets its first outcome."""

    def __init__(self, redis: Any, writer: Writer, outcomes: OutcomeRecords) -> None:
        self._redis = redis
        self._writer = writer
        self._outcomes = outcomes

    async def get(self, digest: str) -> bytes | None:
        key: bytes | None = await self._redis.hget(ACCESS_KEYS, digest)
        return key

    async def by_digest(self) -> dict[str, bytes]:
        return {digest.decode(): key for digest, key in (await self._redis.hgetall(ACCESS_KEYS)).items()}

    async def missing_among(self, digests: Collection[str]) -> set[str]:
        """Those of the digests that belong to no key."""
        asked = list(digests)
        found = await self._redis.hmget(ACCESS_KEYS, asked) if asked else []
        return {digest for digest, key in zip(asked, found, strict=True) if key is None}

    async def add(self, digest: str, key: bytes, record: OutcomeRecord | None) -> bytes | None:
        """Store a key. Returns the recorded outcome if the request is a retry, otherwise None."""
        return await self._change(record, "HSET", digest, key)

    async def remove(self, digest: str, record: OutcomeRecord | None) -> bytes | None:
        """Delete a key. Returns the recorded outcome if the request is a retry, otherwise None."""
        return await self._change(record, "HDEL", digest)

    async def wait_for_replicas(self) -> None:
        """Return once the replicas have every change so far, also one whose own wait failed."""
        await self._writer.wait_for_replicas(ACCESS_KEYS)

    async def _change(self, record: OutcomeRecord | None, verb: str, *arguments: str | bytes) -> bytes | None:
        earlier = None
        if record is None:
            await self._writer.write(ACCESS_KEYS, (verb, ACCESS_KEYS, *arguments))
        elif not (earlier := await self._outcomes.find(record.request)):
            script = ("EVAL", _CHANGE_ONCE, 2, outcome_key(record.request), ACCESS_KEYS)
            earlier = await self._writer.write(
                ACCESS_KEYS, (*script, record.outcome, KEPT_SECONDS, verb, *arguments)
            )
        await self.wait_for_replicas()  # The change may have been a repeat, which writes nothing.
        return earlier
