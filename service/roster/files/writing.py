"""Writes a table as CSV or XLSX."""

import csv
import re
from collections.abc import Callable, Mapping, Sequence
from io import BytesIO, StringIO
from typing import Literal, NamedTuple

from xlsxwriter import Workbook

from events.refusal import Illegal
from service.roster.files.formulas import guarded

Written = str | int | float | bool
Rows = Sequence[Mapping[str, Written]]
FormatName = Literal["csv", "xlsx"]

_MAX_XLSX_TEXT = 32_767
_MAX_XLSX_CHOICES = 255  # characters in the list of a drop-down


class Heading(NamedTuple):
    """A column to write. A workbook formats it as text if it `is_text`, and offers its `choices`."""

    name: str
    is_text: bool = False
    choices: tuple[str, ...] = ()


class Format(NamedTuple):
    """A file format's media type, and the function that writes it."""

    media_type: str
    write: Callable[[Sequence[Heading], Rows], bytes]


def csv_text(value: Written) -> str:
    """A value as it stands in a CSV file."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return guarded(value)
    return re.sub(r"\.\d{3}$", r"\g<0>0", str(value))  # 1.234 could be a thousand and more


def _csv(headings: Sequence[Heading], rows: Rows) -> bytes:
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(heading.name for heading in headings)
    writer.writerows([csv_text(row.get(heading.name, "")) for heading in headings] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel reads it in the local code page


def _xlsx(headings: Sequence[Heading], rows: Rows) -> bytes:
    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Roster")
        # In a column of text, what is typed later stays text too: +2, 1-3 or @dex.
        bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        for index, heading in enumerate(headings):
            sheet.set_column(index, index, None, text if heading.is_text else None)
            sheet.write_string(0, index, heading.name, bold)
            if 0 < len(",".join(heading.choices)) <= _MAX_XLSX_CHOICES:
                choices = {"validate": "list", "source": list(heading.choices), "show_error": False}
                sheet.data_validation(1, index, sheet.xls_rowmax - 1, index, choices)
            for number, row in enumerate(rows, 1):
                match row.get(heading.name):
                    case str(value):
                        sheet.write_string(number, index, _xlsx_text(value), text)
                    case bool(value):
                        sheet.write_string(number, index, csv_text(value))
                    case int(value) | float(value):
                        sheet.write_number(number, index, value)
        sheet.freeze_panes(1, 1)
        sheet.autofit()
    return file.getvalue()


def _xlsx_text(text: str) -> str:
    """A string cell is never a formula, so only text that reading would change needs its apostrophe."""
    if len(text) >= _MAX_XLSX_TEXT:
        raise Illegal("roster_too_large", "A sheet is too long for a workbook's cell. Ask for CSV.")
    return guarded(text) if text.startswith("'") or text == "-" else text


FORMATS: dict[FormatName, Format] = {
    "csv": Format("text/csv", _csv),
    "xlsx": Format("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _xlsx),
}
