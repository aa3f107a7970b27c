"""Turns what people sent into typed values, or into a refusal that names the field."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from events.names import match_key
from events.refusal import Malformed

T = TypeVar("T")
Hook = Callable[[type, Any], Any]

_AT = re.compile(r" - at `(?:key` in `)?\$([^`]*)`$")
_NAMED = re.compile(r"Object (?:contains unknown|missing required) field `(.*)`$", re.DOTALL)
_INVALID = re.compile(r"Invalid (?:enum )?value '(.*)'$", re.DOTALL)
_STEP = re.compile(r"\.([^.[]+)|\[\.\.\.\]")
_ALIKE = 0.75  # one slip in four letters; difflib's default takes `name` for `damage`


class PartError(ValueError):
    """A failure to read a part whose type only a hook knows. msgspec adds the path to that part."""

    def __init__(self, message: str, shape: type) -> None:
        super().__init__(message)
        self.shape = shape


def read(data: object, shape: type[T], hook: Hook | None = None, *, strict: bool = True) -> T:
    """`data` converted to the type `shape`. Raises `Malformed`, naming the field, if it does not fit."""
    try:
        return msgspec.convert(data, shape, dec_hook=hook, strict=strict)
    except msgspec.ValidationError as error:
        if isinstance(part := error.__cause__, PartError):
            at = _AT.search(str(error).removeprefix(str(part)))
            refusal = _malformed(str(part), part.shape)
            raise (refusal.within(at[1].lstrip(".")) if at else refusal) from None
        raise _malformed(str(error), shape) from None


def suggestion(word: str, known: Iterable[str]) -> str:
    """A "Did you mean" sentence for a refusal, or "" if none of `known` is close to `word`."""
    by_key = {match_key(name): name for name in known}
    close = get_close_matches(match_key(word), by_key, n=1, cutoff=_ALIKE)
    return f" Did you mean `{by_key[close[0]]}`?" if close else ""


def fields_of(info: inspect.Type | None) -> dict[str, inspect.Type]:
    """The types of a struct's fields, or of those of a union's structs, by their JSON names."""
    structs = (kind for kind in kinds_of(info) if isinstance(kind, inspect.StructType))
    return {field.encode_name: field.type for struct in structs for field in struct.fields}


def kinds_of(info: inspect.Type | None) -> list[inspect.Type | None]:
    """The plain types inside a type, once unions, collections and annotations are unwrapped."""
    match info:
        case inspect.Metadata(type=inner) | inspect.CollectionType(item_type=inner):
            return kinds_of(inner)
        case inspect.UnionType(types=members):
            return [kind for member in members for kind in kinds_of(member)]
    return [info]


def _malformed(message: str, shape: type) -> Malformed:
    path = hint = ""
    if at := _AT.search(message):
        message, path = message[: at.start()], at[1]
    if named := _NAMED.match(message):
        hint = suggestion(named[1], fields_of(_type_at(shape, path))) if "unknown" in message else ""
        path += f".{named[1]}"
    elif message.startswith("Expected `str` matching regex"):
        message = "An id holds no space, control character or any of / \\ ? # %"
    elif message.startswith(("Invalid", "Expected `str")) and (choices := _choices(shape, path)):
        invalid = _INVALID.match(message)
        takes_a_number = any(isinstance(it, inspect.IntType) for it in kinds_of(_type_at(shape, path)))
        valid = f"{'a whole number, or' if takes_a_number else 'one of'} {', '.join(choices)}"
        hint = f"{suggestion(invalid[1], choices) if invalid else ''} Write {valid}."
    return Malformed("malformed", f"{message.removesuffix('.')}.{hint}", field=path.lstrip(".") or None)


def _choices(shape: type, path: str) -> list[str]:
    """The words that are valid at `path`: a literal's values, an object's keys, or a union's tags."""
    parent, _, name = path.rpartition(".")
    structs = (kind for kind in kinds_of(_type_at(shape, parent)) if isinstance(kind, inspect.StructType))
    if tags := [str(struct.tag) for struct in structs if struct.tag_field == name]:
        return tags
    kinds = (
        it.key_type if isinstance(it, inspect.DictType) else it for it in kinds_of(_type_at(shape, path))
    )
    return [str(value) for kind in kinds if isinstance(kind, inspect.LiteralType) for value in kind.values]


def _type_at(shape: type, path: str) -> inspect.Type | None:
    here: inspect.Type | None = inspect.type_info(shape)
    for name in _STEP.findall(path):
        if name:
            here = fields_of(here).get(name)
        else:
            here = next((it.value_type for it in kinds_of(here) if isinstance(it, inspect.DictType)), None)
    return here
