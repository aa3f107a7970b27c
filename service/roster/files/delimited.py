"""Reads the table in a CSV file, whatever its separator."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice

from events.text import encoding_of
from service.roster.errors import quoted, unreadable
from service.roster.files.table import HeaderScore, Table, find_header, table_under

_SEPARATORS = ",;\t|:"
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^\r\n"])', re.IGNORECASE)  # Excel's own first line
_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)  # comes along from a chat or a README


def read_delimited(data: bytes, score: HeaderScore, encoding: str | None) -> Table | None:
    """The table in a text file, or None if it has no header. The separator is the one that gives the best."""
    text = _FENCE.sub("", _decoded(data, encoding))
    declared = _DECLARED_SEPARATOR.match(text)
    headers = {
        separator: header
        for separator in (declared[1] if declared else "") + _SEPARATORS
        if (header := find_header(_top_rows(StringIO(text, newline=""), separator), score))
    }
    if not headers:
        return None
    separator, header = max(headers.items(), key=lambda found: found[1].score)
    lines = StringIO(text, newline="")
    list(islice(_top_rows(lines, separator), header.number))
    return table_under(header, _rows(lines, separator, header.number))


def _decoded(data: bytes, encoding: str | None) -> str:
    marked = encoding_of(data)
    codec = encoding if encoding and marked == "utf-8" else marked  # a byte order mark is never wrong
    try:
        return data.decode(codec).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = len((data[: error.start] + b".").splitlines())
        detail = (
            f"Line {line} is not {codec.upper()} text, and a file does not say what else it is. Save it as "
            "CSV UTF-8 or as XLSX, or give its `encoding`, such as windows-1252 or windows-1251."
        )
    except (LookupError, ValueError):
        detail = f"There is no encoding {quoted(codec)}. Give one such as windows-1252 or shift_jis."
    raise unreadable(detail, "encoding")


def _top_rows(lines: StringIO, separator: str) -> Iterator[list[str]]:
    """Rows read leniently, since a title may hold any quotes and the separator may be the wrong one."""
    with suppress(csv.Error):
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _rows(lines: StringIO, separator: str, number: int) -> Iterator[list[str]]:
    """The rows after row `number`, read strictly, since a stray quote would swallow letters or whole rows."""
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            yield row
    except csv.Error as error:
        raise unreadable(
            f"Row {number + 1} is not CSV: {error}. A cell that starts with a quote must end with one, and "
            'a quote inside it is written twice: """Red"" Erik".'
        ) from None
