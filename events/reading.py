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


def fields_of(info: inspect.Type | None) -> dict[str, inspect.Type]:
    structs = (kind for kind in _kinds(info) if isinstance(kind, inspect.StructType))
    return {field.encode_name: field.type for struct in structs for field in struct.fields}


def _malformed(message: str, shape: type) -> Malformed:
    path = ""
    while at := _AT.search(message):  # a game's own types add a second, inner path
        message, path = message[: at.start()], path + at[1]
    hint = ""
    if named := _NAMED.match(message):
        hint = suggestion(named[1], fields_of(_type_at(shape, path))) if "unknown" in message else ""
        path += f".{named[1]}"
    elif message.startswith("Expected `str` matching regex"):
        message = "An id holds no space, control character or any of / \\ ? # %"
    elif message.startswith(("Invalid enum", "Expected `str")):
        literals = (kind for kind in _kinds(_type_at(shape, path)) if isinstance(kind, inspect.LiteralType))
        choices = ", ".join(str(value) for literal in literals for value in literal.values)
        hint = f" Write one of {choices}." if choices else ""
    field = path.lstrip(".") or None
    return Malformed("malformed", f"{message}.{hint}", field=field)


def _type_at(shape: type, path: str) -> inspect.Type | None:
    here: inspect.Type | None = inspect.type_info(shape)
    for name in re.sub(r"\[[^]]*\]", "", path).split(".")[1:]:
        here = fields_of(here).get(name)
    return here


def _kinds(info: inspect.Type | None) -> list[inspect.Type | None]:
    """What a value may be, or each item of it."""
    match info:
        case inspect.Metadata(type=inner) | inspect.CollectionType(item_type=inner):
            return _kinds(inner)
        case inspect.UnionType(types=members):
            return [kind for member in members for kind in _kinds(member)]
    return [info]
