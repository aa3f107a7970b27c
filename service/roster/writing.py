"""Writes characters as a roster that reads back the same. With none, it is the game's template."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import msgspec
from msgspec import inspect

from rules.engine.plug_in.game import Game, ruleset_of
from service.roster.cells import BadCell
from service.roster.columns import Column, heading_of, preset_keys, resolve
from service.roster.entries import Entry, entry_fields
from service.roster.files.table import Row
from service.roster.files.writing import FORMATS, FormatName, Heading, csv_text
from service.roster.flattening import Cells, has_presets, own_cells, sheet_cells
from service.roster.limits import MAX_CELLS, MAX_COLUMNS
from service.roster.rows import RowReader
from service.roster.shapes import as_kind, choices_of, fields_in, has_parts, item_of

_OWN_COLUMNS = ("name", "side", "kind", "preset", "id")


def write_roster(ruleset: str, entries: Sequence[Entry], format: FormatName) -> bytes:
    """The file for these characters. Each row has the whole sheet, and so needs no preset."""
    game = ruleset_of(ruleset)
    columns = {heading: _column(game, heading) for heading in (*_OWN_COLUMNS, *_template(game, not entries))}
    rows = []
    for entry in entries:
        row = (
            own_cells(entry)
            | {"preset": ""}
            | _sheet(game, entry, columns, MAX_CELLS // len(entries) - len(_OWN_COLUMNS))
        )
        columns |= {heading: _column(game, heading) for heading in row if heading not in columns}
        rows.append(row)
    ordered = sorted(columns.values(), key=lambda column: _order(game, column))
    return FORMATS[format].write([_heading(game, column) for column in ordered], rows)


def _column(game: Game, heading: str) -> Column:
    return Column(0, heading, *resolve(game, heading))


def _template(game: Game, empty: bool) -> Iterator[str]:
    """The sheet's plain fields. In an `empty` roster, also examples of the columns of those with parts."""
    for name, shape in fields_in(entry_fields(game)["sheet"]).items():
        item, mapping = item_of(shape), as_kind(shape, inspect.DictType)
        parts: Sequence[str]
        if not has_parts(shape) or (item and not has_parts(item)) or has_presets(game, name):
            yield heading_of(game, ("sheet", name))
            continue
        if mapping:
            parts = choices_of(mapping.key_type) or preset_keys(game)[name]
        else:
            plain = [field for field, it in fields_in(item or shape).items() if not has_parts(it)]
            parts = [f"1.{field}" for field in plain] if item else plain
        yield from (heading_of(game, ("sheet", name, part)) for part in parts if empty)


def _sheet(game: Game, entry: Entry, columns: dict[str, Column], most: int) -> Cells:
    """A sheet's cells: one for each value, or one of JSON if those would not fit or not read back."""
    cells = sheet_cells(game, entry)
    if len(cells) <= most and len(columns.keys() | cells.keys()) < MAX_COLUMNS:  # one is kept for `sheet`
        with suppress(BadCell):
            read = [(columns.get(it) or _column(game, it))._replace(position=n) for n, it in enumerate(cells)]
            row = Row(0, dict(enumerate(map(csv_text, cells.values()))))
            back = RowReader(game, read, row).entry(Entry(name=entry.name, side=entry.side))
            if back and back.sheet == entry.sheet:
                return cells
    return {"sheet": msgspec.json.encode(entry.sheet).decode()}


def _order(game: Game, column: Column) -> list[tuple[int, str]]:
    """Sorts fields as their type lists them, items by number, and keys by name."""
    fields, shape = entry_fields(game), column.shape
    order = []
    for step in column.path:
        if step.name in fields:
            order.append((list(fields).index(step.name), ""))
            shape = fields[step.name]
        else:
            order.append((int(step.name), "") if step.to == "number" else (0, step.name))
            mapping = as_kind(shape, inspect.DictType)
            shape = mapping.value_type if mapping else item_of(shape) or shape
        fields = fields_in(shape)
    return order


def _heading(game: Game, column: Column) -> Heading:
    choices = choices_of(column.shape)
    if column.heading == "preset":
        choices = tuple(game.presets.fighters)
    elif as_kind(column.shape, inspect.BoolType):
        choices = ("yes", "no")
    is_text = has_parts(column.shape) or bool(as_kind(column.shape, inspect.StrType))
    return Heading(column.heading, is_text, choices)
