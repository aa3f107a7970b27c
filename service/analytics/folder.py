"""A folder of tables: TABLE/part-N.FORMAT, and a manifest of the combats in each part.

A part holds whole combats and is never changed. A refresh makes new parts out of sight, moves them in,
switches the manifest and deletes the parts that it no longer names.
"""

import fcntl
import os
import re
import shutil
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct

from events.refusal import Illegal, Malformed, WrongMoment
from projections.analytics.rows import FIRST_TABLES, TABLES, VERSION, Row
from service.analytics.formats import FORMATS, Format, SpreadsheetCsv
from service.analytics.sources import MANIFEST

ROWS_IN_A_PART = 25_000  # held in memory until they are written

_PART_FILE = re.compile(rf"part-(\d+)\.({'|'.join(FORMATS)})")


class Manifest(Struct, kw_only=True):
    """The index of a folder of tables.

    `parts` have each of their combats' receipts. `pseudonyms` tells one secret from another.
    """

    version: int = VERSION
    format: str
    spreadsheet: bool = False
    pseudonyms: str | None
    parts: dict[int, dict[str, str]] = {}

    def file(self, folder: Path, table: str, part: int) -> Path:
        return folder / table / f"part-{part:05}.{self.format}"


class EncodedRows(Struct, frozen=True):
    """One log's `count` rows, as each table's lines in some format."""

    receipt: str
    count: int
    lines: dict[str, bytes]

    @classmethod
    def of(cls, receipt: str, rows: Sequence[Row], format: type[Format]) -> Self:
        by_shape: dict[type[Row], list[Row]] = {shape: [] for shape in TABLES.values()}
        for row in rows:
            by_shape[type(row)].append(row)
        return cls(receipt, len(rows), {name: format.encode(by_shape[it]) for name, it in TABLES.items()})


def read_manifest(folder: Path) -> Manifest:
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
        if manifest.format not in FORMATS:
            raise ValueError("unknown format")
    except (msgspec.DecodeError, ValueError) as error:
        detail = f"{folder / MANIFEST} is damaged ({error}). Export into a new folder."
        raise Malformed("damaged_tables", detail) from None
    return manifest


def altered(file: Path) -> Malformed:
    """The refusal for a table's file that has been changed since it was exported."""
    return Malformed("damaged_tables", f"{file} is not as it was exported. Delete it and export again.")


def write_whole(file: Path, data: bytes) -> None:
    """Replace a file atomically."""
    draft = file.with_name(f".{file.name}.new")
    draft.write_bytes(data)
    draft.replace(file)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Create the folder if need be, and hold its lock. Refuses if another export has it."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise WrongMoment("folder_busy", f"Another export is writing to {folder}.") from None
        yield
    finally:
        os.close(descriptor)


class TableFolder:
    """One refresh of a locked folder. Readers see nothing of it before `publish`."""

    def __init__(self, folder: Path, format: str, pseudonyms: str | None, spreadsheet: bool) -> None:
        self._folder, self._staging = folder, folder / ".staging"
        self.format = SpreadsheetCsv() if spreadsheet else FORMATS[format]()
        self._manifest = Manifest(format=format, spreadsheet=spreadsheet, pseudonyms=pseudonyms)
        earlier = self._existing_manifest()
        self._last_part = max(earlier.parts, default=0)
        self._old_tables = {1: FIRST_TABLES, VERSION: TABLES}.get(earlier.version, {})
        for part, held in earlier.parts.items():
            if self._is_whole(part):  # one that has lost a file is as good as never written
                # Without receipts, an earlier version's combats are read again as soon as a source has them.
                self._manifest.parts[part] = held if earlier.version == VERSION else dict.fromkeys(held, "")
        self._old_parts = list(self._manifest.parts)
        self.receipts = {id: it for held in self._manifest.parts.values() for id, it in held.items()}
        self._unwritten: dict[str, EncodedRows] = {}
        self._unwritten_rows = 0
        self.discard()
        for table in TABLES:
            (self._staging / table).mkdir(parents=True)

    def _existing_manifest(self) -> Manifest:
        wanted = self._manifest
        if not (self._folder / MANIFEST).exists():
            if taken := [table for table in TABLES if (self._folder / table).exists()]:
                detail = f"{self._folder} has a `{taken[0]}` that no export made. Choose another --out."
                raise Illegal("folder_taken", detail)
            return wanted
        earlier = read_manifest(self._folder)
        if earlier.format != wanted.format:
            detail = f"{self._folder} holds {earlier.format} tables. Give that --format, or another --out."
            raise Illegal("other_format", detail)
        if earlier.spreadsheet != wanted.spreadsheet:
            how = "with" if earlier.spreadsheet else "without"
            detail = f"{self._folder} was written {how} --spreadsheet. Do the same, or give another --out."
            raise Illegal("other_format", detail)
        if earlier.pseudonyms != wanted.pseudonyms:
            detail = f"{self._folder} was written with other --pseudonyms. Give the same, or another --out."
            raise Illegal("other_pseudonyms", detail)
        return earlier

    def _is_whole(self, part: int) -> bool:
        files = [self._manifest.file(self._folder, table, part) for table in self._old_tables]
        return bool(files) and all(file.is_file() for file in files)

    def add(self, combat: str, rows: EncodedRows) -> None:
        self._unwritten[combat] = rows
        self._unwritten_rows += rows.count
        if self._unwritten_rows >= ROWS_IN_A_PART:
            self._flush()

    def _new_part(self, held: dict[str, str]) -> int:
        self._last_part += 1
        self._manifest.parts[self._last_part] = held
        return self._last_part

    def _flush(self) -> None:
        part = self._new_part({id: rows.receipt for id, rows in self._unwritten.items()})
        for table, shape in TABLES.items():
            lines = (rows.lines[table] for rows in self._unwritten.values())
            self.format.write(self._manifest.file(self._staging, table, part), shape, lines)
        self._unwritten, self._unwritten_rows = {}, 0

    def _rewrite_without(self, part: int, outdated: Set[str]) -> None:
        kept = {id: receipt for id, receipt in self._manifest.parts.pop(part).items() if id not in outdated}
        if not kept:
            return
        successor = self._new_part(kept)
        for table, shape in TABLES.items():
            source = self._manifest.file(self._folder, table, part)
            file = self._manifest.file(self._staging, table, successor)
            try:
                if table in self._old_tables:
                    self.format.copy(source, file, shape, kept.keys())
                else:
                    self.format.write(file, shape, ())
            except (ValueError, msgspec.DecodeError):
                raise altered(source) from None

    def publish(self, outdated: Set[str]) -> None:
        """Make the refresh visible, dropping the earlier rows of the `outdated` combats."""
        for part in self._old_parts:
            if self._old_tables is not TABLES or not outdated.isdisjoint(self._manifest.parts[part]):
                self._rewrite_without(part, outdated)
        if self._unwritten or not self._manifest.parts:  # even with no combats, every table has its columns
            self._flush()
        if not (self._folder / MANIFEST).exists():  # so that the folder is known as ours if we die here
            self._write_manifest(msgspec.structs.replace(self._manifest, parts={}))
        for table in TABLES:
            (self._folder / table).mkdir(exist_ok=True)
            for file in (self._staging / table).iterdir():
                file.replace(self._folder / table / file.name)
        self._write_manifest(self._manifest)
        for file in [file for table in TABLES for file in (self._folder / table).iterdir()]:
            if (named := _PART_FILE.fullmatch(file.name)) and int(named[1]) not in self._manifest.parts:
                file.unlink()

    def _write_manifest(self, manifest: Manifest) -> None:
        write_whole(self._folder / MANIFEST, msgspec.json.encode(manifest))

    def discard(self) -> None:
        """Delete the staged files that were not published."""
        shutil.rmtree(self._staging, ignore_errors=True)
