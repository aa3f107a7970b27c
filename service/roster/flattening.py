"""An entry as cells, one for each plain value, by their headings."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct, inspect

from rules.commands.typed_input.sheets import as_json, expanded_gear
from rules.engine.plug_in.game import Game
from service.roster.cells import needs_apostrophe
from service.roster.columns import heading_of
from service.roster.entries import Entry, entry_fields
from service.roster.files.writing import Written
from service.roster.shapes import Shape, as_kind, fields_in, has_parts, item_of

Cells = dict[str, Written]


class RosterChange(Struct, frozen=True):
    """A value that an import changes, under a heading that would set it in a roster. Null is none."""

    column: str
    before: Written | None
    after: Written | None


def own_cells(entry: Entry) -> Cells:
    """The cells that are not the sheet's."""
    fields = msgspec.structs.asdict(entry)
    return {name: value for name, value in fields.items() if isinstance(value, str)}


def sheet_cells(game: Game, entry: Entry) -> Cells:
    """The cells of an entry's sheet."""
    cells = _cells(game, entry.sheet, entry_fields(game)["sheet"], ("sheet",))
    return {heading_of(game, path): value for path, value in cells}


def changes(game: Game, was: Entry, entry: Entry) -> list[RosterChange]:
    """The cells in which two entries differ. An item that comes or goes shows only in its list's cell."""
    if was == entry:
        return []
    old, new = _cells_beside(game, was, entry), _cells_beside(game, entry, was)
    return [RosterChange(it, old.get(it), new.get(it)) for it in new | old if old.get(it) != new.get(it)]


def has_presets(game: Game, field: str) -> bool:
    """Whether the items of this field of a sheet can be named by a preset's id."""
    return field == "weapons" and bool(game.presets.weapons)


def _cells_beside(game: Game, entry: Entry, other: Entry) -> Cells:
    """An entry's cells, for comparing. Items go by id, since their numbers shift as others come and go."""
    shapes = fields_in(entry_fields(game)["sheet"])
    cells: list[tuple[tuple[str, ...], Written]] = []
    for name, value in entry.sheet.items():
        path, shape = ("sheet", name), shapes[name]
        if items := _by_id(value):
            cells.append((path, ", ".join(items)))
            for id in filter(items.get, _by_id(other.sheet.get(name))):
                cells += _cells(game, items[id], item_of(shape) or shape, (*path, id))
        else:
            cells += _cells(game, value, shape, path)
    return own_cells(entry) | {heading_of(game, path): value for path, value in cells}


def _by_id(value: Any) -> dict[str, Any]:
    """A list's items by their ids. Empty unless it is a list of items that all have one."""
    has_ids = isinstance(value, list) and all(isinstance(it, dict) and "id" in it for it in value)
    return {str(it["id"]): it for it in value} if has_ids else {}


def _cells(
    game: Game, value: Any, shape: Shape, path: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Written]]:
    """Each plain value inside `value`, with its path."""
    if isinstance(value, dict):
        mapping, fields = as_kind(shape, inspect.DictType), fields_in(shape)
        for key, inner in value.items():
            inside = mapping.value_type if mapping else fields.get(key, shape)
            yield from _cells(game, inner, inside, (*path, key))
    elif isinstance(value, list):
        item = item_of(shape) or shape
        named = _preset_ids(game, value, item) if len(path) == 2 and has_presets(game, path[1]) else []
        listed = named if has_parts(item) else value
        if listed:
            yield path, ", ".join(map(str, listed))
        for number, inner in enumerate(value[len(listed) :], len(listed) + 1):
            yield from _cells(game, inner, item, (*path, str(number)))
    elif isinstance(value, str) and needs_apostrophe(value, shape):
        yield path, f"'{value}"
    elif value is not None:
        yield path, value


def _preset_ids(game: Game, weapons: list[Any], shape: Shape) -> list[str]:
    """The ids of the first weapons, as far as each is a preset's in every figure."""
    struct = as_kind(shape, inspect.StructType)
    ids = []
    for weapon in weapons:
        if not struct or weapon.get("id") not in game.presets.weapons:
            break
        if as_json(msgspec.convert(expanded_gear(game, "weapons", weapon["id"], 0), struct.cls)) != weapon:
            break
        ids.append(weapon["id"])
    return ids
