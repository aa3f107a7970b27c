"""The export file: a header, then a line for each event. docs/log-format.md is its specification.

`parse` and `load` give a log whose chain is whole, or refuse it. `scan` only reads the lines, for a caller
who wants to report what is wrong with them. `stream` does so without holding the log in memory.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO, Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from events.log.base import Event
from events.log.chain import FORMAT, GENESIS, Record, canonical, digest, link
from events.log.files.jsonlines import MAX_BYTES, damaged, values_in
from events.log.games import codec_of, game_names
from events.log.table import Forked, Opened
from events.log.values import GM, Json, Seq
from events.refusal import Malformed

MEDIA_TYPE = "application/x-ndjson"
SUFFIXES = (".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz")

Hash = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]


class Header(Struct, frozen=True, kw_only=True):
    """The first line of an export.

    `view` is `gm` for a full log, else the seat whose log it is. `head` is the last event's hash, and
    `checkpoint` a signed note of it.
    """

    format: str = "clashlog"
    version: int = FORMAT
    combat: str
    ruleset: str
    view: str
    events: Seq
    head: Hash
    checkpoint: str | UnsetType = UNSET


class Entry(Struct, frozen=True, gc=False):
    """One event's line. `data` is its canonical JSON, or None where it is withheld from the viewer."""

    line: int
    seq: int
    hash: str
    digest: str
    data: bytes | None


class BrokenChain(Exception):
    """The first place at which a file's events do not match their hashes or its header."""

    def __init__(self, line: int, seq: int, problem: str) -> None:
        super().__init__(problem)
        self.line, self.seq, self.problem = line, seq, problem


class Log(Struct, frozen=True):
    """A parsed export. `entries` has every seq, and `events` only those that are not withheld."""

    header: Header
    entries: list[Entry]
    events: list[Event]

    @property
    def full(self) -> bool:
        return len(self.events) == len(self.entries)

    @property
    def records(self) -> list[Record]:
        return [Record(entry.seq, entry.hash, entry.data) for entry in self.entries if entry.data]


# Writing


def write(
    records: Sequence[Record], combat: str, ruleset: str, view: str = GM, withheld: Container[int] = ()
) -> bytes:
    """The export file of these records. The events whose seqs are `withheld` appear only as digests."""
    header = Header(combat=combat, ruleset=ruleset, view=view, events=len(records), head=records[-1].hash)
    return header_line(header) + b"".join(line_of(record, record.seq not in withheld) for record in records)


def header_line(header: Header) -> bytes:
    return msgspec.json.encode(header) + b"\n"


def line_of(record: Record, shown: bool) -> bytes:
    """A record's line in an export: with its event if `shown`, or else with only its digest."""
    content = b'"event":%b' % record.data if shown else b'"digest":"%b"' % digest(record.data).encode()
    return b'{"seq":%d,"hash":"%b",%b}\n' % (record.seq, record.hash.encode(), content)


# Reading


def load(path: Path | str) -> Log:
    """The log in the file at `path`. Refuses one whose chain is broken."""
    return parse(contents_of(path))


def contents_of(path: Path | str) -> bytes:
    with opened(path) as file:
        return file.read(MAX_BYTES + 1)


@contextmanager
def opened(path: Path | str) -> Iterator[IO[bytes]]:
    try:
        with Path(path).open("rb") as file:
            yield file
    except OSError as error:
        raise Malformed("unreadable_file", f"The file cannot be read: {error.strerror}.") from None


def parse(data: bytes, max_bytes: int = MAX_BYTES) -> Log:
    """The log in these bytes. Refuses one whose chain is broken."""
    header, entries = scan(data, max_bytes)
    try:
        return Log(header, entries, [event for event in linked_events(header, entries) if event])
    except BrokenChain as broken:
        raise damaged(broken.line, broken.problem) from None


class _Line(Struct, forbid_unknown_fields=True, gc=False):
    seq: Seq
    hash: Hash
    event: Json | None = None
    digest: Hash | None = None


def scan(data: bytes, max_bytes: int = MAX_BYTES) -> tuple[Header, list[Entry]]:
    """The header and entries in these bytes, without checking the chain."""
    header, entries = stream(BytesIO(data), max_bytes)
    return header, list(entries)


def stream(file: IO[bytes], max_bytes: int = MAX_BYTES) -> tuple[Header, Iterator[Entry]]:
    """The header of a seekable file, and its entries, which are read as they are asked for."""
    values = values_in(file, max_bytes)
    first = next(values, None)
    if first is None:
        raise Malformed("not_a_log", "The file is empty.")
    return _header(*first), (_entry(line, value) for line, value in values)


def _header(line: int, value: Any) -> Header:
    if not isinstance(value, dict) or value.get("format") != "clashlog":
        detail = f'Line {line}: this is not a Clashlog export, whose first line has "format": "clashlog".'
        raise Malformed("not_a_log", detail)
    if isinstance(version := value.get("version"), int) and version != FORMAT:
        detail = f"Line {line}: the log is of format {version}, and this release reads format {FORMAT}."
        raise Malformed("unknown_format", detail)
    try:
        header = msgspec.json.decode(canonical(value), type=Header)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise damaged(line, f"the header is wrong: {error}.") from None
    if header.ruleset not in game_names():
        detail = f"Line {line}: the rule set {header.ruleset!r:.70} is not one of {', '.join(game_names())}."
        raise Malformed("unknown_ruleset", detail)
    return header


def _entry(line: int, value: Any) -> Entry:
    if isinstance(value, dict) and "format" in value:
        raise damaged(line, "a second log begins here. Keep each in a file of its own.")
    try:
        fields = msgspec.convert(value, _Line)
        data = None if fields.event is None else canonical(fields.event)
    except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
        raise damaged(line, f"this is not an event's line: {error}.") from None
    if data and not fields.digest:
        return Entry(line, fields.seq, fields.hash, digest(data), data)
    if fields.digest and not data:
        return Entry(line, fields.seq, fields.hash, fields.digest, None)
    raise damaged(line, "an event's line has either `event` or `digest`.")


def linked_events(header: Header, entries: Iterable[Entry]) -> Iterator[Event | None]:
    """Each entry's event, or None where it is withheld. Raises `BrokenChain` at the first fault."""
    decode = codec_of(header.ruleset).decode
    last = Entry(1, 0, GENESIS, "", None)
    surplus: Entry | None = None  # the first entry that the header does not announce
    id_events: list[Opened | Forked] = []
    for seq, entry in enumerate(entries, start=1):
        try:
            _require_link(header, entry, seq, last.hash)
            event = _require_position(decode(entry.data), seq) if entry.data else None
        except (msgspec.DecodeError, RecursionError) as error:
            problem = f"event {seq} is not one that this release knows: {error}."
            raise BrokenChain(entry.line, seq, problem) from None
        except ValueError as error:
            raise BrokenChain(entry.line, seq, str(error)) from None
        if type(event) is Opened or type(event) is Forked:
            id_events.append(event)
        if seq == header.events + 1:
            surplus = entry
        last = entry
        yield event
    if surplus:
        problem = f"the header announces {header.events} events, and more follow."
        raise BrokenChain(surplus.line, surplus.seq, problem)
    _require_as_announced(header, last, id_events)


def _require_link(header: Header, entry: Entry, seq: int, head: str) -> None:
    if entry.seq != seq:
        raise ValueError(f"event {entry.seq} stands where {seq} belongs; one was dropped, added or moved.")
    if entry.hash != link(head, entry.digest):
        raise ValueError(f"event {seq} does not match its hash; it was changed after it was written.")
    if header.view == GM and not entry.data:
        raise ValueError(f"event {seq} is withheld, though the header says that the log is full.")


def _require_position(event: Event, seq: int) -> Event:
    if event.seq != seq:
        raise ValueError(f"event {seq} calls itself {event.seq}; one was dropped, added or moved.")
    if (type(event) is Opened) != (seq == 2):
        raise ValueError(f"event {seq} is out of place; the second event, and no other, opens the combat.")
    return event


def _require_as_announced(header: Header, last: Entry, id_events: list[Opened | Forked]) -> None:
    if last.seq < header.events:
        problem = f"the log is cut off after event {last.seq}; the header announces {header.events}."
        raise BrokenChain(last.line, last.seq + 1, problem)
    if last.hash != header.head:
        raise BrokenChain(last.line, last.seq, "the last event's hash is not the header's `head`.")
    opening = next((event for event in id_events if isinstance(event, Opened)), None)
    if opening is None:
        raise BrokenChain(last.line, 2, "the log lacks event 2, which opens the combat.")
    named = id_events[-1]
    if (header.combat, header.ruleset, header.version) != (named.id, opening.ruleset, opening.format):
        problem = "the header names another combat, rule set or format than the log does."
        raise BrokenChain(1, named.seq, problem)
