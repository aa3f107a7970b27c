"""Looks up `@names` in a mapping, such as a sheet."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import cached_property

from rules.dice.language.errors import DiceError, alternatives
from rules.dice.language.limits import MAX_LENGTH, MAX_NUMBER
from rules.dice.language.syntax.source import normalise

Values = Mapping[str, object]
"""Whole numbers by name. A dotted path is either one key or a way through nested mappings."""


class Names:
    """The values of a mapping by path, whatever the letter case. `_` stands for a key's spaces and dashes."""

    def __init__(self, values: Values) -> None:
        self._values = values

    def value(self, path: str, position: int) -> int:
        found = self._by_folded_path.get(_fold(path))
        if not found:
            raise DiceError(f"`@{path}` is unknown. {self._advice(_fold(path))}", position)
        if path not in found and len(found) > 1:
            raise DiceError(f"`@{path}` could be {alternatives(list(found))}. Rename one of them.", position)
        value = found.get(path, next(iter(found.values())))
        if type(value) is not int or abs(value) > MAX_NUMBER:
            raise DiceError(f"`@{path}` must be a whole number within ±{MAX_NUMBER:,}.", position)
        return value

    @cached_property
    def _by_folded_path(self) -> dict[str, dict[str, object]]:
        index: dict[str, dict[str, object]] = defaultdict(dict)
        for path, value in _flatten(self._values, ""):
            index[_fold(path)][path] = value
        return index

    def _advice(self, wanted: str) -> str:
        index = self._by_folded_path
        usable = [path for path in index if any(type(value) is int for value in index[path].values())]
        related = [path for path in usable if path.endswith(f".{wanted}") or path.startswith(f"{wanted}.")]
        if close := related or get_close_matches(wanted, usable, n=1):
            return f"Did you mean `@{close[0]}`?"
        if usable:
            return f"Write a number, or a name such as {alternatives([f'@{path}' for path in usable[:3]])}."
        return "No names have values here, so write a number."


def _fold(path: str) -> str:
    return re.sub(r"[\s-]+", "_", normalise(path.casefold()).casefold().strip())


def _flatten(values: Values, prefix: str) -> Iterator[tuple[str, object]]:
    for key, value in values.items():
        path = f"{prefix}{key}"
        if len(path) >= MAX_LENGTH:
            continue  # no expression is long enough to name it
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{path}.")
        else:
            yield path, value
