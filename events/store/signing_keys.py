"""The keys that sign checkpoints, kept in one hash: every public key, and the private key in use."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from events.store.key_names import ACCESS_KEYS, SIGNING_KEYS, outcome_key
from events.store.outcomes import KEPT_SECONDS, OutcomeRecord
from events.store.writer import Writer

PRIVATE = "private"  # the field of the private key; each other is a public key, with the time it was made

# Both work on a full Redis: an export is how room is made, and a leaked key cannot wait.
_CREATE = """#!lua flags=allow-oom
if redis.call('EXISTS', KEYS[1]) == 0 then redis.call('HSET', KEYS[1], unpack(ARGV)) end
"""
_ROTATE_ONCE = """#!lua flags=allow-oom
local earlier = redis.call('GET', KEYS[1])
if earlier then return earlier end
redis.call('HSET', KEYS[2], unpack(ARGV, 3))
if ARGV[1] ~= '' then redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2]) end
return false
"""


class SigningKeys:
    """The stored signing keys, which every worker and host shares."""

    def __init__(self, redis: Any, writer: Writer) -> None:
        self._redis = redis
        self._writer = writer

    async def read(self) -> dict[str, str]:
        """The hash's fields. It has none until a service has started on the store."""
        stored = await self._redis.hgetall(SIGNING_KEYS)
        return {field.decode(): value.decode() for field, value in stored.items()}

    async def create(self, fields: Mapping[str, str]) -> None:
        """Store the first key, unless another worker has."""
        await self._writer.write(SIGNING_KEYS, ("EVAL", _CREATE, 1, SIGNING_KEYS, *chain(*fields.items())))

    async def rotate(self, fields: Mapping[str, str], record: OutcomeRecord | None) -> bytes | None:
        """Store a key over the private one. Returns the recorded outcome if the request is a retry."""
        request, outcome = record or ("", b"")
        script = ("EVAL", _ROTATE_ONCE, 2, outcome_key(request), SIGNING_KEYS, outcome, KEPT_SECONDS)
        earlier: bytes | None = await self._writer.write(SIGNING_KEYS, (*script, *chain(*fields.items())))
        await self.wait_for_replicas()  # The change may have been a repeat, which writes nothing.
        return earlier

    async def wait_for_replicas(self) -> None:
        """Return once the replicas have every key so far."""
        await self._writer.wait_for_replicas(ACCESS_KEYS)
