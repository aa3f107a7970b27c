"""A campaign's ledger: which of its combatants are characters, and which fight holds each of them.

It keeps nothing of a settled fight, so a campaign's state does not grow with its history.
"""

from msgspec import Struct
from msgspec.structs import replace

from events.log import campaign as e
from events.log.commands import Kind
from events.log.play import Left

LedgerEvent = e.Filed | e.FightBooked | e.CharacterSent | e.FightStarted | e.FightSettled | Left


class Member(Struct, frozen=True, gc=False):
    """What a campaign knows of a combatant besides his state. He was added at the seq `since`."""

    kind: Kind
    preset: str | None
    since: int


class Booking(Struct, frozen=True, gc=False):
    """A fight that is not settled. `seq` is that of its `fight_booked`, or 0 if that is long past."""

    seq: int = 0
    characters: tuple[str, ...] = ()
    started: bool = False


class Ledger(Struct, frozen=True, gc=False):
    """A campaign's members and fights. `unsettled` has the fights that hold characters, and the latest."""

    members: dict[str, Member] = {}
    unsettled: dict[str, Booking] = {}
    last_booked: int = 0  # the seq of the latest `fight_booked`, which leads to all earlier ones
    present: str | None = None  # the fight that started last

    def is_character(self, id: str) -> bool:
        return id in self.members and self.members[id].kind == "character"

    def fight_of(self, character: str) -> str | None:
        """The unsettled fight that holds this character, if one does."""
        return next((id for id, it in self.unsettled.items() if character in it.characters), None)

    def after(self, event: LedgerEvent) -> "Ledger":
        """The ledger once this event has happened."""
        members, unsettled = self.members, self.unsettled
        match event:
            case e.Filed(character=id):
                since = members[id].since if id in members else event.seq
                return replace(self, members=members | {id: Member(event.kind, event.preset, since)})
            case Left():
                return replace(self, members={id: it for id, it in members.items() if id != event.combatant})
            case e.FightBooked(fight=id):
                holding = {id: it for id, it in unsettled.items() if it.characters}
                booking = Booking(event.seq, event.characters)
                return replace(self, unsettled=holding | {id: booking}, last_booked=event.seq)
            case e.CharacterSent(fight=id):
                booking = unsettled.get(id, Booking())
                booking = replace(booking, characters=(*booking.characters, event.character))
                return replace(self, unsettled=unsettled | {id: booking})
            case e.FightStarted(fight=id):
                if id in unsettled:
                    unsettled = unsettled | {id: replace(unsettled[id], started=True)}
                return replace(self, unsettled=unsettled, present=id)
            case e.FightSettled():
                return replace(self, unsettled={id: it for id, it in unsettled.items() if id != event.fight})
