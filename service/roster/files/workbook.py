"""Reads the table in an XLSX or ODS workbook."""

import re
import zlib
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter.utility import xl_rowcol_to_cell

from events.names import spelled_as
from service.roster.errors import quoted, too_large, unreadable
from service.roster.files.table import Cell, HeaderScore, Table, find_header, table_under
from service.roster.limits import MAX_AREA, MAX_UNZIPPED_BYTES, MAX_ZIP_MEMBERS

# calamine reads a failed formula as an empty cell, which would quietly stand for the preset's figure.
# These turn it into its error's text: in XLSX, in XLSX that no spreadsheet has calculated, and in ODS.
_FAILED_FORMULAS = (
    (re.compile(rb'(<c [^<>]*)\bt="e"'), rb'\1t="str"'),
    (
        re.compile(rb'(<c r="\w+"(?: s="\d+")?)><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'),
        rb'\1 t="str"><v>#UNCALCULATED!</v></c>',
    ),
    (re.compile(rb' office:string-value="" calcext:value-type="error"'), b""),
)
_AREA_ADVICE = f"may span at most {MAX_AREA:,} cells. Delete what lies far from the roster."


def read_workbook(data: bytes, score: HeaderScore, worksheet: str | None) -> Table | None:
    """The table on the named worksheet, or else on the only visible one that has a header."""
    try:
        with CalamineWorkbook.from_filelike(_unzipped(data)) as book:
            grids = ((name, _grid(book.get_sheet_by_name(name))) for name in _worksheets(book, worksheet))
            found = {name: (header, grid) for name, grid in grids if (header := find_header(grid, score))}
    except (CalamineError, BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        if "limit exceeded" in str(error):  # calamine's own, which has no exception of its own
            raise too_large(f"A worksheet {_AREA_ADVICE}") from None
        detail = "This is no XLSX or ODS workbook, or it is damaged or has a password. Save it again."
        raise unreadable(detail) from None
    # A worksheet of notes or addresses may have a `name` column too, and nothing else of a roster.
    names = [name for name, (header, _) in found.items() if header.score > 1] or list(found)
    if len(names) > 1:
        detail = (
            f"Several worksheets hold a roster: {', '.join(map(quoted, names))}. Name one as `worksheet`."
        )
        raise unreadable(detail, "worksheet")
    if not names:
        return None
    header, grid = found[names[0]]
    return table_under(header, grid[header.number :])


def _unzipped(data: bytes) -> BytesIO:
    """The same archive without compression, so that no more is ever inflated than its directory admits to."""
    plain = BytesIO()
    with ZipFile(BytesIO(data)) as source, ZipFile(plain, "w") as target:
        members = {member.filename: member for member in source.infolist()}
        if (
            len(members) > MAX_ZIP_MEMBERS
            or sum(it.file_size for it in members.values()) > MAX_UNZIPPED_BYTES
        ):
            raise too_large(
                f"Unzipped, a workbook has at most {MAX_UNZIPPED_BYTES:,} bytes in {MAX_ZIP_MEMBERS:,} "
                "parts. Save the roster's worksheet alone, or as CSV."
            )
        for name, member in members.items():
            with source.open(member) as file:
                part = file.read(member.file_size)
            for pattern, replacement in _FAILED_FORMULAS:
                part = pattern.sub(replacement, part)
            target.writestr(name, part)
    plain.seek(0)
    return plain


def _worksheets(book: CalamineWorkbook, wanted: str | None) -> list[str]:
    sheets = {it.name: it for it in book.sheets_metadata if it.typ == SheetTypeEnum.WorkSheet}
    if wanted is None:
        return [name for name, sheet in sheets.items() if sheet.visible == SheetVisibleEnum.Visible]
    if (name := spelled_as(wanted, sheets)) not in sheets:
        detail = f"There is no worksheet {quoted(wanted)}. There are {', '.join(map(quoted, sheets))}."
        raise unreadable(detail, "worksheet")
    return [name]


def _grid(sheet: CalamineSheet) -> list[list[Cell]]:
    """A worksheet's cells from A1. A cell that is merged over several rows counts in each of them."""
    last_row, last_column = sheet.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > MAX_AREA:
        raise too_large(
            f"The worksheet {quoted(sheet.name)} reaches to {xl_rowcol_to_cell(last_row, last_column)}, and "
            f"{_AREA_ADVICE}"
        )
    grid: list[list[Cell]] = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in grid[top + 1 : bottom + 1]:
            row[left : left + 1] = grid[top][left : left + 1]
    return grid
