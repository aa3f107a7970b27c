"""The events that only Malleus has."""

from typing import Literal

from clashlog.game import FighterEvent, Value
from games.malleus.types.maneuvers import Guard, Hand

KitChange = Literal[
    "outfitted",
    "drew",
    "changed_grip",
    "dropped",
    "threw",
    "fired",
    "reloaded",
    "picked_up",
    "broke",
    "lost_shield",
]


class Kit(Value, frozen=True, kw_only=True, omit_defaults=True, cache_hash=True):
    """Where a fighter's weapons are, by id. One that is named nowhere here is in his belt, and loaded."""

    main_hand: str | None = None
    off_hand: str | None = None
    shield: bool = False
    dropped: tuple[tuple[str, Hand], ...] = ()  # each with the hand that it fell from
    broken: tuple[str, ...] = ()
    regripped: tuple[str, ...] = ()  # held in the other grip than the sheet's
    empty: tuple[tuple[str, int], ...] = ()  # each with the reload actions that it still needs


class KitChanged(FighterEvent, frozen=True, kw_only=True):
    change: KitChange
    weapon: str | None
    rule: str | None
    kit: Kit


class ActionsSet(FighterEvent, frozen=True, kw_only=True):
    """A fighter's actions left in the round changed. `drawn_on` are the bonus pools that he has used."""

    secrecy = "side"
    general: int
    bonus: dict[str, int] = {}
    drawn_on: tuple[str, ...] = ()


class GuardSet(FighterEvent, frozen=True, kw_only=True):
    """What a desperate defence would continue, and how many he has made with it."""

    guard: tuple[Guard, ...]
    desperate_rolls: int = 0


class FeintsSet(FighterEvent, frozen=True, kw_only=True):
    """The foes that he has +5 against in the next phase."""

    foes: tuple[str, ...]


class AimSet(FighterEvent, frozen=True, kw_only=True):
    target: str | None


class ContactSet(FighterEvent, frozen=True, kw_only=True):
    """Everyone that he is in body contact with."""

    foes: tuple[str, ...]


class SpellworkSet(FighterEvent, frozen=True, kw_only=True):
    """The phases that he has worked on each unfinished spell. `wiped`: damage undid it all."""

    phases: dict[str, int]
    wiped: bool = False


class BlowLost(FighterEvent, frozen=True, kw_only=True):
    """A fighter's attack won, but a higher roll put him out before it landed."""

    against: str


EVENTS = (
    KitChanged,
    ActionsSet,
    GuardSet,
    FeintsSet,
    AimSet,
    ContactSet,
    SpellworkSet,
    BlowLost,
)
