"""The commands that say who has a token, and whom each seat plays."""

from typing import Annotated

from msgspec import Meta

from events.log.commands.base import MAX_COMBATANTS, Command
from events.log.values import Id, Name


class AddSeat(Command, frozen=True, kw_only=True):
    """Add a seat that controls these combatants. With none, it is a spectator's."""

    name: Name
    combatants: Annotated[tuple[Id, ...], Meta(max_length=MAX_COMBATANTS)] = ()


class ChangeSeat(Command, frozen=True, kw_only=True):
    """Change a seat's name, or replace the combatants that it controls. Its token stays good."""

    seat: str
    name: Name | None = None
    combatants: Annotated[tuple[Id, ...], Meta(max_length=MAX_COMBATANTS)] | None = None


class ReissueGmToken(Command, frozen=True, kw_only=True):
    """Give the game master a new token. The old one stops working."""


class ReissueSeat(Command, frozen=True, kw_only=True):
    """Give a seat a new token. The old one stops working."""

    seat: str


class RevokeSeat(Command, frozen=True, kw_only=True):
    """Remove a seat. Its token stops working."""

    seat: str
