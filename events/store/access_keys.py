"""The API keys that can do less than the operator's, kept in one hash by the digests of their tokens."""

from collections.abc import Collection
from typing import Any

from events.store.key_names import ACCESS_KEYS, QUOTAS, outcome_key
from events.store.outcomes import KEPT_SECONDS, OutcomeRecord, OutcomeRecords
from events.store.pipelines import Pipelines
from events.store.writer import Writer

# With no shebang, a full Redis still runs a script whose first write frees memory, as a revocation's does.
_CHANGE_ONCE = """
local earlier = redis.call('GET', KEYS[1])
if earlier then return earlier end
redis.call(ARGV[3], KEYS[2], unpack(ARGV, 4))
redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2])
return false
"""
# The key must still be there, or a revocation that came first would be undone.
_MOVE_ONCE = """#!lua flags=allow-oom
local old, new, outcome, seconds = unpack(ARGV)
local key = redis.call('HGET', KEYS[2], old)
if not key or redis.call('GET', KEYS[1]) then return 0 end
redis.call('HDEL', KEYS[2], old)
redis.call('HSET', KEYS[2], new, key)
if outcome ~= '' then redis.call('SET', KEYS[1], outcome, 'EX', seconds) end
return 1
"""


class AccessKeys:
    """The stored API keys. A change returns once the replicas have it, and a retry gets its first outcome."""

    def __init__(self, redis: Any, reader: Pipelines, writer: Writer, outcomes: OutcomeRecords) -> None:
        self._redis = redis
        self._reader, self._writer = reader, writer
        self._outcomes = outcomes

    async def get(self, digest: str) -> bytes | None:
        key: bytes | None = await self._reader.send(ACCESS_KEYS, ("HGET", ACCESS_KEYS, digest))
        return key

    async def by_digest(self) -> dict[str, bytes]:
        return {digest.decode(): key for digest, key in (await self._redis.hgetall(ACCESS_KEYS)).items()}

    async def missing_among(self, digests: Collection[str]) -> set[str]:
        """Those of the digests that belong to no key."""
        asked = list(digests)
        found = await self._reader.send(ACCESS_KEYS, ("HMGET", ACCESS_KEYS, *asked)) if asked else []
        return {digest for digest, key in zip(asked, found, strict=True) if key is None}

    async def add(self, digest: str, key: bytes, record: OutcomeRecord | None) -> bytes | None:
        """Store a key. Returns the recorded outcome if the request is a retry, otherwise None."""
        return await self._change(record, "HSET", ACCESS_KEYS, digest, key)

    async def remove(self, digest: str, record: OutcomeRecord | None) -> bytes | None:
        """Delete a key. Returns the recorded outcome if the request is a retry, otherwise None."""
        return await self._change(record, "HDEL", ACCESS_KEYS, digest)

    async def move(self, old: str, new: str, record: OutcomeRecord | None) -> bool:
        """Keep a key under another digest. False if it is not under `old`, or the request is a retry."""
        request, outcome = record or ("", b"")
        script = ("EVAL", _MOVE_ONCE, 2, outcome_key(request), ACCESS_KEYS)
        return bool(await self._writer.write(ACCESS_KEYS, (*script, old, new, outcome, KEPT_SECONDS)))

    async def quotas_of(self, id: str) -> bytes | None:
        quotas: bytes | None = await self._reader.send(QUOTAS, ("HGET", QUOTAS, id))
        return quotas

    async def all_quotas(self) -> dict[str, str]:
        """The quotas of every key that has had any, by its id."""
        return {id.decode(): quotas.decode() for id, quotas in (await self._redis.hgetall(QUOTAS)).items()}

    async def set_quotas(
        self, id: str, quotas: bytes, *, unless_set: bool = False, record: OutcomeRecord | None = None
    ) -> None:
        await self._change(record, "HSETNX" if unless_set else "HSET", QUOTAS, id, quotas)

    async def wait_for_replicas(self) -> None:
        """Return once the replicas have every change so far, also one whose own wait failed."""
        await self._writer.wait_for_replicas(ACCESS_KEYS)

    async def _change(
        self, record: OutcomeRecord | None, verb: str, key: str, *arguments: str | bytes
    ) -> bytes | None:
        earlier = None
        if record is None:
            await self._writer.write(ACCESS_KEYS, (verb, key, *arguments))
        elif not (earlier := await self._outcomes.find(record.request)):
            script = ("EVAL", _CHANGE_ONCE, 2, outcome_key(record.request), key)
            earlier = await self._writer.write(
                ACCESS_KEYS, (*script, record.outcome, KEPT_SECONDS, verb, *arguments)
            )
        await self.wait_for_replicas()  # The change may have been a repeat, which writes nothing.
        return earlier
