"""A reader's place in a campaign and its fights, and the text that stands for it in a message's `id`."""

import re

from msgspec import Struct

from events.log.values import COMBAT_ID
from events.refusal import Malformed

MAX_FIGHTS = 50  # followed at once, so that a cursor fits in a header
RECEIPT_DIGITS = 8

_PLACE = rf"[0-9]{{1,16}}-[0-9]{{1,16}}-(?:[0-9a-f]{{{RECEIPT_DIGITS}}})?"
_CURSOR = re.compile(rf"{_PLACE}(?:_{COMBAT_ID.pattern}\.{_PLACE}){{0,{MAX_FIGHTS}}}")


class Place(Struct, frozen=True):
    """How much of one log a reader has. `recast` is that of the seat for which it was filtered.

    `receipt` is the start of the hash at `seq`, and is only known where a state was sent.
    """

    seq: int = 0
    recast: int = 0
    receipt: str = ""

    def __str__(self) -> str:
        return f"{self.seq}-{self.recast}-{self.receipt[:RECEIPT_DIGITS]}"


class Cursor(Struct):
    """A place in each log that is followed, by its id: the campaign's, then its fights', oldest first."""

    places: dict[str, Place]

    @classmethod
    def parse(cls, campaign: str, text: str, field: str) -> "Cursor":
        if not _CURSOR.fullmatch(text):
            raise Malformed("malformed", f"{field} is the `id` of a message of this feed.", field=field)
        places = {}
        for part in f"{campaign}.{text}".split("_"):
            id, place = part.split(".")
            seq, recast, receipt = place.split("-")
            places[id] = Place(int(seq), int(recast), receipt)
        return cls(places)

    @property
    def fights(self) -> list[str]:
        return list(self.places)[1:]

    def __str__(self) -> str:
        return "_".join(f"{id}.{place}" for id, place in self.places.items()).partition(".")[2]
