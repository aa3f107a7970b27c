"""Turns what people sent into typed values, or into a refusal that names the field."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from events.refusal import Malformed

T = TypeVar("T")
Hook = Callable[[type, Any], Any]

_AT = re.compile(r" - at `(?:key` in `)?\$([^`]*)`$")
_NAMED = re.compile(r"Object (?:contains unknown|missing required) field `(.*)`$", re.DOTALL)


def read(data: object, shape: type[T], hook: Hook | None = None, *, strict: bool = True) -> T:
    try:
        return msgspec.convert(data, shape, dec_hook=hook, strict=strict)
    except msgspec.ValidationError as error:
        raise _malformed(str(error), shape) from None


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to end a refusal with, if one of `known` looks like what was meant."""
    close = get_close_matches(word, list(known), n=1)
    return f" Did you mean `{close[0]}`?" if close else ""


def _malformed(message: str, shape: type) -> Malformed:
    path = ""
    while at := _AT.search(message):  # a game's own types add a second, inner path
        message, path = message[: at.start()], path + at[1]
    hint = ""
    if named := _NAMED.match(message):
        path += f".{named[1]}"
        hint = suggestion(named[1], _field_names(shape, path)) if "unknown" in message else ""
    elif message.startswith("Expected `str` matching regex"):
        message = "An id holds no space, control character or any of / \\ ? # %"
    field = path.lstrip(".") or None
    return Malformed("malformed", f"{message}.{hint}", field=field)


def _field_names(shape: type, path: str) -> list[str]:
    """The fields that belong where `path` has an unknown one."""
    here = _structs_in(inspect.type_info(shape))
    for name in re.sub(r"\[[^]]*\]", "", path).split(".")[1:-1]:
        here = [
            s for struct in here for f in struct.fields if f.encode_name == name for s in _structs_in(f.type)
        ]
    return [field.encode_name for struct in here for field in struct.fields]


def _structs_in(info: inspect.Type) -> list[inspect.StructType]:
    match info:
        case inspect.StructType():
            return [info]
        case inspect.Metadata(type=inner) | inspect.CollectionType(item_type=inner):
            return _structs_in(inner)
        case inspect.UnionType(types=members):
            return [struct for member in members for struct in _structs_in(member)]
    return []
