"""Tables that version 0.1.0 wrote with pyarrow. If a test fails here, the code is wrong."""

import tarfile
from pathlib import Path

import duckdb
import pytest

from projections.analytics.rows import FIRST_TABLES
from service.analytics.formats import FORMATS
from tests.support.analyst import run, sql

RELEASE = Path(__file__).parent / "0.1.0"
LOGS = [
    RELEASE / f"exports/{game}-{it}.jsonl.gz" for game in ("malleus", "rogues") for it in ("closed", "fork")
]


@pytest.fixture
def released(tmp_path):
    """A folder of the tables of `LOGS` for each format."""
    with tarfile.open(RELEASE / "tables.tar.gz") as archive:
        archive.extractall(tmp_path / "released")
    return tmp_path / "released"


def part(folder, table):
    [file] = (folder / table).iterdir()
    return file


def schema(file):
    """Each column as Parquet stores it, with a time's unit and zone, and the type that DuckDB reads."""
    stored = """SELECT name, type, repetition_type, if(converted_type LIKE 'TIME%', logical_type, NULL)
                FROM parquet_schema(?) OFFSET 1"""
    return [duckdb.execute(it, [str(file)]).fetchall() for it in (stored, "DESCRIBE FROM read_parquet(?)")]


def rows(file):
    return duckdb.execute("FROM read_parquet(?)", [str(file)]).fetchall()


def test_parquet_has_the_same_columns_and_rows_in_the_same_order(released, tmp_path):
    run("export", *LOGS, "--out", tmp_path / "new")
    for table in FIRST_TABLES:
        old, new = part(released / "parquet", table), part(tmp_path / "new", table)
        assert (schema(new), rows(new)) == (schema(old), rows(old)), table


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_text_has_the_same_bytes(format, released, tmp_path):
    run("export", *LOGS, "--format", format, "--out", tmp_path / "new")
    for table in FIRST_TABLES:
        assert part(tmp_path / "new", table).read_bytes() == part(released / format, table).read_bytes(), (
            table
        )


@pytest.mark.parametrize("format", FORMATS)
def test_a_refresh_keeps_the_rows_of_combats_whose_logs_are_gone(format, released):
    folder, query = released / format, "FROM all_rolls ORDER BY key"
    before, refresh = sql(folder, query), ("export", LOGS[0], "--format", format, "--out", folder)
    assert "1 written, 0 unchanged, 0 removed" in run(*refresh, "--keep").stdout
    assert sql(folder, query) == before
    # What was kept lacks the newer tables' rows, so it is read again once its log is there.
    assert "1 written, 1 unchanged, 2 removed" in run(*refresh, LOGS[1]).stdout


def test_a_rewritten_parquet_part_has_the_same_columns(released):
    before = {table: schema(part(released / "parquet", table)) for table in FIRST_TABLES}
    run("export", LOGS[0], "--out", released / "parquet", "--keep")
    for table in FIRST_TABLES:
        assert [schema(file) for file in (released / "parquet" / table).iterdir()] == [before[table]] * 2
