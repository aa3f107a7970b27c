"""The commands that open and end a combat, and that say who fights in it."""

from typing import Annotated, Literal

from msgspec import Meta

from events.log.commands.base import MAX_COMBATANTS, Command, Part
from events.log.values import (
    MAX_AMOUNT,
    Amount,
    DiceMode,
    Id,
    Json,
    Name,
    Note,
    Origin,
    Position,
    Radius,
    round_radius,
)

MAX_COUNTERS = 50
Conditions = Annotated[tuple[Name, ...], Meta(max_length=30)]
Tags = Annotated[tuple[Name, ...], Meta(max_length=30)]
Count = Annotated[int, Meta(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
Policy = Literal["random", "sensible", "tactical"]


class Entrant(Part, frozen=True, kw_only=True):
    """A combatant to add to a combat.

    `sheet` overrides `preset`. `wounds`, `bruises` and `conditions` let the combatant start hurt. One who is
    `spared` is not killed or knocked out by those starting wounds.

    `count` makes that many numbered copies. `shown_as` is the name that other sides see, until a correction
    lifts it.
    """

    side: Name
    name: Name | None = None
    id: Id | None = None
    preset: Id | None = None
    sheet: Json = {}
    hidden: bool = False
    dormant: bool = False
    position: Position | None = None
    external_id: Name | None = None
    dice: DiceMode | None = None
    bot: Policy | None = None
    wounds: Amount = 0
    bruises: Amount = 0
    conditions: Conditions = ()
    spared: bool = False
    count: Annotated[int, Meta(ge=1, le=MAX_COMBATANTS)] | None = None
    shown_as: Name | None = None
    temp_hp: Amount = 0
    counters: Annotated[dict[Name, Count], Meta(max_length=MAX_COUNTERS)] = {}
    radius: Radius | None = None

    def __post_init__(self) -> None:
        round_radius(self)


class Encounter(Part, frozen=True, kw_only=True):
    """The set-up of a combat: its game, options, dice mode and combatants."""

    ruleset: Id
    name: Name = "Combat"
    options: Json = {}
    dice: DiceMode = "server"
    tags: Tags = ()
    combatants: Annotated[tuple[Entrant, ...], Meta(max_length=MAX_COMBATANTS)] = ()


class Open(Command, frozen=True, kw_only=True):
    """Create a combat. `commitment` is the hash of its secret seed, and `after` the fight that it follows."""

    id: str
    encounter: Encounter
    commitment: str
    after: Origin | None = None
    campaign: str | None = None  # the campaign that has booked it


class Fork(Command, frozen=True, kw_only=True):
    """Continue a copy of the log up to `origin` as a new combat, with a seed of its own."""

    id: str
    name: Name | None
    origin: Origin
    commitment: str


class Start(Command, frozen=True, kw_only=True):
    """End the set-up and begin round 1."""


class Close(Command, frozen=True, kw_only=True):
    """End the combat for good and reveal its seed, so that the dice can be checked."""

    seed: str
    winner: Name | None = None
    reason: Note = ""


class Join(Command, frozen=True, kw_only=True):
    """Add a combatant, or his copies. When played again, `ids` has the ids that the copies first got."""

    combatant: Entrant
    ids: tuple[Id, ...] = ()


class Leave(Command, frozen=True, kw_only=True):
    """Remove a combatant."""

    combatant: str


class Retitle(Command, frozen=True, kw_only=True):
    """Give the combat another name."""

    name: Name
