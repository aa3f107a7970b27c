"""The types that one game adds to the log, and the decoder that knows them."""

import operator
from collections.abc import Iterable, Mapping
from functools import reduce
from types import ModuleType
from typing import Any, TypeVar

import msgspec

from events.log import play, table
from events.log.base import Event
from events.log.values import AnyManeuver, AnyOptions, AnySheet, Maneuver, Options, Sheet, tag_of
from events.reading import PartError

T = TypeVar("T")


def defined_in(module: ModuleType, base: type[T]) -> tuple[type[T], ...]:
    """The module's own kinds of `base`, leaving out those that only serve as a base for others."""
    kinds = [k for k in vars(module).values() if isinstance(k, type) and k.__module__ == module.__name__]
    return tuple(kind for kind in kinds if issubclass(kind, base) and not kind.__subclasses__())


def union(types: Iterable[type]) -> Any:
    return reduce(operator.or_, types)


SHARED_EVENTS = (*defined_in(table, Event), *defined_in(play, Event))


class GameCodec:
    def __init__(
        self,
        name: str,
        *,
        sheet: type[Sheet],
        options: type[Options],
        maneuvers: tuple[type[Maneuver], ...],
        events: tuple[type[Event], ...],
        schema_names: Mapping[str, str],
    ) -> None:
        self.name = name
        self.sheet = sheet
        self.options = options
        self.maneuvers = maneuvers
        self.events = events
        self.schema_names = schema_names
        self.event_type = union((*SHARED_EVENTS, *events))
        self._own: dict[type, Any] = {AnyManeuver: union(maneuvers), AnySheet: sheet, AnyOptions: options}
        self._by_type = {tag_of(kind): kind for kind in maneuvers}
        self._decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(self.event_type, dec_hook=self.hook)
        self.decode = self._decoder.decode

    def hook(self, stand_in: type, data: Any) -> Any:
        """msgspec's `dec_hook`: reads a stand-in as this game's own type."""
        if stand_in is not AnyManeuver or not isinstance(data, dict):
            return _converted(data, self._own[stand_in])
        # msgspec works a union out anew for each call, which takes many times as long as reading a maneuver.
        return _converted(data, self._by_type.get(str(data.get("type")), self._own[AnyManeuver]))


def _converted(data: Any, shape: Any) -> Any:
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        raise PartError(str(error), shape) from None
