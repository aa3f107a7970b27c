"""Values from a file or a flag, read as the type that their field has."""

from typing import Any

from msgspec import inspect

from events.log.games import codec_of, game_names
from events.reading import fields_of, kinds_of
from events.refusal import Malformed

MAX_DEPTH = 64
MAX_VALUES = 500_000

_BOOLEANS = {"yes": True, "on": True, "no": False, "off": False}


def _check_size(value: object) -> None:
    """Refuse data too deep or too large to walk. With aliases, a short text can be endless."""
    level, count = [value], 0
    for _ in range(MAX_DEPTH):
        containers = [it for it in level if isinstance(it, dict | list)]
        count += sum(map(len, containers))
        if count > MAX_VALUES:
            raise Malformed("unreadable_file", f"Its aliases make over {MAX_VALUES:,} values.")
        level = [inner for it in containers for inner in (it.values() if isinstance(it, dict) else it)]
    if level:
        raise Malformed("unreadable_file", "It is nested too deeply.")


def coerced(data: Any, shape: type, ruleset: object) -> Any:
    """`data` with `yes`, `no`, `on` and `off` as booleans where `shape` has one, and 12.0 as 12."""
    _check_size(data)
    parts = game_parts(ruleset)

    def walk(value: Any, info: inspect.Type | None) -> Any:
        if isinstance(value, dict):
            fields = fields_of(info)
            fields |= {name: parts[name] for name in parts.keys() & fields.keys()}
            return {key: walk(inner, fields.get(key)) for key, inner in value.items()}
        if isinstance(value, list):
            return [walk(item, info) for item in value]
        if isinstance(value, str) and any(isinstance(kind, inspect.BoolType) for kind in kinds_of(info)):
            return _BOOLEANS.get(value.lower(), value)
        return int(value) if isinstance(value, float) and value.is_integer() else value

    return walk(data, inspect.type_info(shape))


def game_parts(ruleset: object) -> dict[str, inspect.Type]:
    """The types of `sheet` and `options` in this game; nothing, if there is no such game."""
    if not isinstance(ruleset, str) or ruleset not in game_names():
        return {}
    words = codec_of(ruleset)
    return {"sheet": inspect.type_info(words.sheet), "options": inspect.type_info(words.options)}
