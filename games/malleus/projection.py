"""How a fight in Malleus is folded, shown and told."""

from typing import Any

from events.log.base import FighterEvent
from events.log.play import Contested
from events.log.values import Maneuver
from games.malleus import words
from games.malleus.state import MalleusFighter, MalleusFighterView, on, view
from games.malleus.types.maneuvers import MalleusManeuver
from projections.game import GameProjection, Names


class MalleusProjection(GameProjection[MalleusFighter]):
    name = "malleus"
    fighter = MalleusFighter
    fighter_view = MalleusFighterView
    appliers = on

    def view(self, fighter: MalleusFighter, sees_sheet: bool, shared: dict[str, Any]) -> MalleusFighterView:
        return view(fighter, sees_sheet, shared)

    def describe(self, maneuver: Maneuver, name: Names) -> str:
        assert isinstance(maneuver, MalleusManeuver)
        return words.describe(maneuver, name)

    def tell(self, event: FighterEvent, name: Names) -> str | None:
        return words.tell(event, name)

    def explain(self, contest: Contested, faces: dict[int, tuple[int, ...]], name: Names) -> str:
        return words.explain(contest, faces, name)


PROJECTION = MalleusProjection()
