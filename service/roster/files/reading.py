"""Reads the table in a file of any of the formats, which its first bytes tell apart."""

from service.roster.errors import unreadable
from service.roster.files.delimited import read_delimited
from service.roster.files.table import HeaderScore, Table
from service.roster.files.workbook import read_workbook
from service.roster.limits import MAX_TITLE_ROWS

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def read_table(data: bytes, score: HeaderScore, encoding: str | None, worksheet: str | None) -> Table:
    """The table in a CSV, XLSX or ODS file. `encoding` matters only to CSV, and `worksheet` to the others."""
    if not data.strip():
        raise unreadable("The file is empty. A roster is a CSV, XLSX or ODS file.")
    if data.startswith(_COMPOUND_FILE):
        raise unreadable("This is an old XLS workbook, or has a password. Save it as XLSX, without one.")
    if data.startswith(b"--") and b"content-disposition: form-data" in data[:200].lower():
        raise unreadable("This is a form upload. Send the file itself as the body: curl --data-binary @FILE.")
    if data.startswith(_ZIP):
        table = read_workbook(data, score, worksheet)
    else:
        table = read_delimited(data, score, encoding)
    if table is None:
        raise unreadable(
            "The file has no header. A roster is CSV, XLSX or ODS, and has a row of headings, with `name`, "
            f"`id` or `preset` among them, below at most {MAX_TITLE_ROWS} other rows."
        )
    return table
