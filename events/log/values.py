"""The small values that commands and events are made of.

The bounds here are part of the log format: they may be widened, never narrowed.
"""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from math import hypot
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, structs

MAX_ID_LENGTH = 64
MAX_NAME_LENGTH = 200
# Ids go into URLs and roll keys, so they hold no separators. Python's `$` alone lets a last newline through.
Id = Annotated[str, Meta(min_length=1, max_length=MAX_ID_LENGTH, pattern=r"^[^\x00-\x20/\\?#%]+$(?!\n)")]
# Names something that has an `Id`, whatever the letter case and outer spaces.
Reference = Annotated[str, Meta(min_length=1, max_length=64, pattern=r"^ *[^\x00-\x20/\\?#%]+ *$(?!\n)")]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
Note = Annotated[str, Meta(max_length=2000)]
Reason = Annotated[str, Meta(min_length=1, max_length=2000)]
Seq = Annotated[int, Meta(ge=1, le=2**53 - 1)]
MAX_AMOUNT = 100_000
Amount = Annotated[int, Meta(ge=0, le=MAX_AMOUNT)]
Bonus = Annotated[int, Meta(ge=-1000, le=1000)]
Faces = Annotated[tuple[Annotated[int, Meta(ge=-1000, le=1000)], ...], Meta(min_length=1, max_length=1000)]
Metres = Annotated[float, Meta(ge=0, le=1_000_000)]
Radius = Annotated[float, Meta(ge=0, le=1000, description="Metres from the centre to the edge.")]
Coordinate = Annotated[float, Meta(ge=-1_000_000, le=1_000_000)]
DiceMode = Literal["server", "table"]
Json = dict[str, Any]

GM = "gm"
_ARMS_LENGTH = 1  # metres: where a fighter stops short of a foe
COMBAT_ID_LENGTH = 20
COMBAT_ID = re.compile(f"[0-9a-f]{{{COMBAT_ID_LENGTH}}}")
CAMPAIGN_PREFIX = "campaign-"
CAMPAIGN_ID = re.compile(CAMPAIGN_PREFIX + COMBAT_ID.pattern)
LOG_ID = re.compile(f"(?:{CAMPAIGN_PREFIX})?{COMBAT_ID.pattern}")  # a combat's or a campaign's
CAMPAIGN_SEAT_PREFIX = "cs"  # a combat's own seats have `s`, so a fight can hold both kinds


def is_campaign(id: str | None) -> bool:
    """Whether this is the id of a campaign, and not of a combat."""
    return id is not None and id.startswith(CAMPAIGN_PREFIX)


def kind_of(id: str) -> str:
    """The word for the log with this id: `campaign` or `combat`."""
    return "campaign" if is_campaign(id) else "combat"


def is_campaign_seat(id: str) -> bool:
    """Whether this is the id of a seat that a campaign gave out."""
    return id.startswith(CAMPAIGN_SEAT_PREFIX)


def to_millimetre(metres: float) -> float:
    """A distance rounded to three decimals, which every JSON writer prints as RFC 8785 does.

    Distances are the only fractions in the log.
    """
    rounded = round(metres, 3)
    whole = int(rounded)
    return whole if whole == rounded else rounded


@lru_cache(maxsize=1024)
def _length(across: float, down: float, on_grid: bool) -> float:
    """The length of a step. It is cached, as rounding is slow and most fighters stand still."""
    return to_millimetre(max(across, down) if on_grid else hypot(across, down))


def round_radius(value: Any) -> None:
    """Round the `radius` of a frozen struct to the millimetre, if it has one."""
    if value.radius is not None:
        structs.force_setattr(value, "radius", to_millimetre(value.radius))


def snake_case(class_name: str) -> str:
    return "".join(f"_{c.lower()}" if c.isupper() else c for c in class_name).lstrip("_")


class Value(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """The base of everything in the log: an immutable struct that refuses unknown fields.

    It can be in no reference cycle, so the garbage collector need not track it.
    """


class Position(Value, frozen=True):
    """A point on the map, in metres, rounded to the millimetre."""

    x: Coordinate
    y: Coordinate

    def __post_init__(self) -> None:
        structs.force_setattr(self, "x", to_millimetre(self.x))
        structs.force_setattr(self, "y", to_millimetre(self.y))

    rounded = staticmethod(to_millimetre)

    def distance_to(self, there: "Position", *, on_grid: bool = False) -> float:
        """The metres to another point: in a straight line, or on a grid, where a diagonal costs no more."""
        return _length(abs(self.x - there.x), abs(self.y - there.y), on_grid)

    def towards(
        self, there: "Position", most: float, *, on_grid: bool = False, bulk: float = 0
    ) -> "Position":
        """Where a move of at most `most` metres ends, on the way to a foe who stands `there`.

        `bulk` is the metres between their centres that their bodies take up.
        """
        gap = self.distance_to(there, on_grid=on_grid)
        # A little short, so that rounding to the millimetre cannot make the move too long.
        metres = min(most - 0.01, gap - bulk - _ARMS_LENGTH)
        if metres <= 0:
            return self
        share = metres / gap
        return Position(self.x + (there.x - self.x) * share, self.y + (there.y - self.y) * share)


class Modifier(Value, frozen=True, omit_defaults=True):
    """A bonus or penalty, with the rule that gives it.

    `by` is the actor who asserted it, if it rests on a claim about the map. `name` is that of the effect
    that gives it, if one does. If a house rule set its `value`, the book's figure is `before_house_rule`.
    """

    rule: str
    value: int
    by: str | None = None
    name: str | None = None
    before_house_rule: int | None = None


class Origin(Value, frozen=True):
    """A point in another combat's log: the combat's id, an event's seq and that event's hash."""

    combat: str
    seq: int
    receipt: str


# A shared event cannot name one game's types. Its fields are typed with these stand-ins, which
# msgspec does not know and hands to the game's `GameCodec` to decode.
if TYPE_CHECKING:
    AnyManeuver = Any
    AnySheet = Any
    AnyOptions = Any
else:

    class AnyManeuver:
        __slots__ = ()

    class AnySheet:
        __slots__ = ()

    class AnyOptions:
        __slots__ = ()


class Situation(Value, frozen=True, kw_only=True, omit_defaults=True):
    """Facts about a maneuver that only the map can tell, so the caller states them."""

    favourable: ClassVar[tuple[str, ...]] = ()  # attributes that help whoever claims them


class Maneuver(
    Value,
    AnyManeuver,  # type: ignore[misc]
    frozen=True,
    kw_only=True,
    omit_defaults=True,
    tag_field="type",
    tag=snake_case,
):
    """One action that a fighter declares. Shared code reads only its `target`, `targets` and `situation`."""

    favourable: ClassVar[tuple[str, ...]] = ()  # its own attributes that are claims about the map
    stealthy: ClassVar[bool] = False  # naming a target with it does not give a hidden fighter away
    sheet_fields: ClassVar[tuple[str, ...]] = ("weapon", "skill", "spell", "talent")  # see `Sheet.names`

    @classmethod
    def tag(cls) -> str:
        """Its `type` in JSON. By default that is the class's name in snake case."""
        return tag_of(cls)


class Sheet(Value, AnySheet, frozen=True, kw_only=True):  # type: ignore[misc]
    """The base of each game's character sheet."""

    def names(self, field: str) -> Collection[str]:
        """The names that a maneuver's `weapon`, `skill`, `spell` or `talent` can refer to."""
        return ()

    def display_names(self) -> dict[str, str]:
        """What sentences call the things on the sheet that have a name, by `KIND/ID`: `weapon/sword`."""
        return {}

    def rated_skills(self) -> Collection[str]:
        """The skills that the sheet gives a level for."""
        return ()

    def skills_needed(self) -> Iterable[tuple[str, str]]:
        """The id of each weapon or spell, paired with a skill that it is used with."""
        return ()


class _Figures(dict[str, int]):
    """Figures by rule id that can be hashed, since games keep options in the keys of their caches."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


class Options(Value, AnyOptions, frozen=True, kw_only=True):  # type: ignore[misc]
    """The options that every game has. A game's own `__post_init__` must call this one."""

    declarations: Annotated[
        Literal["secret", "open"], Meta(description="Whether a declaration is hidden until all are in.")
    ] = "secret"
    sheets: Annotated[
        Literal["secret", "open"], Meta(description="Whether other sides see a fighter's sheet and exact HP.")
    ] = "secret"
    claims: Annotated[
        Literal["trusted", "held"],
        Meta(description="Whether a player's favourable situation waits for the game master's word."),
    ] = "trusted"
    # Unset rather than empty, so that it is left out of events, as it is in those stored without it.
    house_rules: (
        Annotated[
            dict[str, Bonus],
            Meta(description="Figures in place of modifiers, by rule id. A figure of 0 drops the modifier."),
        ]
        | UnsetType
    ) = UNSET
    grid: (
        Annotated[
            float,
            Meta(ge=0.01, le=1000, description="The side of a square in metres. A diagonal counts as one."),
        ]
        | UnsetType
        | None
    ) = UNSET

    def __post_init__(self) -> None:
        structs.force_setattr(self, "grid", to_millimetre(self.grid) if self.grid else UNSET)
        structs.force_setattr(self, "house_rules", _Figures(self.house_rules) if self.house_rules else UNSET)

    def house_ruled(self, modifiers: Iterable[Modifier]) -> tuple[Modifier, ...]:
        """The modifiers, with the figures of the house rules in place of the book's."""
        if not (figures := self.house_rules):
            return tuple(modifiers)
        return tuple(
            structs.replace(it, value=figures[it.rule], before_house_rule=it.value)
            if it.value and it.before_house_rule is None and figures.get(it.rule, it.value) != it.value
            else it
            for it in modifiers
        )


def tag_of(struct: Struct | type[Struct]) -> str:
    """The `type` of an event or a maneuver, as it stands in JSON."""
    return str(struct.__struct_config__.tag)


def target_of(maneuver: Maneuver) -> str | None:
    target: str | None = getattr(maneuver, "target", None)
    return target


def targets_of(*maneuvers: Maneuver) -> list[str]:
    """The ids in the maneuvers' `target` and `targets`, in order and each once."""
    named = (id for it in maneuvers for id in (target_of(it), *getattr(it, "targets", ())))
    return list(dict.fromkeys(filter(None, named)))
