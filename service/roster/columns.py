"""Reads a heading, such as `skills.sword`, as the place in an entry that its column fills."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from msgspec import inspect

from events.names import match_key
from events.reading import suggestion
from rules.engine.plug_in.game import Game
from service.roster.cells import BadCell, loose_key, read_cell
from service.roster.entries import entry_fields
from service.roster.errors import RosterRemark, quoted, remark
from service.roster.files.table import Header
from service.roster.shapes import Shape, as_kind, choices_of, fields_in, has_parts, item_of

_NAMING = {"name", "id", "preset"}
_INDEX = re.compile(r"\[\s*(\d+)\s*\]")


class Step(NamedTuple):
    """A step into a value: to a struct's field, a dict's key, or a list's item by its number or its id."""

    to: Literal["field", "key", "number", "id"]
    name: str


Path = tuple[Step, ...]
SHEET = Step("field", "sheet")


class Column(NamedTuple):
    """A column that is read: where it is in the file, and what it fills."""

    position: int
    heading: str
    path: Path
    shape: Shape


class Columns(NamedTuple):
    """What a header amounts to. `ignored` has the reason for each column that is not read, by position."""

    read: list[Column]
    ignored: dict[int, str]
    errors: list[RosterRemark]


def header_score(game: Game, headings: Sequence[str]) -> int:
    """How many of these cells start like a heading of the game's, or 0 if none of them names a character."""
    if _NAMING.isdisjoint(map(loose_key, headings)):
        return 0
    return len({heading for heading in headings if loose_key(_parts(heading)[0]) in _first_steps(game)})


def read_header(game: Game, header: Header) -> Columns:
    """The columns of a header. One that is unknown is ignored, unless it looks like a slip of the pen."""
    columns = Columns([], {}, [])
    taken: dict[Path, str] = {}
    for position, heading in enumerate(header.headings):
        try:
            if reason := _reason_to_ignore(game, heading):
                columns.ignored[position] = reason
                continue
            path, shape = resolve(game, heading)
            if path in taken:
                raise BadCell(f"An earlier column, {quoted(taken[path])}, means the same. Keep one.")
            taken[path] = heading
            columns.read.append(Column(position, heading, path, shape))
        except BadCell as problem:
            columns.errors.append(remark(header.number, position, heading, str(problem)))
    return columns


def resolve(game: Game, heading: str) -> tuple[Path, Shape]:
    """The path and the shape of what a heading names. Raises `BadCell` if there is no such thing."""
    first, *rest = _parts(unicodedata.normalize("NFC", heading))
    if loose_key(first) not in _first_steps(game):
        hint = suggestion(first, _first_steps(game))
        raise BadCell(f"There is no such column.{hint} To have it ignored, start its heading with #.")
    path, shape = _first_steps(game)[loose_key(first)]
    # In `SKILLS.SWORD` the capitals are the header's style. In `skills.Sword` they are the skill's own.
    restyled = first.strip() != path[-1].name
    while rest:
        step, shape, rest = _step(shape, rest, first)
        if restyled and step.to in ("key", "id"):
            step = step._replace(name=_usual_keys(game).get(loose_key(step.name), match_key(step.name)))
        path, first = (*path, step), step.name
    return path, shape


def heading_of(game: Game, steps: Sequence[str]) -> str:
    """The heading for a path of names, with `sheet.` only where a column of the entry's has the same name."""
    short = len(steps) > 1 and steps[0] == SHEET.name and steps[1] not in entry_fields(game)
    return ".".join(steps[1:] if short else steps)


def _parts(heading: str) -> list[str]:
    return _INDEX.sub(r".\1", heading).split(".")


def _reason_to_ignore(game: Game, heading: str) -> str | None:
    first = _parts(heading)[0]
    if heading.startswith("#"):
        return "Its heading starts with #."
    if loose_key(first) in _first_steps(game) or suggestion(first, _first_steps(game)):
        return None
    if not heading:
        return "It has no heading."
    for field, keys in preset_keys(game).items():
        if (key := _usual_keys(game).get(loose_key(heading))) in keys:
            return f"There is no such column. Did you mean `{field}.{key}`?"
    return "There is no such column."


def _step(shape: Shape, parts: list[str], parent: str) -> tuple[Step, Shape, list[str]]:
    """The step that `parts` begin with, the shape that it leads to, and the parts that are left."""
    typed, rest = parts[0].strip(), parts[1:]
    if not typed:
        raise BadCell("A name is missing after a dot.")
    if fields := fields_in(shape):
        for name, field in fields.items():
            if loose_key(name) == loose_key(typed):
                return Step("field", name), field, rest
        hint = suggestion(typed, fields) or f" It has {', '.join(fields)}."
        raise BadCell(f"{quoted(parent)} has no {quoted(typed)}.{hint}")
    if mapping := as_kind(shape, inspect.DictType):
        if not has_parts(mapping.value_type):  # so a dot is part of the key
            typed, rest = ".".join(parts).strip(), []
        key = read_cell(typed, mapping.key_type)
        return Step("field" if choices_of(mapping.key_type) else "key", str(key)), mapping.value_type, rest
    if item := item_of(shape):
        if typed.isdecimal() and len(typed) < 6:
            return Step("number", str(int(typed))), item, rest
        if "id" in fields_in(item) and rest:
            return Step("id", typed), item, rest
        example = "".join(f".{field}" for field in list(fields_in(item))[:1])
        raise BadCell(f"{quoted(parent)} is a list. Number its items, as in `{parent}.1{example}`.")
    raise BadCell(f"{quoted(parent)} has no parts, so its heading ends there.")


@cache
def _first_steps(game: Game) -> dict[str, tuple[Path, Shape]]:
    """What each first word of a heading leads to, by its loose key."""
    own = entry_fields(game)
    paths = [((SHEET, Step("field", name)), shape) for name, shape in fields_in(own["sheet"]).items()]
    every: list[tuple[Path, Shape]] = [*paths, *(((Step("field", name),), it) for name, it in own.items())]
    return {loose_key(path[-1].name): (path, shape) for path, shape in every}


@cache
def preset_keys(game: Game) -> dict[str, list[str]]:
    """The keys that the game's presets use, such as their skills, by the sheet's field."""

    def keys(field: str) -> Iterator[str]:
        for preset in game.presets.fighters.values():
            for key, value in preset.sheet.get(field, {}).items():
                yield from (f"{key}.{inner}" for inner in value) if isinstance(value, dict) else [key]

    fields = fields_in(entry_fields(game)["sheet"])
    return {name: sorted(set(keys(name))) for name in fields if as_kind(fields[name], inspect.DictType)}


@cache
def _usual_keys(game: Game) -> dict[str, str]:
    return {loose_key(key): key for keys in preset_keys(game).values() for key in keys}
