"""The commands of a campaign, and the one that seats its players in a fight."""

from typing import Annotated, Literal

from msgspec import Meta

from events.log.commands.base import Command, Part
from events.log.commands.setup import Encounter, Entrant
from events.log.values import Amount, Id, Origin

MAX_CHARACTERS = 1000  # of a campaign, with its creatures
Kind = Literal["character", "creature"]


class Filing(Part, frozen=True, kw_only=True):
    """A combatant of a campaign. A `character` lasts from fight to fight, and a `creature` is a pattern."""

    combatant: Entrant
    kind: Kind = "character"


class FileCharacters(Command, frozen=True, kw_only=True):
    """Add characters and creatures to a campaign. If one is refused, all are.

    With `update`, one whose id is known gets this name, side, kind and whole sheet, and keeps all else.
    """

    items: Annotated[tuple[Filing, ...], Meta(max_length=MAX_CHARACTERS)]
    update: bool = False


class SetKind(Command, frozen=True, kw_only=True):
    """Make a campaign's character a creature, or a creature a character."""

    character: str
    kind: Kind


class Rest(Command, frozen=True, kw_only=True):
    """Have these characters rest, or by default all. Each gets `heal` HP back, or `all` that were lost.

    Whoever is dead or in a fight is skipped.
    """

    characters: Annotated[tuple[Id, ...], Meta(max_length=MAX_CHARACTERS)] | None = None
    heal: Amount | Literal["all"] = 0


class BookFight(Command, frozen=True, kw_only=True):
    """Enter a fight in a campaign, with all that opening it takes. It holds `characters` until settled."""

    fight: str
    encounter: Encounter
    characters: tuple[str, ...]
    after: Origin | None = None


class SendCharacter(Command, frozen=True, kw_only=True):
    """Give a campaign's character to one of its open fights."""

    fight: str
    character: str


class AnnounceFight(Command, frozen=True, kw_only=True):
    """Tell a campaign's seats that one of its fights has started."""

    fight: str
    name: str


class SettleFight(Command, frozen=True, kw_only=True):
    """Take a closed fight's characters back into the campaign, each with what lasts of it."""

    fight: str
    end: Origin | None
    outcomes: tuple[Entrant, ...] = ()


class SharedSeat(Part, frozen=True, kw_only=True):
    """A campaign's seat. `issued` is the seq, in the campaign's log, at which its token was issued."""

    id: str
    name: str
    combatants: tuple[str, ...]
    issued: int


class ShareSeats(Command, frozen=True, kw_only=True):
    """Bring a fight's copies of its campaign's seats up to date. `seats` are all that the campaign has."""

    seats: tuple[SharedSeat, ...]
