"""Taking a whole combat out of Redis. Nothing else ever deletes from a log."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from events.store.errors import CommandRefused
from events.store.index import Index
from events.store.key_names import keys_of, removal_key, wake_channel
from events.store.outcomes import KEPT_SECONDS
from events.store.writer import Writer

# It must work on a full Redis, since it is how room is made. The first key is for the idempotency record.
_REMOVE = """#!lua flags=allow-oom
local expected, digest, seconds, channel = unpack(ARGV)
local earlier = redis.call('GET', KEYS[1])
if earlier then return earlier end

local last = redis.call('XREVRANGE', KEYS[2], '+', '-', 'COUNT', 1)[1]
if not last or (expected ~= '' and last[2][2] ~= expected) then return false end

local record = cjson.encode({digest, tonumber(string.match(last[1], '%d+')), last[2][2]})
redis.call('UNLINK', unpack(KEYS, 2))
if digest ~= '' then redis.call('SET', KEYS[1], record, 'EX', seconds) end
redis.pcall('SPUBLISH', channel, 0)
return record
"""


class Removal(NamedTuple):
    """The digest of the request that removed a combat, and the seq and hash of the combat's last event."""

    digest: str
    seq: int
    head: str


class Remover:
    """Deletes combats, for erasure and archiving."""

    def __init__(self, redis: Any, writer: Writer, index_of: Callable[[str], Index]) -> None:
        self._index_of = index_of
        self._redis = redis
        self._writer = writer

    async def remove(self, combat: str, *, head: str, request: str | None, digest: str) -> Removal | None:
        """Remove a combat, or return the removal that `request` made before.

        None if there is no such combat, or if a `head` is given and the log ends at another.
        Whatever the answer, the replicas agree with it: an earlier try may have reached only the master.
        """
        keys, owner = keys_of(combat), await self._index_of(combat).owner_of(combat)
        used = (removal_key(combat, request or ""), *keys)
        arguments = (head, digest, KEPT_SECONDS, wake_channel(combat))
        record = await self._writer.write(keys.events, ("EVAL", _REMOVE, len(used), *used, *arguments))
        if not await self._redis.exists(keys.events):  # Before a repeat, it may have been imported again.
            await self._index_of(combat).remove(combat, owner)
        await self._writer.wait_for_replicas(combat)
        return msgspec.json.decode(record, type=Removal) if record else None

    async def find(self, combat: str, request: str) -> Removal | None:
        """The removal that `request` made, once the replicas agree with it. None if it made none."""
        if record := await self._redis.get(removal_key(combat, request)):
            await self._writer.wait_for_replicas(combat)
            return msgspec.json.decode(record, type=Removal)
        return None

    async def purge_disk(self) -> None:
        """Have Redis rewrite its append-only file, in which removed events would linger."""
        with suppress(CommandRefused):  # A rewrite is under way already.
            await self._redis.bgrewriteaof()
