"""The commands by which a game master overrides the rules, narrates and settles disputes."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from events.log.commands.base import MAX_COMBATANTS, Command, Part
from events.log.commands.setup import MAX_COUNTERS, Conditions, Count, Policy
from events.log.effects import Effect
from events.log.values import (
    Amount,
    Bonus,
    DiceMode,
    Id,
    Json,
    Name,
    Note,
    Position,
    Radius,
    Reason,
    round_radius,
)

Verdict = Literal["stands", "upheld", "corrected", "undone"]


class Change(Part, frozen=True, kw_only=True):
    """A correction to one combatant. `sheet` is merged into the current sheet, equipment included.

    A `shown_as` of null lifts his alias.
    `temp_hp` is set before `damage` is dealt. `counters` are merged too, and null removes one.
    """

    combatant: Id
    damage: Amount = 0
    heal: Amount = 0
    hp: Amount | None = None
    bruises: Amount | None = None
    rest: bool = False
    add_conditions: Conditions = ()
    remove_conditions: Conditions = ()
    sheet: Json = {}
    position: Position | UnsetType | None = UNSET
    modifier: Bonus | None = None
    name: Name | None = None
    side: Name | None = None
    hidden: bool | None = None
    dormant: bool | None = None
    dice: DiceMode | UnsetType | None = UNSET
    bot: Policy | UnsetType | None = UNSET
    shown_as: Name | UnsetType | None = UNSET
    temp_hp: Amount | None = None
    counters: Annotated[dict[Name, Count | None], Meta(max_length=MAX_COUNTERS)] = {}
    initiative: Count | UnsetType | None = UNSET
    radius: Radius | None = None

    def __post_init__(self) -> None:
        round_radius(self)


class Correct(Command, frozen=True, kw_only=True):
    """Change combatants or options by hand, with a reason.

    `recount`, allowed in a round's first phase, sets the round up again with the new values.
    """

    reason: Reason
    items: Annotated[tuple[Change, ...], Meta(max_length=MAX_COMBATANTS)] = ()
    options: Json = {}
    recount: bool = False


class AddEffect(Effect, Command, frozen=True, kw_only=True):
    """Put an effect on a combatant, for `rounds`, or `until` a turn, or else until it is removed.

    `modifier` counts in the rolls whose purposes are in `applies_to`, by default in all checks. Only the game
    master knows of a `secret` effect.
    """

    combatant: Id
    id: Id | None = None


class EndEffect(Command, frozen=True, kw_only=True):
    """Take an effect off its combatant."""

    effect: str


class AddNote(Command, frozen=True, kw_only=True):
    """Write narration into the log. Only the game master sees a `secret` note."""

    text: Reason
    secret: bool = False


class RaiseDispute(Command, frozen=True, kw_only=True):
    """Object to a round, or to one contest or free roll in it."""

    note: Reason
    round: int
    contest: str | None = None
    roll: int | None = None


class RuleOnDispute(Command, frozen=True, kw_only=True):
    """Settle an open dispute with the game master's verdict."""

    dispute: str
    verdict: Verdict
    note: Note = ""
