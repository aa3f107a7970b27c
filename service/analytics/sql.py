"""What writing and reading the tables with DuckDB share."""

from collections.abc import Iterable
from pathlib import Path

import duckdb

from projections.analytics.columns import Kind

TYPES: dict[Kind, str] = {
    "text": "VARCHAR",
    "integer": "BIGINT",
    "number": "DOUBLE",
    "flag": "BOOLEAN",
    "time": "TIMESTAMPTZ",
    "texts": "VARCHAR[]",
    "integers": "BIGINT[]",
}


def connect() -> duckdb.DuckDBPyConnection:
    """An in-memory database that keeps time in UTC, and downloads no extension."""
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    return connection.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")


def quoted(text: str) -> str:
    """The text as an SQL string literal, since a view cannot take parameters."""
    return "'" + text.replace("'", "''") + "'"


def exactly(files: Iterable[Path]) -> str:
    """The arguments that make DuckDB read these files, taking nothing in their paths for a pattern."""
    literal = ("".join(f"[{c}]" if c in "*?[" else c for c in str(file.absolute())) for file in files)
    return f"[{', '.join(map(quoted, literal))}], hive_partitioning = false"
