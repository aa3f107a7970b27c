"""Rows as Parquet, CSV and JSON Lines files."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence, Set
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
from pyarrow import csv, parquet

from projections.analytics.columns import Column, Kind, columns_of
from projections.analytics.rows import Row

_TYPES: dict[Kind, Any] = {
    "text": pa.string(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "flag": pa.bool_(),
    "time": pa.timestamp("ms", "UTC"),
    "texts": pa.list_(pa.string()),
    "integers": pa.list_(pa.int64()),
}
# What a spreadsheet may take for a formula, even after blanks. An apostrophe is guarded too, so that
# dropping the first one always gives the text back.
_FORMULA = re.compile(r"[\t\r\n']|[\s\x00-\x1f\ufeff\u200b]*[-=+@＝＋－＠]")


class Format(ABC):
    """A file format for tables."""

    @abstractmethod
    def write(self, file: Path, shape: type[Row], rows: Sequence[Row]) -> None: ...

    @abstractmethod
    def copy(self, source: Path, file: Path, shape: type[Row], combats: Set[str]) -> None:
        """Copy only the rows of these combats."""


def _only(table: Any, combats: Set[str]) -> Any:
    return table.filter(pa.array([id in combats for id in table["combat"].to_pylist()], pa.bool_()))


class Parquet(Format):
    """Parquet, compressed with Zstandard."""

    def write(self, file: Path, shape: type[Row], rows: Sequence[Row]) -> None:
        columns = {
            column.name: pa.array([getattr(row, column.name) for row in rows], _TYPES[column.kind])
            for column in columns_of(shape)
        }
        parquet.write_table(pa.table(columns), file, compression="zstd")

    def copy(self, source: Path, file: Path, shape: type[Row], combats: Set[str]) -> None:
        parquet.write_table(_only(parquet.ParquetFile(source).read(), combats), file, compression="zstd")


class Csv(Format):
    """CSV in which text is always quoted, null is an empty cell, and a list is JSON."""

    def write(self, file: Path, shape: type[Row], rows: Sequence[Row]) -> None:
        columns = {
            column.name: pa.array([self._cell(getattr(row, column.name)) for row in rows], self._type(column))
            for column in columns_of(shape)
        }
        csv.write_csv(pa.table(columns), file)

    def copy(self, source: Path, file: Path, shape: type[Row], combats: Set[str]) -> None:
        types = csv.ConvertOptions(
            column_types={column.name: self._type(column) for column in columns_of(shape)},
            null_values=[""],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        )
        lines = csv.ParseOptions(newlines_in_values=True)
        csv.write_csv(_only(csv.read_csv(source, parse_options=lines, convert_options=types), combats), file)

    @staticmethod
    def _type(column: Column) -> Any:
        return _TYPES["text" if column.kind in ("texts", "integers") else column.kind]

    @staticmethod
    def _cell(value: object) -> object:
        if isinstance(value, tuple):
            return msgspec.json.encode(value).decode()
        return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


class JsonLines(Format):
    """JSON Lines, with an object for each row."""

    def write(self, file: Path, shape: type[Row], rows: Sequence[Row]) -> None:
        file.write_bytes(msgspec.json.Encoder().encode_lines(rows))

    def copy(self, source: Path, file: Path, shape: type[Row], combats: Set[str]) -> None:
        with source.open("rb") as lines, file.open("wb") as kept:
            kept.writelines(line for line in lines if msgspec.json.decode(line, type=Row).combat in combats)


FORMATS: dict[str, Format] = {"parquet": Parquet(), "csv": Csv(), "jsonl": JsonLines()}
