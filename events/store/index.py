"""The lists of the logs of one kind: a sorted set of them all, and one for each owner.

A list is in another cluster slot than a log, so the two are never written in one step. An id is listed before
its log is written and until after it is removed, and readers skip ids that have no log.
"""

import time
from typing import Any

from events.log.values import is_campaign
from events.store.key_names import CAMPAIGN_INDEX, INDEX, OWNER, keys_of, owned_index
from events.store.writer import Writer

BATCH = 1000
UNWRITTEN_SECONDS = 60  # after which a listed id with no log is taken for a write that failed

_ADD_WITHIN = """#!lua
local id, place, most = unpack(ARGV)
if redis.call('ZADD', KEYS[1], 'NX', place, id) == 0 or redis.call('ZCARD', KEYS[1]) <= tonumber(most) then
  return 1
end
redis.call('ZREM', KEYS[1], id)
return 0
"""


def _now() -> int:
    """A place in a list: the time in microseconds."""
    return time.time_ns() // 1000


class Index:
    """The ids of the combats, or of the `campaigns`, newest first."""

    def __init__(self, redis: Any, writer: Writer, *, campaigns: bool = False) -> None:
        self._redis, self._writer = redis, writer
        self._campaigns, self._name = campaigns, CAMPAIGN_INDEX if campaigns else INDEX

    async def owner_of(self, id: str) -> str | None:
        """The id of the key that owns a log. None if it has no owner, or there is no such log."""
        owner: bytes | None = await self._redis.hget(keys_of(id).secrets, OWNER)
        return owner.decode() if owner else None

    async def add(self, id: str, owner: str | None, place: int | None = None) -> None:
        """List an id: at `place`, or else as the newest unless it is listed already."""
        score = (place,) if place else ("NX", _now())
        for name in self._lists(owner):
            await self._writer.write(name, ("ZADD", name, *score, id))

    async def remove(self, id: str, owner: str | None) -> None:
        for name in self._lists(owner):
            await self._writer.write(name, ("ZREM", name, id))

    async def reserve(self, id: str, owner: str, most: int) -> bool:
        """List an id as the owner's, unless that would give the owner more than `most`."""
        name = owned_index(self._name, owner)

        async def added() -> bool:
            return bool(await self._writer.write(name, ("EVAL", _ADD_WITHIN, 1, name, id, _now(), most)))

        return await added() or (await self._drop_strays(owner) and await added())

    async def page(self, owner: str | None, before: int | None, limit: int) -> list[tuple[str, int]]:
        """A page of an owner's ids, or of all, each with the `before` that continues after it."""
        newest = "+inf" if before is None else f"({before}"
        found = await self._redis.zrevrangebyscore(
            self._lists(owner)[0], newest, 0, start=0, num=limit, withscores=True
        )
        return [(id.decode(), int(score)) for id, score in found]

    async def count(self, owner: str | None = None) -> int:
        return int(await self._redis.zcard(self._lists(owner)[0]))

    async def rebuild(self) -> None:
        """Rebuild every list from the logs, if the list of them all is missing."""
        if await self._redis.exists(self._name):
            return
        async for key in self._redis.scan_iter(match=keys_of("*").events, count=BATCH):
            id = key.decode().partition("{")[2].partition("}")[0]
            if is_campaign(id) == self._campaigns:
                await self.add(id, await self.owner_of(id))

    def _lists(self, owner: str | None) -> tuple[str, ...]:
        """The sorted sets that hold an id with this owner, the narrowest first."""
        return (owned_index(self._name, owner), self._name) if owner else (self._name,)

    async def _drop_strays(self, owner: str) -> bool:
        """Unlist the ids that a failed write or removal left in an owner's list. True if there were any."""
        name, dropped = owned_index(self._name, owner), False
        before = _now() - UNWRITTEN_SECONDS * 1_000_000
        while page := await self.page(owner, before, BATCH):
            owners = self._redis.pipeline(transaction=False)
            for id, _ in page:
                owners.hget(keys_of(id).secrets, OWNER)
            found = zip(page, await owners.execute(), strict=True)
            if strays := [id for (id, _), stored in found if stored != owner.encode()]:
                await self._writer.write(name, ("ZREM", name, *strays))
                dropped = True
            before = page[-1][1]
        return dropped
