"""The events of a campaign's log that a combat's has not, and the one that seats its players in a fight."""

from events.log.base import FighterEvent, TableEvent
from events.log.commands import Kind
from events.log.values import Origin


class Filed(TableEvent, frozen=True, kw_only=True):
    """A combatant of a campaign became a character or a creature. `preset` is the one it was made from."""

    character: str
    kind: Kind
    preset: str | None = None


class FightBooked(TableEvent, frozen=True, kw_only=True):
    """A fight was entered in the campaign, which comes before it is opened, and took these `characters`.

    `previous` is the seq of the `fight_booked` before this one, or 0.
    """

    fight: str
    characters: tuple[str, ...]
    previous: int


class CharacterSent(TableEvent, frozen=True, kw_only=True):
    """A character was given to a fight that is open already."""

    fight: str
    character: str


class FightStarted(TableEvent, frozen=True, kw_only=True):
    """A fight of the campaign started, so its seats may see it. It is now the present fight."""

    fight: str
    name: str


class FightSettled(TableEvent, frozen=True, kw_only=True):
    """A fight gave its characters back. The events after this one say what became of them.

    `end` is the point of the fight's log that they are taken from, or null if the log is gone.
    """

    fight: str
    end: Origin | None


class Rested(FighterEvent, frozen=True, kw_only=True):
    """A character rested. The events after this one say what it did for him."""


class SeatShared(TableEvent, frozen=True, kw_only=True):
    """A fight took over one of its campaign's seats, or a change to it.

    `issued` is the seq, in the campaign's log, at which the seat's token was issued.
    """

    seat: str
    name: str
    combatants: tuple[str, ...]
    issued: int


# A new event needs an entry here, or it cannot be decoded.
EVENTS = (Filed, FightBooked, CharacterSent, FightStarted, FightSettled, Rested, SeatShared)
