"""The Redis store: one stream per combat, and beside it only secrets, idempotency records and snapshots."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from hashlib import sha1
from importlib.resources import files
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec
from redis.exceptions import NoScriptError

from events.log.chain import GENESIS, Record
from events.log.values import is_campaign
from events.store.access_keys import AccessKeys
from events.store.admin.checks import Checks
from events.store.admin.dumps import Dumps
from events.store.admin.removal import Remover
from events.store.append_record import AppendRecord
from events.store.connection import connect
from events.store.drafts import Drafts, Pages
from events.store.index import Index
from events.store.jobs import JobRecords
from events.store.key_names import NEXT, OWNER, keys_of, wake_channel
from events.store.outcomes import OutcomeRecords
from events.store.pipelines import Pipelines
from events.store.signing_keys import SigningKeys
from events.store.wakeups import Wakeups
from events.store.writer import Writer

PAGE = 1000
_LOOP_TURNS_TO_SEND = 3  # before a task that reads ahead has got its request out

_APPEND = files("events.store").joinpath("append.lua").read_bytes()
_APPEND_SHA = sha1(_APPEND).hexdigest()
_LINK = """#!lua
local field, link, channel = unpack(ARGV)
if redis.call('EXISTS', KEYS[1]) == 0 or (redis.call('HGET', KEYS[2], field) or '') > link then return end
redis.call('HSET', KEYS[2], field, link)
redis.pcall('SPUBLISH', channel, 0)
"""
_HASH, _DATA = attrgetter("hash"), attrgetter("data")

Snapshots = dict[bytes, int]  # each encoded snapshot, and its seq
Entries = list[tuple[bytes, list[bytes]]]  # as Redis gives them


class RawPage(NamedTuple):
    """A page as a fold needs it: the events' stored bytes, and the hash of the last."""

    events: list[bytes]
    head: str


def _records(entries: Entries) -> list[Record]:
    return [Record(int(id[:-2]), hash.decode(), event) for id, (_, hash, _, event) in entries]


def _present(fields: Sequence[str], values: Sequence[bytes | None]) -> dict[str, str]:
    return {field: value.decode() for field, value in zip(fields, values, strict=True) if value}


class Store:
    """The combats' logs. Its public attributes each look after one other thing that Redis holds."""

    def __init__(self, url: str, *, cluster: bool = False, replicas: int = 0) -> None:
        """Connect on first use. An append counts as stored once that many `replicas` have it too."""
        redis: Any = connect(url, cluster=cluster)
        self._redis = redis
        # As it comes: the client would make a dict of each entry and slow a cold fold.
        self._redis.set_response_callback("XRANGE", lambda entries, **_: entries)
        self._replicas = replicas
        self._writer = Writer(redis, replicas)
        # For the small reads that most requests make. The client's own calls take several times the work.
        self._reader = Pipelines(redis)
        self._drafts = Drafts(self._writer)
        self._found_fit = False
        self.checks = Checks(redis, replicas)
        self.outcomes = OutcomeRecords(redis)
        self.access_keys = AccessKeys(redis, self._reader, self._writer, self.outcomes)
        self.signing_keys = SigningKeys(redis, self._writer)
        self.index = Index(redis, self._writer)
        self.campaign_index = Index(redis, self._writer, campaigns=True)
        self.remover = Remover(redis, self._writer, self.index_of)
        self.dumps = Dumps(redis, self.pages, self._drafts, self.index_of)
        self.jobs = JobRecords(redis)
        self.wakeups = Wakeups(redis)

    def index_of(self, id: str) -> Index:
        """The index that lists the combat or campaign with this id."""
        return self.campaign_index if is_campaign(id) else self.index

    async def close(self) -> None:
        await self.wakeups.close()
        await self._writer.close()
        await self._reader.close()
        await self._redis.aclose()

    async def ping(self) -> None:
        """Raise unless Redis answers and can run Clashlog. It may have been away at start-up."""
        if not self._found_fit:
            await self.checks.require_fit()
            self._found_fit = True
        await self._redis.ping()

    async def append(
        self,
        combat: str,
        head: str,
        records: Sequence[Record],
        *,
        earlier: Pages | None = None,
        ticket_key: str = "",
        request: tuple[str, AppendRecord] | None = None,
        secrets: Mapping[str, str] | None = None,
        snapshot: bytes = b"",
    ) -> AppendRecord | bool:
        """Append the records atomically if the log ends at `head`.

        Returns True if they were stored, and the first try's record if `request` is a retry. Returns False if
        the head has moved, or if a `ticket_key` is given and the combat has another.

        If the records do not follow `head` directly, `earlier` is the whole log before them, however long. It
        must begin with what the store has, and is stored in the same instant as they are.
        """
        arguments = (
            request[0] if request else "",
            msgspec.json.encode(request[1]) if request else "",
            head,
            ticket_key,
            records[0].seq,
            "".join(map(_HASH, records)),
            b"\n".join(map(_DATA, records)),
            snapshot,
            msgspec.json.encode(secrets) if secrets else "",
            wake_channel(combat),
        )
        async with nullcontext() if earlier is None else self._drafts.write(combat, earlier) as draft:
            if head == GENESIS:
                await self.index_of(combat).add(combat, secrets.get(OWNER) if secrets else None)
            keys = (*keys_of(combat), draft) if draft else keys_of(combat)
            return await self._run_append(combat, keys, arguments)

    async def _run_append(
        self, combat: str, keys: Sequence[str], arguments: Sequence[object]
    ) -> AppendRecord | bool:
        try:
            reply = await self._writer.write(keys[0], ("EVALSHA", _APPEND_SHA, len(keys), *keys, *arguments))
        except NoScriptError:
            reply = await self._writer.write(keys[0], ("EVAL", _APPEND, len(keys), *keys, *arguments))
        return await self._confirmed(combat, reply) if isinstance(reply, bytes) else bool(reply)

    async def wait_for_replicas(self, combat: str) -> None:
        """Return once the replicas have all that was written to a combat so far."""
        await self._writer.wait_for_replicas(combat)

    async def find_append(self, combat: str, request: str) -> AppendRecord | None:
        """The idempotency record of a request that has appended to this combat, or None."""
        requests = keys_of(combat).requests
        stored = await self._reader.send(requests, ("HGET", requests, request))
        return await self._confirmed(combat, stored) if stored else None

    async def _confirmed(self, combat: str, record: bytes) -> AppendRecord:
        """Decode a record once the replicas have it: the first try may have failed for want of them.

        The empty write is there to make the writer wait for the replicas.
        """
        if self._replicas:
            requests = keys_of(combat).requests
            await self._writer.write(requests, ("HSET", requests, "", ""))
        return msgspec.json.decode(record, type=AppendRecord)

    async def read(self, combat: str, first: int, last: int | None = None) -> list[Record]:
        """The records from seq `first` to `last`, but at most `PAGE` of them. For many, use `pages`."""
        return _records(await self._few_entries(combat, first, last))

    async def read_with_secrets(
        self, combat: str, first: int, *fields: str
    ) -> tuple[list[Record], dict[str, str]]:
        """What `read` and `some_secrets` give, in one round trip."""
        entries, stored = await asyncio.gather(
            self._few_entries(combat, first, None), self._secret_values(combat, fields)
        )
        return _records(entries), _present(fields, stored)

    async def pages(self, combat: str, first: int, last: int | None = None) -> AsyncIterator[list[Record]]:
        """All the records from seq `first` to `last`, a page at a time."""
        async for entries in self._reading_ahead(combat, first, last):
            yield _records(entries)

    async def raw_pages(self, combat: str, first: int, last: int | None = None) -> AsyncIterator[RawPage]:
        """Like `pages`, without the cost of making a `Record` of each event."""
        async for entries in self._reading_ahead(combat, first, last):
            yield RawPage([event for _, (_, _, _, event) in entries], _records(entries[-1:])[0].hash)

    def _few_entries(self, combat: str, first: int, last: int | None) -> Awaitable[Entries]:
        events = keys_of(combat).events
        return self._reader.send(
            events, ("XRANGE", events, first, "+" if last is None else last, "COUNT", PAGE)
        )

    async def _entries(self, combat: str, first: int, last: int | None) -> Entries:
        end = "+" if last is None else last
        found: Entries = await self._redis.xrange(keys_of(combat).events, first, end, PAGE)
        return found

    async def _reading_ahead(self, combat: str, first: int, last: int | None) -> AsyncIterator[Entries]:
        """Pages of stream entries. The next is fetched while the caller works on the one before."""
        ahead: asyncio.Task[Entries] | None = None
        try:
            while last is None or first <= last:
                page = await ahead if ahead else []
                if len(page) < PAGE:  # a short page that was read early may have grown since
                    page = await self._entries(combat, first, last)
                if len(page) < PAGE:
                    if page:
                        yield page
                    return
                first += PAGE
                if last is None or first <= last:
                    ahead = asyncio.create_task(self._entries(combat, first, last))
                    for _ in range(_LOOP_TURNS_TO_SEND):
                        await asyncio.sleep(0)
                yield page
        finally:
            if ahead:
                ahead.cancel()

    async def secrets(self, combat: str) -> dict[str, str]:
        """A combat's seeds, token digests, ticket key, owner and link to its next, by field name."""
        stored = await self._redis.hgetall(keys_of(combat).secrets)
        return {field.decode(): value.decode() for field, value in stored.items()}

    async def some_secrets(self, combat: str, *fields: str) -> dict[str, str]:
        """Those of these fields that a combat's secrets have."""
        return _present(fields, await self._secret_values(combat, fields))

    def _secret_values(self, combat: str, fields: Sequence[str]) -> Awaitable[list[bytes | None]]:
        secrets = keys_of(combat).secrets
        return self._reader.send(secrets, ("HMGET", secrets, *fields))

    async def link_to_next(self, combat: str, following: str, opened_at: str, started: bool = False) -> None:
        """Record the fight that follows a combat, unless the combat is gone or a later one follows it."""
        keys = keys_of(combat)
        link = f"{opened_at} {following}{' started' if started else ''}"  # the greater link is kept
        arguments = (NEXT, link, wake_channel(combat))
        await self._writer.write(keys.events, ("EVAL", _LINK, 2, keys.events, keys.secrets, *arguments))

    async def add_ticket_key(self, combat: str, ticket_key: str) -> None:
        """Give a combat a key for tickets, unless it has one."""
        await self._redis.hsetnx(keys_of(combat).secrets, "ticket_key", ticket_key)

    async def snapshot(self, combat: str, not_after: int | None) -> bytes | None:
        """The latest snapshot at or before a seq, or None."""
        limit = "+inf" if not_after is None else not_after
        found = await self._redis.zrevrangebyscore(keys_of(combat).snapshots, limit, 0, start=0, num=1)
        return found[0] if found else None

    async def snapshots(self, combat: str) -> Snapshots:
        found = await self._redis.zrevrangebyscore(keys_of(combat).snapshots, "+inf", 0, withscores=True)
        return {snapshot: int(seq) for snapshot, seq in found}

    async def count_snapshots(self, combat: str) -> int:
        return int(await self._redis.zcard(keys_of(combat).snapshots))

    async def keep_snapshots(self, combat: str, snapshots: Snapshots) -> None:
        await self._redis.zadd(keys_of(combat).snapshots, snapshots)

    async def drop_snapshots(self, combat: str) -> None:
        await self._redis.unlink(keys_of(combat).snapshots)

    async def drop_some_snapshots(self, combat: str, snapshots: Iterable[bytes]) -> None:
        await self._redis.zrem(keys_of(combat).snapshots, *snapshots)

    async def rebuild_index(self) -> None:
        """Rebuild the lists of logs, if they are missing."""
        await self.index.rebuild()
        await self.campaign_index.rebuild()
