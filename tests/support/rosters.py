"""Roster files for tests, and what reading one gives."""

from io import BytesIO

import pytest
from xlsxwriter import Workbook

from service.roster.errors import BadRoster
from service.roster.reading import Upload, read_roster
from tests.support.service import ROOT

EXAMPLE = (ROOT / "examples/roster.csv").read_text(encoding="utf-8")


def entries(file, present=(), ruleset="malleus", **said):
    data = file.encode() if isinstance(file, str) else file
    return [line.entry for line in read_roster(ruleset, Upload(data, **said), present).lines]


def errors(file, present=(), ruleset="malleus"):
    with pytest.raises(BadRoster) as raised:
        entries(file, present, ruleset)
    return raised.value.errors


def workbook(**worksheets):
    """An XLSX file. A worksheet is its rows, or a function that fills it."""
    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        for name, rows in worksheets.items():
            sheet = book.add_worksheet(name)
            if callable(rows):
                rows(sheet)
            else:
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
    return file.getvalue()
