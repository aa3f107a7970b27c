"""The one place that decides what a viewer sees. A view is built from allowed fields, never blanked."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from msgspec import UNSET, Struct, structs

from events.log.base import Event, combatant_audience, seat_audience, side_audience
from events.log.free_rolls import RollRequested
from events.log.values import GM, DiceMode, Options
from projections.game import projection_of
from projections.state.combat import AnyCombat, Fighter, Seat
from projections.state.effects import ActiveEffect
from projections.state.prompts import claim_prompt, declare_prompt, dice_of, roll_prompt
from projections.views.shapes import (
    ClaimPrompt,
    CombatView,
    DeclarationView,
    DeclarePrompt,
    EffectView,
    FighterView,
    Health,
    Prompt,
    RollPrompt,
    SeatView,
)

MAX_LISTED_DISPUTES = 20

# Builds a fighter's prompt. It is passed in, as only the rules, a layer above, know what is legal.
Prompter = Callable[[AnyCombat, Any], DeclarePrompt]


class Viewer(Struct, frozen=True):
    """Who is looking: the game master, or a seat with the audiences that it is in at one state."""

    id: str
    combatants: tuple[str, ...] = ()
    audiences: frozenset[str] = frozenset()

    @property
    def is_gm(self) -> bool:
        return self.id == GM

    def sees(self, event: Event) -> bool:
        return not event.audience or self.id == GM or not self.audiences.isdisjoint(event.audience)

    def among(self, events: Iterable[Event]) -> list[Event]:
        """Those of `events` that this viewer may see."""
        return list(events if self.id == GM else filter(self.sees, events))

    def controls(self, combatant: str) -> bool:
        return self.id == GM or combatant in self.combatants

    def sees_sheet(self, fighter: Fighter, options: Options) -> bool:
        own_side = side_audience(fighter.side) in self.audiences
        return own_side or self.controls(fighter.id) or options.sheets == "open"

    def knows_of(self, fighter: Fighter) -> bool:
        return not fighter.hidden or self.controls(fighter.id)

    def name_of(self, fighter: Fighter) -> str:
        """The name that this viewer knows a fighter by: his alias, if he has one and is of another side."""
        if fighter.true_name and (self.controls(fighter.id) or side_audience(fighter.side) in self.audiences):
            return fighter.true_name
        return fighter.name

    def effects_on(self, fighter: Fighter) -> tuple[ActiveEffect, ...]:
        """Those of a fighter's effects that this viewer knows of."""
        return tuple([active for active in fighter.effects if self.id == GM or not active.effect.secret])


GAME_MASTER = Viewer(GM)


def viewer_at(combat: AnyCombat, seat: Seat | None) -> Viewer:
    """The viewer for `seat` in this state, or the game master if `seat` is None."""
    if seat is None:
        return GAME_MASTER
    fighters = combat.play.fighters
    return _viewer(seat.id, seat.combatants, *[fighters[id].side for id in seat.combatants if id in fighters])


@lru_cache(4096)
def _viewer(seat: str, combatants: tuple[str, ...], *sides: str) -> Viewer:
    audiences = seat_audience(seat), *map(combatant_audience, combatants), *map(side_audience, sides)
    return Viewer(seat, combatants, frozenset(audiences))


class SeenFighter(Struct, frozen=True, gc=False):
    """A fighter, and what one viewer may know of him. Two that are equal have the same `view`."""

    ruleset: str
    fighter: Fighter
    name: str
    yours: bool
    sees_sheet: bool
    dice: DiceMode
    ready: bool
    declaration: DeclarationView | None
    effects: list[EffectView]

    def view(self) -> FighterView:
        fighter, sees_sheet = self.fighter, self.sees_sheet
        orders = {step: order.maneuvers for step, order in fighter.orders.items()} if self.yours else None
        shared = {
            "id": fighter.id,
            "name": self.name,
            "shown_as": UNSET if self.name == fighter.name else fighter.name,
            "side": fighter.side,
            "hp": fighter.hp if sees_sheet else None,
            "max_hp": fighter.max_hp if sees_sheet else None,
            "health": health_of(fighter),
            "conditions": fighter.conditions,
            "position": fighter.position,
            "radius": fighter.radius or UNSET,
            "hidden": fighter.hidden,
            "dormant": fighter.dormant,
            "external_id": fighter.external_id,
            "dice": self.dice,
            "bot": fighter.bot,
            "modifier": fighter.one_off,
            "yours": self.yours,
            "ready": self.ready,
            "declaration": self.declaration,
            "standing_orders": orders,
            "sheet": fighter.sheet if sees_sheet else None,
            "temp_hp": fighter.temp_hp if sees_sheet else None,
            "counters": fighter.counters if sees_sheet else None,
            "initiative": fighter.initiative,
            "effects": self.effects,
        }
        return projection_of(self.ruleset).view(fighter, sees_sheet, shared)


def view(
    combat: AnyCombat,
    viewer: Viewer,
    prompter: Prompter,
    show: Callable[[SeenFighter], FighterView] = SeenFighter.view,
) -> CombatView:
    """The combat as `viewer` may see it. A caller that remembers fighters' views passes its own `show`."""
    table, play = combat.table, combat.play
    known = {id: fighter for id, fighter in play.fighters.items() if viewer.knows_of(fighter)}
    awaited = () if table.closed else {*play.undeclared, *[roll.combatant for roll in play.wanted.values()]}
    open_disputes = [dispute for dispute in table.disputes.values() if dispute.verdict is None]
    return CombatView(
        id=table.id,
        ruleset=table.ruleset,
        name=table.name,
        seq=combat.seq,
        status=combat.status,
        round=play.round,
        phase=play.phase,
        step=play.step,
        locked=play.locked,
        winner=table.winner if table.closed else play.winner,
        closing_reason=table.closing_reason,
        viewer=viewer.id,
        dice=table.dice,
        commitment=table.epoch.commitment,
        options=play.options,
        tags=table.tags,
        origin=table.origin,
        after=table.after,
        campaign=table.booked_by or UNSET,
        combatants=[show(_seen(combat, fighter, viewer)) for fighter in known.values()],
        prompts=[] if table.closed else _prompts(combat, viewer, prompter),
        waiting_for=[id for id in known if id in awaited],
        seats=[
            SeatView(seat.id, seat.name, tuple(filter(known.__contains__, seat.combatants)))
            for seat in table.seats.values()
        ],
        open_disputes=open_disputes[:MAX_LISTED_DISPUTES],
        open_dispute_count=len(open_disputes),
    )


def fighter_view(combat: AnyCombat, fighter: Fighter, viewer: Viewer) -> FighterView:
    """One fighter as `viewer` may see it."""
    return _seen(combat, fighter, viewer).view()


def _seen(combat: AnyCombat, fighter: Fighter, viewer: Viewer) -> SeenFighter:
    play = combat.play
    yours = viewer.controls(fighter.id)
    intent = play.intents.get(fighter.id)
    declaration = None
    if intent and (yours or play.locked or play.options.declarations == "open"):
        declaration = DeclarationView(declare_prompt(combat, fighter.id), intent.maneuvers)
    effects = fighter.effects and viewer.effects_on(fighter)
    return SeenFighter(
        combat.table.ruleset,
        fighter,
        viewer.name_of(fighter),
        yours,
        yours or viewer.sees_sheet(fighter, play.options),
        dice_of(combat.table, fighter),
        intent is not None,
        declaration,
        [_effect_view(active, play.round, viewer) for active in effects] if effects else [],
    )


def _effect_view(active: ActiveEffect, round: int, viewer: Viewer) -> EffectView:
    effect = active.effect
    return EffectView(
        id=active.id,
        name=effect.name,
        rounds_left=active.rounds_left(round),
        until=effect.until if viewer.is_gm or not active.secretly_timed else None,
        modifier=effect.modifier,
        applies_to=effect.applies_to,
        each_round=effect.each_round,
        secret=effect.secret,
    )


def health_of(fighter: Fighter) -> Health:
    """The rough state of health that other sides see in place of HP."""
    if fighter.out:
        return "down"
    harm = fighter.wounds + fighter.bruises
    if harm * 2 > fighter.max_hp:
        return "badly_wounded"
    if harm * 4 > fighter.max_hp:
        return "wounded"
    return "scratched" if harm else "unhurt"


def _prompts(combat: AnyCombat, viewer: Viewer, prompter: Prompter) -> list[Prompt]:
    play = combat.play
    prompts: list[Prompt] = [
        prompter(combat, play.fighters[id]) for id in play.undeclared if viewer.controls(id)
    ]
    if viewer.is_gm:
        prompts += (ClaimPrompt(claim_prompt(combat, id), id, claims) for id, claims in play.claims.items())
    prompts += (
        RollPrompt(id=roll_prompt(combat, key), **structs.asdict(roll))
        for key, roll in play.wanted.items()
        if viewer.controls(roll.combatant)
    )
    return [*prompts, *requested_of(combat, viewer)]


def requested_of(combat: AnyCombat, viewer: Viewer) -> list[RollPrompt]:
    """The prompts of the free rolls that the viewer is asked for."""
    return [
        _request_prompt(roll_prompt(combat, key), request, viewer)
        for key, request in combat.play.requests.items()
        if viewer.is_gm or (viewer.controls(request.combatant) and request.is_for_seats)
    ]


def _request_prompt(id: str, request: RollRequested, viewer: Viewer) -> RollPrompt:
    bare = RollPrompt(
        id, request.combatant, "free", None, (), None, requested=True, blind=request.secret == "gm"
    )
    if not viewer.sees(request):
        return bare
    return structs.replace(
        bare,
        against=request.challenge.combatant if request.challenge else None,
        dice=request.dice,
        expression=request.expression,
        label=request.label,
        needs=request.needs,
        succeeds=request.succeeds if request.needs or request.challenge else None,
    )
