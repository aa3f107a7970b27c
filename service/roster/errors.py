"""What can be wrong with a roster, and where in the file it is."""

from msgspec import Struct
from xlsxwriter.utility import xl_rowcol_to_cell

from events.refusal import Illegal, Malformed, Refusal, WrongMoment
from service.roster.limits import MAX_ERRORS
from service.runtime.overload import TooLarge

_QUOTED_LENGTH = 60
_ERRORS_IN_DETAIL = 3


class RosterRemark(Struct, frozen=True):
    """An error or a warning about one place in a roster.

    `row` counts from 1, as a spreadsheet does, and `column` is the heading. `cell`, such as `C4`, is null if
    the file has no such column.
    """

    row: int
    column: str | None
    cell: str | None
    detail: str

    def __str__(self) -> str:
        column = f", column {quoted(self.column)}" if self.column else ""
        return f"Row {self.row}{column}{f' ({self.cell})' if self.cell else ''}: {self.detail}"


class RowsRefused(Refusal):
    """The base of the refusals that list errors by their place in a roster."""

    def __init__(self, code: str, errors: list[RosterRemark]) -> None:
        self.errors = errors[:MAX_ERRORS]
        count = "1 error" if len(errors) == 1 else f"{len(errors):,} errors"
        first = " ".join(map(str, errors[:_ERRORS_IN_DETAIL]))
        super().__init__(code, f"The roster has {count}, so nothing was imported. {first}")


class BadRoster(RowsRefused, Illegal):
    """A roster with errors in its headings or rows."""

    def __init__(self, errors: list[RosterRemark]) -> None:
        super().__init__("bad_roster", errors)


class UntimelyRoster(RowsRefused, WrongMoment):
    """A roster that is sound, but would change characters whom a fight holds."""

    def __init__(self, errors: list[RosterRemark]) -> None:
        super().__init__("in_a_fight", errors)


def remark(row: int, index: int | None, heading: str | None, detail: str) -> RosterRemark:
    """A remark on the cell in `row`, counted from 1, and the column at `index`, counted from 0."""
    return RosterRemark(row, heading, None if index is None else xl_rowcol_to_cell(row - 1, index), detail)


def quoted(text: object) -> str:
    """A cell's text for a message: in backticks, and cut short if it is long."""
    text = str(text)
    return f"`{text[:_QUOTED_LENGTH]}…`" if len(text) > _QUOTED_LENGTH else f"`{text}`"


def unreadable(detail: str, field: str | None = None) -> Malformed:
    """The refusal of a file that holds no table. `field` is the parameter that could help."""
    return Malformed("unreadable_roster", detail, field=field)


def too_large(detail: str) -> TooLarge:
    """The refusal of a file that is past a limit."""
    return TooLarge("roster_too_large", detail)
