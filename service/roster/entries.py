"""A character or creature as a roster describes it."""

from functools import cache
from typing import Literal

from msgspec import Struct, inspect

from events.log.values import Id, Json, Name
from rules.engine.plug_in.game import Game
from service.roster.shapes import Shape, fields_in


class Entry(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What one row says. Wounds and conditions are no part of it, so no import can touch them."""

    name: Name
    side: Name
    kind: Literal["character", "creature"] = "character"
    preset: Id | None = None
    id: Id | None = None
    sheet: Json = {}


@cache
def entry_fields(game: Game) -> dict[str, Shape]:
    """The shapes of an entry's fields, with the game's own sheet."""
    return fields_in(inspect.type_info(Entry)) | {"sheet": inspect.type_info(game.sheet)}
