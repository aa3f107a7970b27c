"""A Freeform fighter's state, how the game's events change it, and what of it shows."""

from clashlog.game import EventEmitter, Fighter, FighterEvent, FighterView, Play, Resolution, Spellings
from games.freeform.types.events import PickSet, Turn, TurnSet
from games.freeform.types.sheet import FreeformOptions, FreeformSheet


class Character(Fighter, kw_only=True):
    """Each fighter knows whether he has had his turn, so comings and goings cannot shift the order."""

    sheet: FreeformSheet
    turn: Turn | None = None  # until the first round that opens with him in the fight
    picked: bool = False

    @property
    def turn_to_come(self) -> bool:
        return self.turn in ("due", "delayed")

    def counter(self, typed: str) -> tuple[str, int]:
        """The counter of that name in any letter case, and its number. One that he lacks is at 0."""
        name = Spellings.find(typed, tuple(self.counters))
        return name, self.counters.get(name, 0)


FreeformPlay = Play[Character, FreeformOptions]
Emitter = EventEmitter[Character, FreeformOptions]
Phase = Resolution[Character, FreeformOptions]


def evolve(fighter: Character, event: FighterEvent) -> None:
    """Apply one of the game's own events to the fighter whom it is about."""
    match event:
        case TurnSet():
            fighter.turn = event.turn
        case PickSet():
            fighter.picked = event.picked


class CharacterView(FighterView, frozen=True, kw_only=True):
    """A fighter, with how his `turn` stands in this round, and whether he is `picked` to go next."""

    turn: Turn | None
    picked: bool
