"""The types that one game adds to the log, and the decoder that knows them."""

import operator
from collections.abc import Iterable
from functools import reduce
from types import ModuleType
from typing import Any, TypeVar

import msgspec

from events import play, table
from events.base import Event
from events.values import AnyManeuver, AnyOptions, AnySheet, Maneuver, Options, Sheet

T = TypeVar("T")


def defined_in(module: ModuleType, base: type[T]) -> tuple[type[T], ...]:
    """The module's own kinds of `base`, leaving out those that only serve as a base for others."""
    kinds = [k for k in vars(module).values() if isinstance(k, type) and k.__module__ == module.__name__]
    return tuple(kind for kind in kinds if issubclass(kind, base) and not kind.__subclasses__())


def union(types: Iterable[type]) -> Any:
    return reduce(operator.or_, types)


SHARED_EVENTS = (*defined_in(table, Event), *defined_in(play, Event))


class Vocabulary:
    def __init__(
        self,
        name: str,
        *,
        sheet: type[Sheet],
        options: type[Options],
        maneuvers: tuple[type[Maneuver], ...],
        events: tuple[type[Event], ...],
    ) -> None:
        self.name = name
        self.sheet = sheet
        self.options = options
        self.maneuvers = maneuvers
        self.events = events
        self.event_type = union((*SHARED_EVENTS, *events))
        self._own: dict[type, Any] = {AnyManeuver: union(maneuvers), AnySheet: sheet, AnyOptions: options}
        self._decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(self.event_type, dec_hook=self.hook)
        self.decode = self._decoder.decode

    def hook(self, stand_in: type, data: Any) -> Any:
        """msgspec's `dec_hook`: reads a stand-in as this game's own type."""
        try:
            return msgspec.convert(data, self._own[stand_in])
        except msgspec.ValidationError as error:
            raise ValueError(str(error)) from None  # so that msgspec adds the outer path
