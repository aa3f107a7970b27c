"""The commands that answer prompts, and so move the fight on."""

from typing import Annotated

from msgspec import Meta

from events.log.commands.base import Command, Part, PromptId
from events.log.commands.setup import Conditions
from events.log.values import AnyManeuver, Faces, Id

Batch = Meta(min_length=1, max_length=1000)


class Declaration(Part, frozen=True, kw_only=True):
    """One combatant's maneuvers, in answer to a prompt.

    `standing` repeats them in later phases, until they are illegal, replaced or withdrawn. A `revision` lower
    than one already accepted in this phase is refused.
    """

    combatant: Id
    prompt: PromptId
    maneuvers: Annotated[tuple[AnyManeuver, ...], Meta(max_length=40)]
    revision: Annotated[int, Meta(ge=0, le=2**53 - 1)] | None = None
    standing: bool = False


class Declare(Command, frozen=True, kw_only=True):
    """Submit declarations for one or more combatants. If one is refused, all are."""

    items: Annotated[tuple[Declaration, ...], Batch]


class Withdraw(Command, frozen=True, kw_only=True):
    """Take back a combatant's declaration and standing orders, before the phase locks."""

    combatant: str


class FollowOrders(Command, frozen=True, kw_only=True):
    """Declare the standing order of each combatant who has one and is waited for."""


class TableRoll(Part, frozen=True, kw_only=True):
    """The faces that real dice showed, in answer to a roll prompt."""

    prompt: PromptId
    faces: Faces


class EnterRolls(Command, frozen=True, kw_only=True):
    """Submit the faces of dice that were rolled at the table."""

    items: Annotated[tuple[TableRoll, ...], Batch]


class RuleOnClaim(Command, frozen=True, kw_only=True):
    """Rule on a player's claims about the map: reject those in `strike`, and accept the rest."""

    prompt: PromptId
    strike: Conditions = ()


class Advance(Command, frozen=True, kw_only=True):
    """Stop waiting for these prompts, or for all that are open."""

    prompts: Annotated[tuple[PromptId, ...], Batch] | None = None
