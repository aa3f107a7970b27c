"""Lays a row's values over what a character or a preset already has."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from events.log.values import Json
from events.names import spelled_as
from rules.commands.typed_input.sheets import merged
from rules.engine.plug_in.game import Game
from service.roster.columns import Column, Step

# Where a value is in an entry: the names of fields and keys, and the indexes of items.
Place = tuple[str | int, ...]


class Given(NamedTuple):
    """The value of a cell. None stands for a dash, which removes what is there."""

    column: Column
    value: Any


class Merger:
    """Merges one row, and remembers which column gave the value at each place."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.origins: dict[Place, Column] = {}

    def merge(self, base: Any, values: Iterable[Given], place: Place = ()) -> Any:
        """A copy of `base`, which is at `place`, with the values of the columns that lead there."""
        parts: dict[Step, list[Given]] = {}
        whole = False
        for given in values:
            if len(given.column.path) > len(place):
                parts.setdefault(given.column.path[len(place)], []).append(given)
                continue
            whole, self.origins[place] = True, given.column
            both = isinstance(base, dict) and isinstance(given.value, dict)
            base = merged(base, given.value) if both else given.value
        if not parts:
            return base
        if any(step.to in ("number", "id") for step in parts):
            replaced = not whole and any(step.to == "number" for step in parts)
            return self._list([] if replaced or not isinstance(base, list) else base, parts, place)
        return self._object(self._expanded(base, place), parts, place)

    def _object(self, base: object, parts: dict[Step, list[Given]], place: Place) -> Json | None:
        result = dict(base) if isinstance(base, dict) else {}
        for step, values in parts.items():
            key = spelled_as(step.name, result) if step.to == "key" else step.name
            result[key] = self.merge(result.get(key), values, (*place, key))
        return {key: value for key, value in result.items() if value is not None} or None

    def _list(self, base: list[Any], parts: dict[Step, list[Given]], place: Place) -> list[Any]:
        """Numbered items follow those of `base` in their order. Then items are changed or added by id."""
        items = list(base)
        for step in sorted((it for it in parts if it.to == "number"), key=lambda it: int(it.name)):
            if (item := self.merge(None, parts[step], (*place, len(items)))) is not None:
                items.append(item)
        for step in (it for it in parts if it.to == "id"):
            items = [self._expanded(item, (*place, 0)) for item in items]
            ids = [str(item.get("id")) if isinstance(item, dict) else "" for item in items]
            if (id := spelled_as(step.name, ids)) not in ids:
                if all(given.value is None for given in parts[step]):
                    continue
                known = self._expanded(id, (*place, 0))
                items.append(known if isinstance(known, dict) else {"id": id})
            index = [*ids, id].index(id)
            items[index] = self.merge(items[index], parts[step], (*place, index))
        return items

    def _expanded(self, item: object, place: Place) -> object:
        """A preset weapon's figures in place of its id, so that columns can change some of them."""
        weapons = self._game.presets.weapons
        if place[:-1] == ("sheet", "weapons") and isinstance(item, str):
            id = spelled_as(item, weapons)
            return {"id": id, **weapons[id]} if id in weapons else item
        return item
