"""The part of a game's reference page that is read off its types: sheet fields and maneuver fields."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec

from events.log.codec import GameCodec
from events.log.values import Json, tag_of

_WORDS = {"string": "text", "boolean": "true or false", "integer": "whole number", "number": "number"}


class Shapes:
    def __init__(self, codec: GameCodec) -> None:
        self._codec = codec
        _, self._schemas = msgspec.json.schema_components((codec.sheet, *codec.maneuvers))

    def sheet(self) -> Iterator[str]:
        name = self._codec.sheet.__name__
        yield from self._fields(name)
        yield from self._parts([name])

    def maneuvers(self) -> Iterator[str]:
        yield (
            "A declaration is a list of objects, each with one of these as its `type`. "
            "A field in bold must be given. The rules above say when a `target` or a `weapon` is needed."
        )
        kinds = self._codec.maneuvers
        rows = []
        for kind in kinds:
            schema = self._schemas[kind.__name__]
            fields = [_brief(schema, name) for name in schema["properties"] if name != "type"]
            rows.append((f"`{tag_of(kind)}`", _line(schema), "; ".join(fields)))
        yield table(("Type", "Meaning", "Fields"), rows)
        yield from self._parts([kind.__name__ for kind in kinds])

    def _parts(self, owners: list[str]) -> Iterator[str]:
        """The objects that stand inside these, each once."""
        seen = list(owners)
        for owner in seen:  # which grows as parts are found
            for part in _references(self._schemas[owner]):
                if part not in seen:
                    seen.append(part)
                    yield f"### {part}"
                    yield from self._fields(part)

    def _fields(self, name: str) -> Iterator[str]:
        schema = self._schemas[name]
        if about := _line(schema):
            yield about
        rows = [
            (f"`{field}`", f"{kind_of(value)}. {_line(_bare(value))}".rstrip(". "), _default(schema, field))
            for field, value in schema["properties"].items()
        ]
        yield table(("Field", "Value", "Default"), rows)


def kind_of(schema: Json) -> str:
    """A JSON Schema in a few words."""
    schema = _bare(schema)
    if "$ref" in schema:
        name = next(_references(schema))
        return f"[{name}](#{name.lower()})"
    if "enum" in schema:
        return ", ".join(f"`{cell(value)}`" for value in schema["enum"])
    if schema["type"] == "array":
        return f"list of {kind_of(schema['items'])}"
    if schema["type"] == "object":
        return f"names, each with a {kind_of(schema['additionalProperties'])}"
    bounds = f" from {schema['minimum']} to {schema['maximum']}" if "maximum" in schema else ""
    return _WORDS[schema["type"]] + bounds


def _bare(schema: Json) -> Json:
    """Without the choice of null."""
    choice = next((it for it in schema.get("anyOf", ()) if it.get("type") != "null"), {})
    return {**choice, **schema}


def _references(schema: object) -> Iterator[str]:
    if isinstance(schema, dict):
        if "$ref" in schema:
            yield schema["$ref"].rsplit("/", 1)[-1]
        schema = list(schema.values())
    if isinstance(schema, list):
        for inner in schema:
            yield from _references(inner)


def _line(schema: Json) -> str:
    return " ".join(schema.get("description", "").split())


def _default(schema: Json, field: str) -> str:
    if field in schema.get("required", ()):
        return "required"
    default = schema["properties"][field].get("default")
    return "" if default in (None, "", [], (), {}) else f"`{cell(default)}`"


def _brief(schema: Json, field: str) -> str:
    default = _default(schema, field)
    name = f"**`{field}`**" if default == "required" else f"`{field}`"
    kind = kind_of(schema["properties"][field])
    if kind == _WORDS["string"]:
        return name
    return f"{name} ({kind}{f', by default {default}' if default.startswith('`') else ''})"


def cell(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
