"""Reads a roster file against a campaign's present characters."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import chain, count
from typing import NamedTuple

from msgspec.structs import replace

from events.names import match_key, spelled_as
from rules.engine.plug_in.game import Game, ruleset_of
from service.roster.columns import Columns, header_score, read_header
from service.roster.entries import Entry
from service.roster.errors import BadRoster, RosterRemark, quoted, remark
from service.roster.files.reading import read_table
from service.roster.files.table import Row, Table
from service.roster.flattening import RosterChange, changes
from service.roster.rows import RowReader

_ID_STEM_LENGTH = 50
_TOTALS = ("total", "totals", "sum", "grand total", "average")


class Upload(NamedTuple):
    """A roster file, and what its sender says about it."""

    data: bytes
    encoding: str | None = None
    worksheet: str | None = None


class Line(NamedTuple):
    """What a row makes of a character. Unless he is new, `was` is his entry before the `changes`."""

    row: int
    id: str
    entry: Entry
    was: Entry | None
    changes: list[RosterChange]


class Roster(NamedTuple):
    """A file that was read without an error."""

    lines: list[Line]
    warnings: list[RosterRemark]


def read_roster(ruleset: str, upload: Upload, present: Sequence[Entry]) -> Roster:
    """The characters that a file describes. Raises `BadRoster`, with every error, if there is any."""
    game = ruleset_of(ruleset)
    table = read_table(upload.data, partial(header_score, game), upload.encoding, upload.worksheet)
    columns = read_header(game, table.header)
    errors = [*columns.errors, *_overflows(table)]
    readers = _readers(game, table, columns)
    sides = list(dict.fromkeys(entry.side for entry in present))
    ids = {entry.id for entry in present} | {reader.id for reader in readers}
    lines, warnings = [], list(_ignored(table, columns))
    for reader, was in _matched(readers, present):
        if entry := reader.entry(was):
            id = entry.id or _new_id(entry.name, ids)
            entry = replace(entry, id=id, side=spelled_as(entry.side, sides))
            if was and (held := _held_counters(was, entry)):
                entry = replace(entry, sheet=entry.sheet | {"counters": entry.sheet["counters"] | held})
                warnings += (_counter_kept(reader.number, name, left) for name, left in held.items())
            ids.add(id)
            sides += {entry.side}.difference(sides)
            lines.append(Line(reader.number, id, entry, was, changes(game, was, entry) if was else []))
        errors += sorted(reader.errors, key=lambda it: (len(it.cell or "?" * 9), it.cell or ""))
    if errors:
        raise BadRoster(sorted(errors, key=lambda error: error.row))
    return Roster(lines, warnings)


def _held_counters(was: Entry, entry: Entry) -> dict[str, int]:
    """A character's counters that a row would change. Play spends them, so an old file would refill them."""
    old, new = was.sheet.get("counters"), entry.sheet.get("counters")
    if was.kind == "creature" or not isinstance(old, dict) or not isinstance(new, dict):
        return {}
    return {name: left for name, left in old.items() if new.get(name, left) != left}


def _counter_kept(row: int, name: str, left: int) -> RosterRemark:
    detail = f"This stays at {left}, as wounds stay. To set it, change the character's `counters` directly."
    return RosterRemark(row, f"counters.{name}", None, detail)


def _name_key(name: str) -> str:
    """A key that is equal for names that differ only in letter case or spacing."""
    return " ".join(match_key(name).split())


def _new_id(name: str, taken: Collection[str | None]) -> str:
    """An id made from a name, such as `bjorn`, so that it means the same in any campaign's file."""
    bare = "".join(it for it in unicodedata.normalize("NFKD", name) if not unicodedata.combining(it))
    stem = "-".join(re.findall(r"\w+", _name_key(bare)))[:_ID_STEM_LENGTH] or "character"
    return next(id for id in chain([stem], (f"{stem}-{n}" for n in count(2))) if id not in taken)


def _readers(game: Game, table: Table, columns: Columns) -> list[RowReader]:
    rows = (row for row in table.rows if not _repeats_header(row, table) and not _overflow(row, table))
    readers = [reader for row in rows if not (reader := RowReader(game, columns.read, row)).is_blank]
    if readers and readers[-1].has_only_a_name and _name_key(readers[-1].name or "").rstrip(":") in _TOTALS:
        readers[-1].disregard("name", "This looks like a row of totals. Delete it, or else give it a `kind`.")
    return readers


def _repeats_header(row: Row, table: Table) -> bool:
    headings = {index: heading for index, heading in enumerate(table.header.headings) if heading}
    return len(headings) > 1 and {index: str(cell).strip() for index, cell in row.cells.items()} == headings


def _overflow(row: Row, table: Table) -> int | None:
    """The position of a row's last cell, if it is beyond the header. The cells before it have shifted too."""
    return max(row.cells) if max(row.cells) >= len(table.header.headings) else None


def _overflows(table: Table) -> Iterator[RosterRemark]:
    detail = "This row has more cells than the header. Put quotes around a cell that holds the separator."
    return (remark(row.number, at, None, detail) for row in table.rows if (at := _overflow(row, table)))


def _ignored(table: Table, columns: Columns) -> Iterator[RosterRemark]:
    filled = {position for row in table.rows for position in row.cells}
    for position, reason in columns.ignored.items():
        heading = table.header.headings[position]
        if position in filled and not heading.startswith("#"):
            yield remark(table.header.number, position, heading or None, f"Ignored. {reason}")


def _matched(readers: list[RowReader], present: Sequence[Entry]) -> Iterator[tuple[RowReader, Entry | None]]:
    """Each row with the character that it is about: the one with its id, or else the one with its name."""
    by_id = {entry.id: entry for entry in present}
    listed = {reader.id for reader in readers}
    by_name: dict[str, list[Entry]] = {}
    for entry in present:
        if entry.id not in listed:
            by_name.setdefault(_name_key(entry.name), []).append(entry)
    _refuse_repeats(readers, by_id)
    for reader in readers:
        known, name = by_id.get(reader.id or ""), _name_key(reader.name or "")
        namesakes = [] if known and _name_key(known.name) == name else by_name.get(name, [])
        ids = ", ".join(quoted(entry.id) for entry in namesakes)
        if namesakes and reader.id:
            detail = (
                f"{quoted(reader.name)} is already here, as {ids}. Use that id, or list both to add another."
            )
            reader.refuse("id", detail)
        elif len(namesakes) > 1:
            reader.refuse("name", f"Several have this name. Say which is meant in an `id` column: {ids}.")
        yield reader, known or next(iter(namesakes), None)


def _refuse_repeats(readers: list[RowReader], by_id: dict[str | None, Entry]) -> None:
    ids: dict[str, RowReader] = {}
    names: dict[str, RowReader] = {}
    for reader in readers:
        if reader.id and (first := ids.setdefault(reader.id, reader)) is not reader:
            reader.refuse("id", f"Row {first.number} has the same id.")
        name = reader.name or (by_id[reader.id].name if reader.id in by_id else None)
        first = names.setdefault(_name_key(name), reader) if name else reader
        if first is not reader and not (first.id and reader.id):
            reader.refuse("name", f"Row {first.number} has the same name. Rename one, or give both an `id`.")
