"""A table: a header row, which may stand below a title, and the rows under it."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date, time, timedelta
from itertools import islice
from typing import NamedTuple

from events.names import one_line
from service.roster.errors import too_large
from service.roster.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_TITLE_ROWS

Cell = str | int | float | bool | date | time | timedelta
# How many of a row's cells are headings that the reader knows, or 0 if the row cannot be the header.
HeaderScore = Callable[[Sequence[str]], int]


class Header(NamedTuple):
    """The row that names the columns. Rows are numbered from 1."""

    number: int
    headings: list[str]
    score: int


class Row(NamedTuple):
    """A row's number, and those of its cells that hold something, by the index of their column."""

    number: int
    cells: dict[int, Cell]


class Table(NamedTuple):
    """A header, and the rows below it that are not empty."""

    header: Header
    rows: list[Row]


def find_header(rows: Iterable[Sequence[Cell]], score: HeaderScore) -> Header | None:
    """The first of the top rows that is most like a header, if any is."""
    top = islice(rows, MAX_TITLE_ROWS + 1)
    texts = ([one_line(str(cell)) for cell in row[: MAX_COLUMNS + 1]] for row in top)
    headers = (Header(number, row, score(row)) for number, row in enumerate(texts, 1))
    return max((header for header in headers if header.score), key=lambda it: it.score, default=None)


def table_under(header: Header, rows: Iterable[Sequence[Cell]]) -> Table:
    """The table of the rows that follow a header. It stops reading at the first row past a limit."""
    if any(header.headings[MAX_COLUMNS:]):
        raise _too_wide(header.number)
    kept: list[Row] = []
    count = 0
    for number, row in enumerate(rows, header.number + 1):
        cells = {index: cell for index, cell in enumerate(row) if cell != "" and one_line(str(cell))}
        if not cells:
            continue
        count += len(cells)
        if max(cells) >= MAX_COLUMNS:
            raise _too_wide(number)
        if len(kept) == MAX_ROWS:
            raise too_large(f"A roster has at most {MAX_ROWS:,} rows below its header.")
        if count > MAX_CELLS:
            raise too_large(f"A roster has at most {MAX_CELLS:,} filled cells. Split the file.")
        kept.append(Row(number, cells))
    return Table(header, kept)


def _too_wide(row: int) -> Exception:
    return too_large(f"A roster has at most {MAX_COLUMNS} columns, and row {row} has more.")
