"""A fighter in Malleus: his state, how events change it, and what of it shows."""

from typing import Any

from msgspec import Struct

from clashlog.game import Fighter, FighterEvent, FighterView, Play
from games.malleus.types import events as m
from games.malleus.types.maneuvers import Guard
from games.malleus.types.options import MalleusOptions
from games.malleus.types.sheet import MalleusSheet

UNCONSCIOUS, DEAD = "unconscious", "dead"
PRONE, MOUNTED, IN_COVER, BODY_CONTACT = "prone", "mounted", "in_cover", "body_contact"
HALF_HP, SERIOUSLY_WOUNDED = "half_hp", "seriously_wounded"


class MalleusFighter(Fighter, kw_only=True):
    sheet: MalleusSheet
    kit: m.Kit = m.Kit()
    general: int = 0
    bonus: dict[str, int] = {}
    drawn_on: tuple[str, ...] = ()
    guard: tuple[Guard, ...] = ()
    desperate_rolls: int = 0
    feints: tuple[str, ...] = ()
    aim: str | None = None
    contacts: tuple[str, ...] = ()
    spellwork: dict[str, int] = {}

    def has(self, condition: str) -> bool:
        return condition in self.conditions


MELEE_DISTANCE = Fighter.MELEE_DISTANCE
# Actions spent, by the pool that pays them.
Cost = dict[str, int]
MalleusPlay = Play[MalleusFighter, MalleusOptions]


def evolve(fighter: MalleusFighter, event: FighterEvent) -> None:
    """Apply one of the game's own events to the fighter whom it is about."""
    if type(event) is m.ActionsSet:
        fighter.general, fighter.bonus, fighter.drawn_on = event.general, event.bonus, event.drawn_on
    elif type(event) is m.GuardSet:
        fighter.guard, fighter.desperate_rolls = event.guard, event.desperate_rolls
    elif type(event) is m.KitChanged:
        fighter.kit = event.kit
    elif type(event) is m.FeintsSet:
        fighter.feints = event.foes
    elif type(event) is m.AimSet:
        fighter.aim = event.target
    elif type(event) is m.ContactSet:
        fighter.contacts = event.foes
    elif type(event) is m.SpellworkSet:
        fighter.spellwork = event.phases


class ActionsView(Struct, frozen=True):
    """The actions that a fighter has left in this round. `bonus` is by weapon id or skill."""

    general: int
    bonus: dict[str, int]


class MalleusFighterView(FighterView, frozen=True, kw_only=True):
    """A Malleus fighter as one viewer sees him.

    `empty` has the reload actions that each unloaded weapon needs, and `spellwork` the phases worked on
    each spell.
    """

    bruises: int | None
    actions: ActionsView | None
    main_hand: str | None
    off_hand: str | None
    shield: bool
    dropped: tuple[str, ...]
    broken: tuple[str, ...]
    empty: dict[str, int]
    contacts: tuple[str, ...]
    feints: tuple[str, ...]
    aim: str | None
    spellwork: dict[str, int]
    desperate_rolls: int


def _actions(fighter: MalleusFighter) -> ActionsView:
    """A fighter's actions left. A weapon shows 0 whether its pool is spent or was empty from the start."""
    return ActionsView(fighter.general, {weapon.id: 0 for weapon in fighter.sheet.weapons} | fighter.bonus)


def view(fighter: MalleusFighter, sees_sheet: bool, shared: dict[str, Any]) -> MalleusFighterView:
    kit = fighter.kit
    return MalleusFighterView(
        **shared,
        bruises=fighter.bruises if sees_sheet else None,
        actions=_actions(fighter) if sees_sheet else None,
        main_hand=kit.main_hand,
        off_hand=kit.off_hand,
        shield=kit.shield,
        dropped=tuple(dict(kit.dropped)),
        broken=kit.broken,
        empty=dict(kit.empty),
        contacts=fighter.contacts,
        feints=fighter.feints,
        aim=fighter.aim,
        spellwork=fighter.spellwork,
        desperate_rolls=fighter.desperate_rolls,
    )
