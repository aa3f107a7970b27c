"""JSON Schemas for the OpenAPI document, under names that do not depend on where a class lives.

Generated clients are built on these names, so none may change. msgspec names two classes of one name by
their modules, so moving a file or installing a game would rename them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import inspect

from events.log.base import Event
from events.log.games import codec_of
from events.log.values import AnyManeuver, AnyOptions, AnySheet, Json, Options, Sheet
from rules.engine.plug_in.defaults import PlainFighterView
from rules.simulation import report
from rules.whatif import comparison
from service.http.openapi.portable import portable

REF = "#/components/schemas/{name}"
# The service's own classes go by their names, but for two that share one, and the defaults of any game.
_PUBLISHED: dict[type, str] = {
    comparison.Difference: "rules.comparison.Difference",
    report.Difference: "rules.simulation.report.Difference",
    Options: "PlainOptions",
    Sheet: "PlainSheet",
    PlainFighterView: "PlainFighterView",
}


def named_schemas(
    shared: Sequence[Any], by_game: Mapping[str, Sequence[Any]], hook: Callable[[type], Json]
) -> tuple[dict[Any, Json], Json]:
    """The schema of each of the service's and the games' types, and the components that these refer to."""
    names = _names(shared, by_game)
    kinds = [*names, *shared, *(kind for own in by_game.values() for kind in own)]
    listed, components = msgspec.json.schema_components(kinds, schema_hook=hook, ref_template=REF)
    refs = {
        schema["$ref"]: REF.format(name=name) for schema, name in zip(listed, names.values(), strict=False)
    }
    listed, components = portable(_with_refs([list(listed), components], refs))
    named = {name_in(refs[REF.format(name=name)]): schema for name, schema in components.items()}
    return dict(zip(kinds, listed, strict=True)), _titled_apart(named)


def name_in(ref: str) -> str:
    """The name of the component that a `$ref` points to."""
    return ref.rpartition("/")[2]


def reserved_names(shared: Sequence[Any]) -> set[str]:
    """The names of the service's own schemas, which no game's class can have."""
    kinds = (*_classes_in(shared), *_PUBLISHED, AnyManeuver, AnyOptions, AnySheet, Event)
    return {_PUBLISHED.get(kind, kind.__name__) for kind in kinds}


def _names(shared: Sequence[Any], by_game: Mapping[str, Sequence[Any]]) -> dict[type, str]:
    """A name for each class. A game's begins with the game's own, unless the game has published another."""
    names = {kind: _PUBLISHED.get(kind, kind.__name__) for kind in _classes_in(shared)}
    taken = reserved_names(shared)
    for game, kinds in by_game.items():
        published, prefix = codec_of(game).schema_names, "".join(filter(str.isalnum, game.title()))
        for kind in _classes_in(kinds):
            if kind in _PUBLISHED:
                names[kind] = _PUBLISHED[kind]
            elif kind not in names:
                name = published.get(kind) or prefix + kind.__name__.removeprefix(prefix)
                while name in taken:  # such as a class and its subclass of the same name
                    name += "_"
                names[kind] = name
                taken.add(name)
    return names


def _titled_apart(components: Json) -> Json:
    """The components, each with a title of its own, since generators name their classes by titles.

    A title is the component's name. Of two names such as `events.GAME.sheet.Weapon` that end alike,
    the first is titled `Weapon`, and the second has its game's name in front.
    """
    titles = {name: name for name in components if "." not in name}
    for name in sorted(components.keys() - titles.keys()):
        *modules, title = name.split(".")
        if title in titles.values():
            title = modules[:2][-1].title() + title
        titles[name] = title
    return {name: schema | {"title": titles[name]} for name, schema in components.items()}


def _classes_in(kinds: Iterable[Any]) -> list[type]:
    """The classes that get a component of their own, among these types and at any depth inside them."""
    found: dict[type, None] = {}
    unvisited: list[Any] = list(inspect.multi_type_info(kinds))
    for info in unvisited:
        if hasattr(info, "cls") and not isinstance(info, inspect.CustomType):
            if info.cls in found:
                continue
            found[info.cls] = None
        for value in msgspec.structs.astuple(info):
            parts = value if isinstance(value, tuple) else (value,)
            unvisited += [part for part in parts if isinstance(part, inspect.Type | inspect.Field)]
    return list(found)


def _with_refs(schema: Any, refs: Mapping[str, str]) -> Any:
    """A copy in which each reference, in a `$ref` or a discriminator's mapping, has its new name."""
    if isinstance(schema, dict):
        return {key: _with_refs(value, refs) for key, value in schema.items()}
    if isinstance(schema, list):
        return [_with_refs(value, refs) for value in schema]
    return refs.get(schema, schema) if isinstance(schema, str) else schema
