"""Logs that are yet to be read, and finding them among files."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from events.log.files import export
from events.log.values import LOG_ID
from events.refusal import Malformed, Missing, Refusal

OnRefusal = Callable[[str, Refusal], None]

MANIFEST = "clashlog-tables.json"  # marks a folder of tables, whose .jsonl files are not logs


class Unreachable(Refusal):
    """The service cannot be used at all, so there is no point in going on to the next combat."""


class LogRef(Struct, frozen=True):
    """A log that has not been read yet. `place` names it in errors, and `receipt` tells if it has changed."""

    place: str
    combat: str
    receipt: str
    events: int
    fetch: Callable[[], bytes]


def full_log(data: bytes, combat: str) -> export.Log:
    """Parse a combat's log, refusing a seat's export or another combat's."""
    log = export.parse(data)
    _require_full(log.header)
    if log.header.combat != combat:
        raise Malformed("damaged_log", f"This is the log of another combat, {log.header.combat}.")
    return log


def _require_full(header: export.Header) -> None:
    if header.view != "gm":
        detail = "This is a seat's export, which lacks secret events. Use the game master's."
        raise Malformed("partial_log", detail)
    if not LOG_ID.fullmatch(header.combat):
        raise Malformed("damaged_log", "Line 1: a combat's id is 20 hexadecimal digits.")


def from_files(paths: Iterable[Path], on_refusal: OnRefusal) -> Iterator[LogRef]:
    """The logs in these files and folders. Of several exports of one combat, only the longest."""
    longest: dict[str, LogRef] = {}
    for file in (file for path in paths for file in _files_in(path)):
        try:
            header = header_of(file)
            _require_full(header)
        except Refusal as refusal:
            on_refusal(file, refusal)
            continue
        if header.combat not in longest or longest[header.combat].events < header.events:
            fetch = partial(export.contents_of, file)
            longest[header.combat] = LogRef(file, header.combat, header.head, header.events, fetch)
    yield from longest.values()


def _files_in(path: Path) -> list[str]:
    if not path.is_dir():
        return [str(path)]
    files: list[str] = []
    for folder, folders, names in os.walk(path):
        folders[:] = [] if MANIFEST in names else [name for name in folders if not name.startswith(".")]
        # A Mac leaves a hidden twin beside each file that it copies.
        logs = (name for name in names if name.lower().endswith(export.SUFFIXES) and not name.startswith("."))
        files += (f"{folder}{os.sep}{name}" for name in logs)
    if not files and (path / MANIFEST).is_file():
        raise Missing("no_logs", f"{path} holds tables. Give the logs or the service that they came from.")
    if not files:
        raise Missing("no_logs", f"There is no exported log (.jsonl) in {path}.")
    return sorted(files)


def header_of(file: Path | str) -> export.Header:
    """An export's header, read from the first line alone if the file is as it was written."""
    with suppress(OSError, UnicodeError, msgspec.DecodeError, RecursionError), Path(file).open("rb") as lines:
        return msgspec.json.decode(lines.readline(4096), type=export.Header)
    return export.scan(export.contents_of(file))[0]
