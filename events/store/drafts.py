"""Drafts: long logs that are written to Redis a batch at a time, under a temporary key.

Other combats are served between the batches. The script that appends gives the draft its real name. A draft
expires, so a worker that dies half way leaves nothing for long.
"""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from secrets import token_hex

from redis import exceptions

from events.log.chain import GENESIS, Record, digest, link
from events.store.errors import STORE_ERRORS
from events.store.key_names import draft_key
from events.store.writer import Writer

DRAFT_SECONDS = 600  # after the last batch
BATCH_BYTES = 128 * 1024  # a few milliseconds of Redis's time

Pages = AsyncIterable[Sequence[Record]]

# A script, so that the key never exists without its expiry. A failover may have lost earlier batches.
_ADD = """#!lua
local seq = tonumber(ARGV[1])
if redis.call('XLEN', KEYS[1]) ~= seq - 1 then return redis.error_reply('the draft was lost') end
for at = 3, #ARGV, 2 do
  redis.call('XADD', KEYS[1], seq .. '-0', 'hash', ARGV[at], 'event', ARGV[at + 1])
  seq = seq + 1
end
return redis.call('EXPIRE', KEYS[1], ARGV[2])
"""


class Drafts:
    """Writes the drafts of forks, imports and restored combats."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        # However many drafts are under way, a command waits behind one page of them at most.
        self._lock = asyncio.Lock()

    @asynccontextmanager
    async def write(self, combat: str, pages: Pages) -> AsyncIterator[str]:
        """Write a whole log and yield its draft's key. The draft is then deleted, unless it was renamed."""
        draft = draft_key(combat, token_hex(8))
        answering = True
        try:
            await self._fill(draft, pages)
            yield draft
        except (exceptions.ConnectionError, exceptions.TimeoutError):
            answering = False  # The caller would only wait as long again. The draft expires.
            raise
        finally:
            if answering:
                with suppress(*STORE_ERRORS):
                    await self._writer.write(draft, ("UNLINK", draft))

    async def _fill(self, draft: str, pages: Pages) -> None:
        unread, head = aiter(pages), GENESIS
        while True:
            async with self._lock:
                page = await anext(unread, None)
            if page is None:
                return
            if page[0].hash != link(head, digest(page[0].data)):
                raise exceptions.ResponseError("the log was replaced while it was being copied")
            head = page[-1].hash
            for batch in _batches(page):
                fields = (field for record in batch for field in (record.hash, record.data))
                command = ("EVAL", _ADD, 1, draft, batch[0].seq, DRAFT_SECONDS, *fields)
                async with self._lock:
                    await self._writer.write(draft, command)


def _batches(records: Sequence[Record]) -> Iterator[Sequence[Record]]:
    start = size = 0
    for end, record in enumerate(records, start=1):
        size += len(record.data)
        if size >= BATCH_BYTES or end == len(records):
            yield records[start:end]
            start, size = end, 0
