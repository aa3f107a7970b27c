"""A folder of tables as DuckDB views: `all_rolls` has every row, and `rolls` those that were asked for."""

import re
from importlib import resources
from itertools import count
from pathlib import Path
from typing import Any

import duckdb
from msgspec import Struct

from events.refusal import Malformed
from projections.analytics.columns import Column, columns_of
from projections.analytics.rows import FIRST_TABLES, TABLES, VERSION
from service.analytics.folder import altered, read_manifest
from service.analytics.sql import TYPES, connect, exactly, quoted

Records = list[dict[str, Any]]

# What a fork inherited of these is still there as it plays on.
_LASTING = ("combatants", "seats", "characters")


class Scope(Struct, frozen=True, kw_only=True):
    """Which rows the views include. With `tags`, only those of combats that have them all."""

    voided: bool = False
    demo: bool = False
    inherited: bool = False
    tags: tuple[str, ...] = ()


class Database:
    """An in-memory DuckDB database with views of a folder of tables."""

    def __init__(self, folder: Path, scope: Scope) -> None:
        manifest = read_manifest(folder)
        if manifest.version not in (1, VERSION) or not manifest.parts:
            raise Malformed("old_tables", f"{folder} is unfinished or of another release. Export it again.")
        self._duckdb = connect()
        self.is_old = manifest.version != VERSION
        self._files: list[Path] = []
        for table, shape in TABLES.items():
            parts = () if self.is_old and table not in FIRST_TABLES else manifest.parts
            files = [manifest.file(folder.absolute(), table, part) for part in parts]
            if lost := next((file for file in files if not file.is_file()), None):
                raise Malformed("damaged_tables", f"{lost} is missing. Export again to restore it.")
            self._files += files
            columns = columns_of(shape)
            if manifest.format == "csv":
                _require_headings(files, columns)
            self.records(f"CREATE VIEW all_{table} AS {_select_from_files(manifest.format, files, columns)}")
            self.records(
                f"CREATE VIEW {table} AS FROM all_{table} WHERE {_where_clause(table, columns, scope)}"
            )
        self.records(resources.files(__package__).joinpath("views.sql").read_text("utf-8"))

    def query(self, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Run SQL, and return the columns' names and the rows."""
        if re.search("[\ud800-\udfff]", sql):
            raise Malformed("bad_query", "A query, a tag and a folder's name must be UTF-8 text.")
        try:
            result = self._duckdb.sql(sql)
            if result is None:
                return [], []
            return _unique_names(result.columns), result.fetchall()
        except (duckdb.Error, ValueError, OverflowError) as error:
            problem = str(error).partition("\n\nLINE")[0]
            if file := next((file for file in self._files if str(file) in problem), None):
                raise altered(file) from None
            raise Malformed("bad_query", problem) from None

    def records(self, sql: str) -> Records:
        """Run SQL, and return each row as a dict."""
        names, rows = self.query(sql)
        return [dict(zip(names, row, strict=True)) for row in rows]

    def close(self) -> None:
        self._duckdb.close()


def _unique_names(names: list[str]) -> list[str]:
    """The names with repeats numbered. A join can repeat a name, and a record would keep only the last."""
    found: list[str] = []
    for name in names:
        others = (f"{name}_{number}" for number in count(1))
        found.append(next(it for it in others if it not in names + found) if name in found else name)
    return found


def _require_headings(files: list[Path], columns: tuple[Column, ...]) -> None:
    """Refuse CSV files whose headings have changed.

    CSV is read by position. Saved with semicolons or moved columns, it could give wrong rows or none.
    """
    headings = ",".join(column.name for column in columns)
    for file in files:
        with file.open(encoding="utf-8-sig", errors="replace") as lines:
            if lines.readline(4096).rstrip().replace('"', "") != headings:
                raise altered(file)


def _select_from_files(format: str, files: list[Path], columns: tuple[Column, ...]) -> str:
    if not files:
        nulls = (f'NULL::{TYPES[column.kind]} AS "{column.name}"' for column in columns)
        return f"SELECT {', '.join(nulls)} LIMIT 0"
    source = exactly(files)
    if format == "parquet":
        return f"FROM read_parquet({source})"
    types = {column.name: TYPES[column.kind] for column in columns}
    if format == "jsonl":
        return f"FROM read_json({source}, format = 'newline_delimited', columns = {types})"
    types = {name: "JSON" if kind.endswith("[]") else kind for name, kind in types.items()}
    dialect = "auto_detect = false, header = true, escape = '\"', allow_quoted_nulls = false"
    return (
        f"SELECT {', '.join(map(_csv_column, columns))} FROM read_csv({source}, {dialect}, columns = {types})"
    )


def _csv_column(column: Column) -> str:
    """The SQL that reads a CSV column: it parses a list, and drops the apostrophe that guards a formula."""
    name = f'"{column.name}"'
    value = f"regexp_replace({name}, '^''', '')" if column.kind == "text" else f"{name}::{TYPES[column.kind]}"
    return f"{value} AS {name}"


def _where_clause(table: str, columns: tuple[Column, ...], scope: Scope) -> str:
    flags = {
        "voided": scope.voided,
        "demo": scope.demo,
        "inherited": scope.inherited or table in _LASTING,
    }
    conditions = [f"NOT {column.name}" for column in columns if flags.get(column.name) is False]
    conditions += (f"list_contains(tags, {quoted(tag)})" for tag in scope.tags)
    return " AND ".join(conditions) or "true"
