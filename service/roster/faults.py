"""Finds everything that is wrong with a sheet. Reading it stops at the first fault."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import inspect

from events.reading import read
from events.refusal import Refusal
from rules.commands.typed_input.sheets import expanded_gear
from rules.engine.plug_in.game import Game
from service.roster.columns import heading_of
from service.roster.entries import entry_fields
from service.roster.merging import Place
from service.roster.shapes import Shape, alternatives

MISSING = "This needs a value."

_FIELD_STEP = re.compile(r"\[(\d+)\]|([^.[\]]+)")


class Fault(NamedTuple):
    """What is wrong at one place in an entry."""

    place: Place
    detail: str


def fault_of(refusal: Refusal, place: Place = ()) -> Fault:
    """The fault that a refusal names, whose field is a path from `place`."""
    steps = _FIELD_STEP.findall((refusal.field or "").replace("[...]", ""))
    return Fault((*place, *(name or int(index) for index, name in steps)), refusal.detail)


def heading_at(game: Game, place: Place) -> str | None:
    """The heading that a column for this place would have, or None for a whole entry or sheet."""
    steps = [str(step + 1) if isinstance(step, int) else step for step in place]
    return None if steps in ([], ["sheet"]) else heading_of(game, steps)


def faults_in(game: Game, sheet: dict[str, Any]) -> list[Fault]:
    """Each value that a sheet lacks, and the first fault of each weapon or other object inside it."""
    faults, whole = [], dict(sheet)
    for field in (name for name, value in sheet.items() if isinstance(value, list)):
        whole[field] = list(sheet[field])
        for index, item in enumerate(sheet[field]):
            try:
                whole[field][index] = expanded_gear(game, field, item, index)
            except Refusal as refusal:
                faults.append(fault_of(refusal, ("sheet",)))
    return [*faults, *_faults(whole, entry_fields(game)["sheet"], ("sheet",))]


def _faults(value: object, shape: Shape, place: Place) -> Iterator[Fault]:
    match value, alternatives(shape):
        case list(items), [inspect.CollectionType(item_type=inner)]:
            for index, item in enumerate(items):
                yield from _faults(item, inner, (*place, index))
        case dict(members), [inspect.DictType(value_type=inner)]:
            for key, member in members.items():
                yield from _faults(member, inner, (*place, key))
        case dict(members), [inspect.StructType() as struct]:
            yield from _struct_faults(members, struct, place)


def _struct_faults(members: dict[str, Any], struct: inspect.StructType, place: Place) -> Iterator[Fault]:
    faults: list[Fault] = []
    for field in struct.fields:
        name = field.encode_name
        if name in members:
            faults += _faults(members[name], field.type, (*place, name))
        elif field.required:
            faults.append(Fault((*place, name), MISSING))
    yield from faults
    if not faults and place != ("sheet",):  # the sheet as a whole is the game's to judge
        try:
            read(members, struct.cls)
        except Refusal as refusal:
            yield fault_of(refusal, place)
