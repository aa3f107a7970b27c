"""A fighter in Malleus: his state, how events change it, and what of it shows."""

from typing import Any

from msgspec import Struct

from games.malleus.types import events as m
from games.malleus.types.maneuvers import Guard
from games.malleus.types.options import MalleusOptions
from games.malleus.types.sheet import MalleusSheet
from projections.game import Appliers
from projections.state.combat import Fighter, Play
from projections.views.shapes import FighterView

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


MalleusPlay = Play[MalleusFighter, MalleusOptions]

on = Appliers[MalleusFighter]()


@on(m.KitChanged)
def _(fighter: MalleusFighter, event: m.KitChanged) -> None:
    fighter.kit = event.kit


@on(m.ActionsSet)
def _(fighter: MalleusFighter, event: m.ActionsSet) -> None:
    fighter.general, fighter.bonus, fighter.drawn_on = event.general, event.bonus, event.drawn_on


@on(m.GuardSet)
def _(fighter: MalleusFighter, event: m.GuardSet) -> None:
    fighter.guard, fighter.desperate_rolls = event.guard, event.desperate_rolls


@on(m.FeintsSet)
def _(fighter: MalleusFighter, event: m.FeintsSet) -> None:
    fighter.feints = event.foes


@on(m.AimSet)
def _(fighter: MalleusFighter, event: m.AimSet) -> None:
    fighter.aim = event.target


@on(m.ContactSet)
def _(fighter: MalleusFighter, event: m.ContactSet) -> None:
    fighter.contacts = event.foes


@on(m.SpellworkSet)
def _(fighter: MalleusFighter, event: m.SpellworkSet) -> None:
    fighter.spellwork = event.phases


class ActionsView(Struct, frozen=True):
    """`bonus` is by weapon id or skill."""

    general: int
    bonus: dict[str, int]


class MalleusFighterView(FighterView, frozen=True, kw_only=True):
    """`empty`: the reload actions that each unloaded weapon needs. `spellwork`: phases worked, by spell."""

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
    """A weapon shows 0 alike whether its pool is spent or was empty from the start."""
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
