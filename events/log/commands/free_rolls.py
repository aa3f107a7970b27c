"""The commands of free rolls: rolls that no rule of the game calls for."""

from typing import Annotated, Literal

from msgspec import Meta

from events.log.commands.base import MAX_COMBATANTS, Command, Part, PromptId
from events.log.values import Faces, Id, Json, Name

# The dice language has its own limit on length, and its error says so.
DiceText = Annotated[str, Meta(min_length=1, max_length=2000)]
Secret = Literal["own", "gm"]
Succeeds = Literal["at_least", "at_most"]
AppliedAs = Literal["damage", "blow", "heal"]


class Versus(Part, frozen=True, kw_only=True):
    """The other side of an opposed roll. Without an `expression` it rolls the same as the first."""

    combatant: Id
    expression: DiceText | None = None
    faces: Faces | None = None


class Application(Part, frozen=True, kw_only=True, rename={"applied_as": "as"}):
    """What a roll's total does to a combatant. A `blow` also does what the game's own hit would."""

    combatant: Id
    applied_as: AppliedAs


class RollFreely(Command, frozen=True, kw_only=True):
    """Roll an `expression` of the dice language, or answer the `prompt` of a roll request.

    `faces` are those of real dice, in the order thrown. `needs` makes the roll a check, and `versus` an
    opposed roll. A `secret` roll is seen by its roller and the game master (`own`), or by the game master
    alone (`gm`).
    """

    expression: DiceText | None = None
    label: Name | None = None
    combatant: Id | None = None
    faces: Faces | None = None
    needs: DiceText | int | None = None
    succeeds: Succeeds = "at_least"
    versus: Versus | None = None
    secret: Secret | None = None
    apply: Application | None = None
    prompt: PromptId | None = None


class RequestRolls(Command, frozen=True, kw_only=True):
    """Ask each of these combatants for a free roll. The fight does not wait for the answers."""

    combatants: Annotated[tuple[Id, ...], Meta(min_length=1, max_length=MAX_COMBATANTS)]
    expression: DiceText
    label: Name | None = None
    needs: DiceText | int | None = None
    succeeds: Succeeds = "at_least"
    secret: Secret | None = None


class DeclineRolls(Command, frozen=True, kw_only=True):
    """Close the `prompts` of roll requests without rolling."""

    prompts: Annotated[tuple[PromptId, ...], Meta(min_length=1, max_length=1000)]


class RevealRoll(Command, frozen=True, kw_only=True):
    """Show a secret free roll to everyone. `event` is its `free_rolled` event as stored."""

    event: Json


RollCommand = RollFreely | RequestRolls | DeclineRolls | RevealRoll
