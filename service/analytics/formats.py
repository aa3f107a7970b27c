"""Rows as Parquet, CSV and JSON Lines files."""

import csv
import errno
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence, Set
from datetime import datetime
from functools import cached_property
from pathlib import Path

import duckdb
import msgspec
from msgspec.structs import astuple

from events.log.chain import canonical
from events.refusal import Malformed
from projections.analytics.columns import columns_of
from projections.analytics.rows import Row
from service.analytics import sql

# What a spreadsheet may take for a formula, even after blanks. An apostrophe is guarded too, so that
# dropping the first one always gives the text back.
_FORMULA = re.compile(r"[\t\r\n']|[\s\x00-\x1f\ufeff\u200b]*[-=+@＝＋－＠]")


class Format(ABC):
    """A file format for tables. Each log's rows are encoded on their own, and a file is written of many."""

    @classmethod
    def encode(cls, rows: Sequence[Row]) -> bytes:
        """One table's rows as lines, to be joined with others and given to `write`."""
        return msgspec.json.Encoder().encode_lines(rows)

    @abstractmethod
    def write(self, file: Path, shape: type[Row], lines: Iterable[bytes]) -> None: ...

    @abstractmethod
    def copy(self, source: Path, file: Path, shape: type[Row], combats: Set[str]) -> None:
        """Copy only the rows of these combats. Raises `ValueError` if `source` is not as it was written."""


def _write(file: Path, lines: Iterable[bytes]) -> None:
    with file.open("wb") as out:
        out.writelines(lines)


class JsonLines(Format):
    """JSON Lines, with an object for each row."""

    def write(self, file: Path, shape: type[Row], lines: Iterable[bytes]) -> None:
        _write(file, lines)

    def copy(self, source: Path, file: Path, shape: type[Row], combats: Set[str]) -> None:
        with source.open("rb") as lines:
            _write(file, (line for line in lines if msgspec.json.decode(line, type=Row).combat in combats))


class Parquet(Format):
    """Parquet, compressed with Zstandard. DuckDB makes it of JSON Lines."""

    # Only so does DuckDB write milliseconds in UTC: its TIMESTAMPTZ is in microseconds.
    _TYPES = sql.TYPES | {"time": "TIMESTAMP_MS"}
    _OPTIONS = "FORMAT parquet, COMPRESSION zstd, TIMESTAMP_IS_ADJUSTED_TO_UTC true"

    @cached_property
    def _duckdb(self) -> duckdb.DuckDBPyConnection:
        return sql.connect().execute("SET threads = 1")  # the other cores are reading logs

    def write(self, file: Path, shape: type[Row], lines: Iterable[bytes]) -> None:
        path, draft = str(file.absolute()), file.with_suffix(".jsonl")
        _require_text(path)
        _write(draft, lines)
        types = {column.name: self._TYPES[column.kind] for column in columns_of(shape)}
        rows = f"FROM read_json({sql.exactly([draft])}, format = 'newline_delimited', columns = {types})"
        try:
            self._duckdb.execute(f"COPY ({rows}) TO {sql.quoted(path)} ({self._OPTIONS})")
        except duckdb.IOException as error:
            raise OSError(errno.EIO, str(error)) from None
        except duckdb.InvalidInputException as error:  # only a forged log has a number beyond 64 bits
            raise Malformed("damaged_log", f"A log holds a value that no table can: {error}") from None
        draft.unlink()

    def copy(self, source: Path, file: Path, shape: type[Row], combats: Set[str]) -> None:
        # By way of JSON: from Parquet, DuckDB would mark each column that has no null as required.
        rows = f"SELECT to_json(it) FROM read_parquet({sql.exactly([source])}) it WHERE combat IN ?"
        _require_text(str(source.absolute()))
        try:
            kept = self._duckdb.execute(rows, [list(combats)]).fetchall()
        except duckdb.Error as error:
            raise ValueError(error) from None
        self.write(file, shape, (f"{row}\n".encode() for (row,) in kept))


def _require_text(path: str) -> None:
    if re.search("[\ud800-\udfff]", path):
        raise Malformed("bad_folder", "The path to a folder of Parquet files must be UTF-8 text.")


class Csv(Format):
    """CSV in which text is always quoted, null is an empty cell, and a list is JSON."""

    _MARK, _ZONE = "", "Z"

    @classmethod
    def encode(cls, rows: Sequence[Row]) -> bytes:
        return "".join(f"{','.join(map(cls._cell, astuple(row)))}\n" for row in rows).encode()

    def write(self, file: Path, shape: type[Row], lines: Iterable[bytes]) -> None:
        headings = ",".join(_in_quotes(column.name) for column in columns_of(shape))
        _write(file, [f"{self._MARK}{headings}\n".encode(), *lines])

    def copy(self, source: Path, file: Path, shape: type[Row], combats: Set[str]) -> None:
        names = [column.name for column in columns_of(shape)]
        with source.open(encoding="utf-8-sig", newline="") as lines:
            records = _records(lines)
            if next(records, ("", []))[1] != names:
                raise ValueError("other headings")
            rows = ((text, dict(zip(names, cells, strict=True))) for text, cells in records if cells)
            self.write(file, shape, (text.encode() for text, row in rows if row["combat"] in combats))

    @classmethod
    def _cell(cls, value: object) -> str:
        match value:
            case str():
                return _in_quotes(f"'{value}" if _FORMULA.match(value) else value)
            case None:
                return ""
            case int():
                return str(value).lower()
            case tuple():
                return _in_quotes(msgspec.json.encode(value).decode())
            case datetime():
                return value.isoformat(" ", "milliseconds").replace("+00:00", cls._ZONE)
        return canonical(value).decode()


class SpreadsheetCsv(Csv):
    """CSV for Excel, which needs a byte order mark to know UTF-8, and takes a time with a zone for text."""

    _MARK, _ZONE = "\ufeff", ""


def _in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _records(lines: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    """Each CSV record's text and cells. Only the text tells a null from an empty string."""
    text = ""
    for line in lines:
        text += line
        if text.count('"') % 2 == 0:
            try:
                yield text.rstrip("\r\n") + "\n", next(csv.reader([text]))
            except csv.Error as error:
                raise ValueError(error) from None
            text = ""
    if text:
        raise ValueError("cut off")


FORMATS: dict[str, type[Format]] = {"parquet": Parquet, "csv": Csv, "jsonl": JsonLines}
