"""The part of a fighter that decides what he may declare. It serves as a cache key."""

from msgspec import Struct

from games.malleus.state import MalleusFighter
from games.malleus.types.events import Kit
from games.malleus.types.sheet import MalleusSheet


class Means(Struct, frozen=True, gc=False):
    id: str
    name: str
    sheet: MalleusSheet
    kit: Kit
    general: int
    bonus: tuple[tuple[str, int], ...]
    drawn_on: tuple[str, ...]
    conditions: tuple[str, ...]
    contacts: tuple[str, ...]
    spellwork: tuple[tuple[str, int], ...]

    def stand_in(self) -> MalleusFighter:
        """A fighter with these fields, and all others at their defaults.

        So a rule of declaring that reads any other field needs it added here.
        """
        return MalleusFighter(
            id=self.id,
            name=self.name,
            side="",
            sheet=self.sheet,
            max_hp=self.sheet.hp,
            conditions=self.conditions,
            kit=self.kit,
            general=self.general,
            bonus=dict(self.bonus),
            drawn_on=self.drawn_on,
            contacts=self.contacts,
            spellwork=dict(self.spellwork),
        )


def means_of(fighter: MalleusFighter) -> Means:
    return Means(
        fighter.id,
        fighter.name,
        fighter.sheet,
        fighter.kit,
        fighter.general,
        tuple(fighter.bonus.items()),
        fighter.drawn_on,
        fighter.conditions,
        fighter.contacts,
        tuple(fighter.spellwork.items()) if fighter.spellwork else (),
    )
