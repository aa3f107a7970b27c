"""A game's ready-made fighters and weapons."""

from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct

from events.log.values import Json


class Preset(Struct, frozen=True, forbid_unknown_fields=True):
    """A ready-made fighter."""

    name: str
    summary: str
    sheet: Json


class Presets(Struct, frozen=True, forbid_unknown_fields=True):
    """Ready fighters and weapons, by id. In any sheet's `weapons`, an id stands for the whole weapon."""

    note: str
    fighters: dict[str, Preset]
    weapons: dict[str, Json]

    @classmethod
    def load(cls, path: Path) -> Self:
        """The presets in a TOML file, which may leave out any of the three parts."""
        empty: Json = {"note": "", "fighters": {}, "weapons": {}}
        return msgspec.convert(empty | msgspec.toml.decode(path.read_bytes()), cls)
