"""A backup of a running store, as gzipped JSON Lines: a header, a line for each combat, and a count.

It holds no Redis format, so it moves between versions, between Redis and Valkey, and onto a cluster.
Unlike an export it has the seeds, token hashes and idempotency records, so that play can go on.
"""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from itertools import islice, takewhile
from pathlib import Path
from typing import IO, Literal

import msgspec
from msgspec import Struct

from events.log.chain import GENESIS, Record, digest, link
from events.log.files.jsonlines import GZIP
from events.log.values import is_campaign
from events.refusal import Malformed
from events.store import Dump, Store
from events.text import encoding_of

OnCount = Callable[[int], None]  # is told how many combats have been dealt with


class Header(Struct, tag_field="clashlog", tag="backup"):
    """A backup's first line: its format version, API keys by digest, quotas by key id, and signing keys."""

    version: Literal[1]
    keys: dict[str, str]
    quotas: dict[str, str] = {}
    signing_keys: dict[str, str] = {}


class SavedCombat(Struct, tag_field="clashlog", tag="combat"):
    """A backup's line for one combat.

    `place` orders the listing. `events` are pairs of a hash and the exact text that was hashed.
    """

    id: str
    place: int
    requests: dict[str, str]
    secrets: dict[str, str]
    events: list[tuple[str, str]]

    @property
    def records(self) -> list[Record]:
        return [Record(seq, hash, text.encode()) for seq, (hash, text) in enumerate(self.events, start=1)]


class End(Struct, tag_field="clashlog", tag="end"):
    """A backup's last line, whose count of combats shows that nothing was cut off."""

    combats: int


class Restored(Struct):
    """How many combats a restore added, and how many the store already had."""

    restored: int = 0
    already_there: int = 0


async def back_up(store: Store, file: IO[bytes], on_count: OnCount) -> int:
    """Write a backup of the store to `file`, and return the number of combats."""
    count = 0
    await store.rebuild_index()
    keys = {digest: key.decode() for digest, key in (await store.access_keys.by_digest()).items()}
    quotas = await store.access_keys.all_quotas()
    signing_keys = dict(sorted((await store.signing_keys.read()).items()))
    with gzip.GzipFile("", "wb", 3, file) as lines:
        lines.write(msgspec.json.encode(Header(1, keys, quotas, signing_keys)) + b"\n")
        async for dump in store.dumps.read_all():
            events = [(record.hash, record.data.decode()) for record in dump.records]
            saved = SavedCombat(dump.id, dump.place, dump.requests, dump.secrets, events)
            lines.write(msgspec.json.encode(saved) + b"\n")
            count += 1
            on_count(count)
        lines.write(msgspec.json.encode(End(count)) + b"\n")
    return count


def check(path: Path, on_count: OnCount) -> int:
    """Read a backup to its end, or refuse it. Returns the number of combats."""
    count = 0
    for part in _read(path):
        count += isinstance(part, SavedCombat)
        on_count(count)
    return count


async def restore(store: Store, path: Path, on_count: OnCount) -> Restored:
    """Add the combats that the store lacks, each whole or not at all. Nothing is overwritten."""
    outcome = Restored()
    for part in _campaigns_last(path):
        if isinstance(part, Header):
            await store.dumps.restore_access_keys(part.keys, part.quotas)
            await store.dumps.restore_signing_keys(part.signing_keys)
        elif await store.dumps.restore(Dump(part.id, part.place, part.requests, part.secrets, part.records)):
            outcome.restored += 1
        else:
            outcome.already_there += 1
        on_count(outcome.restored + outcome.already_there)
    return outcome


def _campaigns_last(path: Path) -> Iterator[Header | SavedCombat]:
    """A backup's parts. A running service would give up, or open anew, a campaign's fight that is missing."""

    def is_a_combat(part: Header | SavedCombat) -> bool:
        return isinstance(part, SavedCombat) and not is_campaign(part.id)

    yield from (part for part in _read(path) if isinstance(part, Header) or is_a_combat(part))
    yield from takewhile(lambda part: not is_a_combat(part), islice(_read(path), 1, None))


def _read(path: Path) -> Iterator[Header | SavedCombat]:
    decode = msgspec.json.Decoder(Header | SavedCombat | End).decode
    begun, ended, count = False, False, 0
    for number, line in _lines(path):
        try:
            part = decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            if begun or '"backup"' in line:
                raise _damaged(path, f"line {number} cannot be read ({error})") from None
            break
        if ended or isinstance(part, Header) == begun:
            raise _damaged(path, f"line {number} is out of place")
        begun = True
        if isinstance(part, End):
            ended = True
            if part.combats != count:
                raise _damaged(path, f"it should hold {part.combats} combats, and holds {count}")
            continue
        if isinstance(part, SavedCombat):
            count += 1
            if not _is_chain_intact(part.records):
                raise _damaged(path, f"the events on line {number} do not match their hashes")
        yield part
    if not begun:
        detail = f"{path} does not begin as a backup does. For an export, use `clashlog import`."
        raise Malformed("not_a_backup", detail)
    if not ended:
        raise _damaged(path, "it is cut off")


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered non-blank lines, streamed: a backup may be larger than memory, and may be unzipped."""
    with path.open("rb") as file:
        try:
            plain = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP) else file
            with io.TextIOWrapper(plain, encoding_of(plain.peek(4))) as text:
                yield from ((number, line) for number, line in enumerate(text, start=1) if line.strip())
        except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeError) as error:
            raise _damaged(path, str(error)) from None


def _is_chain_intact(records: list[Record]) -> bool:
    head = GENESIS
    for record in records:
        head = link(head, digest(record.data))
        if record.hash != head:
            return False
    return bool(records)


def _damaged(path: Path, problem: str) -> Malformed:
    return Malformed("damaged_backup", f"{path} is damaged: {problem}.")
