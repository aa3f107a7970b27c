"""What RogueS adds to the projections."""

from typing import Any

from events.log.base import FighterEvent
from events.log.play import Contested
from events.log.values import Maneuver
from games.rogues import words
from games.rogues.state import Rogue, on
from games.rogues.types.sheet import Part
from projections.game import GameProjection, Names
from projections.views.shapes import FighterView


class RogueView(FighterView, frozen=True, kw_only=True):
    """All of this can be seen across the field, so none of it is secret."""

    main_hand: str | None
    off_hand: str | None
    shield: bool
    initiative: int | None
    turn_taken: bool
    sidestep: bool
    guarded: tuple[Part, ...]
    quick_draw: bool
    infighting_with: tuple[str, ...]
    aim_target: str | None
    aim_bonus: int


class RoguesProjection(GameProjection[Rogue]):
    name = "rogues"
    fighter = Rogue
    fighter_view = RogueView
    appliers = on

    def view(self, fighter: Rogue, sees_sheet: bool, shared: dict[str, Any]) -> RogueView:
        shield = fighter.has_shield
        return RogueView(
            **shared,
            main_hand=fighter.main_hand,
            off_hand=fighter.off_hand,
            shield=shield,
            initiative=fighter.initiative[0] if fighter.initiative else None,
            turn_taken=fighter.turn_taken,
            sidestep=fighter.sidestep,
            guarded=fighter.guarded if shield else (),
            quick_draw=fighter.quick_draw,
            infighting_with=fighter.infighting,
            aim_target=fighter.aim_target,
            aim_bonus=fighter.aim_bonus,
        )

    def describe(self, maneuver: Maneuver, name: Names) -> str:
        return words.describe(maneuver, name)

    def tell(self, event: FighterEvent, name: Names) -> str | None:
        return words.tell(event, name)

    def explain(self, contest: Contested, faces: dict[int, tuple[int, ...]], name: Names) -> str:
        return words.explain(contest, faces, name)


PROJECTION = RoguesProjection()
