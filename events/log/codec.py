"""The types that one game adds to the log, and the decoder that knows them."""

import operator
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any, Protocol, runtime_checkable

import msgspec
from msgspec import inspect

from events.log import campaign, effects, free_rolls, play, table
from events.log.base import Event, FighterEvent
from events.log.values import AnyManeuver, AnyOptions, AnySheet, Maneuver, Options, Sheet, tag_of
from events.reading import PartError

SHARED_EVENTS: tuple[type[Event], ...] = (
    *table.EVENTS,
    *play.EVENTS,
    *free_rolls.EVENTS,
    *effects.EVENTS,
    *campaign.EVENTS,
)


@runtime_checkable
class GameTypes(Protocol):
    """The fields of a `Game` that the log needs. `Game` documents them."""

    @property
    def name(self) -> str: ...
    @property
    def sheet(self) -> type[Sheet]: ...
    @property
    def options(self) -> type[Options]: ...
    @property
    def maneuvers(self) -> tuple[type[Maneuver], ...]: ...
    @property
    def events(self) -> tuple[type[FighterEvent], ...]: ...
    @property
    def schema_names(self) -> Mapping[type, str]: ...
    @property
    def listing_order(self) -> int: ...


def check_types(game: GameTypes) -> None:
    """Raise `TypeError` or `ValueError` if a game's types could not be stored and read back."""
    if not game.maneuvers:
        raise ValueError("a game needs at least one maneuver")
    bases = {
        Sheet: [game.sheet],
        Options: [game.options],
        Maneuver: game.maneuvers,
        FighterEvent: game.events,
    }
    for base, kinds in bases.items():
        for kind in kinds:
            if not (isinstance(kind, type) and issubclass(kind, base)):
                raise TypeError(f"{kind!r} is not a subclass of {base.__name__}")
    _check_distinct("maneuvers", "tag", map(tag_of, game.maneuvers))
    _check_distinct("events", "tag", map(tag_of, (*SHARED_EVENTS, *game.events)))
    _check_distinct("classes", "schema name", game.schema_names.values())


def _check_distinct(things: str, label: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"two {things} have the {label} `{name}`")


def union(types: Iterable[type]) -> Any:
    return reduce(operator.or_, types)


class GameCodec:
    """Decodes the events of one game's fights."""

    def __init__(self, game: GameTypes) -> None:
        self.sheet, self.options = game.sheet, game.options
        self.maneuvers, self.events = game.maneuvers, game.events
        self.schema_names = game.schema_names
        self.event_type = union((*SHARED_EVENTS, *game.events))
        self._own: dict[type, Any] = {
            AnyManeuver: union(game.maneuvers),
            AnySheet: game.sheet,
            AnyOptions: game.options,
        }
        # The stand-ins are read lazily, so a type that msgspec cannot read would only fail in a fight.
        inspect.multi_type_info(list(self._own.values()))
        self._by_type = {tag_of(kind): kind for kind in game.maneuvers}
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
