"""What a fighter can declare in his turn."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from clashlog.game import Id, Maneuver, Reference, Situation
from games.freeform.types.sheet import MAX_TARGETS, Bonus

Edge = Literal["advantage", "disadvantage"]


class FreeformSituation(Situation, frozen=True, kw_only=True):
    """What the moment adds to the roll, as `modifier`, and to the `damage` (F12). Either may be negative."""

    favourable: ClassVar[tuple[str, ...]] = ("modifier", "damage")

    modifier: Bonus = 0
    damage: Bonus = 0


PLAIN = FreeformSituation()


class Act(Maneuver, frozen=True, kw_only=True):
    """Use an `action` of the sheet, by default its first attack, on `target` and on each of `targets`."""

    favourable: ClassVar[tuple[str, ...]] = ("edge",)
    sheet_fields: ClassVar[tuple[str, ...]] = ("action",)

    action: Reference | None = None
    target: Id | None = None
    targets: Annotated[tuple[Id, ...], Meta(max_length=MAX_TARGETS)] = ()
    edge: Edge | None = None
    situation: FreeformSituation = PLAIN


class Delay(Maneuver, frozen=True, kw_only=True):
    """Take this turn after the others have had theirs."""


class Pick(Maneuver, frozen=True, kw_only=True):
    """In `popcorn` order, name who goes next. It may stand beside an `act` or a `delay`."""

    stealthy: ClassVar[bool] = True

    target: Id


MANEUVERS = (Act, Delay, Pick)
