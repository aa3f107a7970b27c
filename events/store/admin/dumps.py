"""Reading all that a combat has in Redis, and writing it back: the store's half of a backup."""

from collections.abc import AsyncIterator, Callable, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec

from events.log.chain import Record
from events.store.append_record import AppendRecord
from events.store.drafts import Drafts
from events.store.index import Index
from events.store.key_names import (
    ACCESS_KEYS,
    CAMPAIGN_INDEX,
    INDEX,
    OWNER,
    QUOTAS,
    RESTORED,
    SIGNING_KEYS,
    keys_of,
)
from events.store.signing_keys import PRIVATE

BATCH = 1000  # entries in one round trip, so that a long log holds nobody up

# Both at one instant. The events and idempotency records up to then never change, and can be read later.
_READ_LENGTH_AND_SECRETS = """#!lua flags=no-writes
return {redis.call('XLEN', KEYS[1]), redis.call('HGETALL', KEYS[2])}
"""
_PUBLISH = """#!lua
if redis.call('XLEN', KEYS[1]) ~= tonumber(ARGV[1]) then return redis.error_reply('the draft was lost') end
return redis.call('RENAMENX', KEYS[1], KEYS[2]) == 1 and redis.call('PERSIST', KEYS[2])
"""

ReadPages = Callable[[str, int, int], AsyncIterator[list[Record]]]


class Dump(NamedTuple):
    """One combat as it was at one instant. `place` is its score in the index."""

    id: str
    place: int
    requests: dict[str, str]
    secrets: dict[str, str]
    records: list[Record]


class Dumps:
    """Reads every combat for a backup, and restores them from one."""

    def __init__(
        self, redis: Any, pages: ReadPages, drafts: Drafts, index_of: Callable[[str], Index]
    ) -> None:
        self._index_of = index_of
        self._drafts = drafts
        self._redis = redis
        self._pages = pages

    async def read_all(self) -> AsyncIterator[Dump]:
        """A consistent dump of each campaign, and then of each combat.

        In that order, a campaign has settled no fight whose dump is still open.
        """
        # A scan, unlike paging, misses no id when two share a place or others are erased meanwhile.
        combats, campaigns = [
            {id.decode(): int(place) async for id, place in self._redis.zscan_iter(index, count=BATCH)}
            for index in (INDEX, CAMPAIGN_INDEX)
        ]
        for id, place in (campaigns | combats).items():
            keys = keys_of(id)
            last, secrets = await self._redis.eval(_READ_LENGTH_AND_SECRETS, 2, keys.events, keys.secrets)
            requests = await self._requests(keys.requests, last)
            records = [record async for page in self._pages(id, 1, last) for record in page]
            if last and len(records) == last:  # Otherwise it was erased just now, or never begun.
                saved = _paired(secrets)
                saved.pop(f"{RESTORED}{last}", None)  # Nothing was played since that restore.
                yield Dump(id, place, requests, saved, records)

    async def _requests(self, key: str, last: int) -> dict[str, str]:
        """The idempotency records of events up to `last`. A long log has too many to read in one command."""
        return {
            request.decode(): record.decode()
            async for request, record in self._redis.hscan_iter(key, count=BATCH)
            if not record or msgspec.json.decode(record, type=AppendRecord).last <= last
        }

    async def restore(self, dump: Dump) -> bool:
        """Add a combat, whole or not at all. False if the store has it already.

        It is marked as restored, since other events may have followed the dump, and been signed.
        """
        keys = keys_of(dump.id)
        if await self._redis.exists(keys.events):
            return False
        async with self._drafts.write(dump.id, _in_pages(dump.records)) as draft:
            await self._fill(keys.requests, dump.requests)
            now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"
            await self._fill(keys.secrets, {**dump.secrets, f"{RESTORED}{len(dump.records)}": now})
            await self._index_of(dump.id).add(dump.id, dump.secrets.get(OWNER), dump.place)
            return bool(await self._redis.eval(_PUBLISH, 2, draft, keys.events, len(dump.records)))

    async def restore_access_keys(self, by_digest: Mapping[str, str], quotas: Mapping[str, str]) -> None:
        """Add API keys if the store has no combats. In a store that is in use, a missing key was revoked.

        Quotas that the store lacks are always added, since they bind the restored combats too.
        """
        for owner, limits in quotas.items():
            await self._redis.hsetnx(QUOTAS, owner, limits)
        if not await self._has_logs():
            await self._fill(ACCESS_KEYS, by_digest)

    async def restore_signing_keys(self, fields: Mapping[str, str]) -> None:
        """Add the public keys, and the private one unless the store is in use and has its own."""
        if await self._has_logs() and await self._redis.exists(SIGNING_KEYS):
            fields = {field: value for field, value in fields.items() if field != PRIVATE}
        await self._fill(SIGNING_KEYS, fields)

    async def _has_logs(self) -> bool:
        return bool(await self._redis.exists(INDEX) or await self._redis.exists(CAMPAIGN_INDEX))

    async def _fill(self, key: str, fields: Mapping[str, str]) -> None:
        pairs = list(fields.items())
        for start in range(0, len(pairs), BATCH):
            await self._redis.hset(key, mapping=dict(pairs[start : start + BATCH]))


async def _in_pages(records: list[Record]) -> AsyncIterator[list[Record]]:
    for start in range(0, len(records), BATCH):
        yield records[start : start + BATCH]


def _paired(flat: list[bytes]) -> dict[str, str]:
    return {field.decode(): value.decode() for field, value in zip(flat[::2], flat[1::2], strict=True)}
