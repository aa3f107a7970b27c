"""The rules of Malleus. `order` is the place to start reading; the ids are those of `book.toml`."""

from collections.abc import Collection, Sequence

from games.malleus.rules import actions, kit
from games.malleus.rules.declaring import declaration, ground, offers
from games.malleus.rules.kit import MalleusEmitter
from games.malleus.rules.resolving import order, wounds
from games.malleus.rules.resolving.phase import Phase
from games.malleus.state import (
    BODY_CONTACT,
    HALF_HP,
    IN_COVER,
    MOUNTED,
    PRONE,
    SERIOUSLY_WOUNDED,
    MalleusFighter,
    MalleusPlay,
)
from games.malleus.types.events import ActionsSet
from games.malleus.types.maneuvers import MalleusManeuver
from games.malleus.types.options import MalleusOptions
from games.malleus.types.sheet import MalleusSheet
from projections.views.shapes import Legal
from rules.engine.game import Cost, Ruleset
from rules.engine.resolution import Resolution


class Malleus(Ruleset[MalleusFighter, MalleusOptions]):
    name = "malleus"
    version = 2
    conditions = frozenset((PRONE, MOUNTED, IN_COVER, BODY_CONTACT, HALF_HP, SERIOUSLY_WOUNDED))

    def max_hp(self, sheet: MalleusSheet) -> int:
        return sheet.hp

    def outfit(
        self, emitter: MalleusEmitter, fighter: MalleusFighter, changed: Collection[str] | None
    ) -> None:
        kit.outfit(emitter, fighter, changed)

    def assess(self, emitter: MalleusEmitter, fighter: MalleusFighter, was: MalleusFighter) -> None:
        wounds.assess(emitter, fighter, was)

    def out_by_wounds(self, fighter: MalleusFighter) -> str | None:
        return wounds.out_by_wounds(fighter)

    def tidy(self, emitter: MalleusEmitter) -> None:
        wounds.tidy(emitter)

    def sheet_now(self, fighter: MalleusFighter) -> MalleusSheet:
        return kit.sheet_now(fighter)

    def lasting_sheet(self, fighter: MalleusFighter) -> MalleusSheet:
        return kit.lasting_sheet(fighter)

    def lasting_conditions(self, fighter: MalleusFighter) -> tuple[str, ...]:
        return (SERIOUSLY_WOUNDED,) if fighter.has(SERIOUSLY_WOUNDED) else ()

    def begin_round(self, emitter: MalleusEmitter) -> None:
        """M07: all actions are counted now, so whoever wakes or joins later has none until the next round."""
        for id, fighter in emitter.play.fighters.items():
            if fighter.active:
                general = actions.general_actions(fighter, emitter.play.options.rounding)
                emitter.emit(ActionsSet(combatant=id, general=general, bonus=actions.bonus_actions(fighter)))
            elif fighter.general or fighter.bonus:
                emitter.emit(ActionsSet(combatant=id, general=0))

    def next_phase(self, play: MalleusPlay) -> tuple[str, list[MalleusFighter]]:
        """M05."""
        return "action", [it for it in play.fighters.values() if it.active and actions.has_actions(it)]

    def check(self, play: MalleusPlay, fighter: MalleusFighter, maneuvers: Sequence[MalleusManeuver]) -> Cost:
        plan = declaration.plan_of(fighter, maneuvers)
        ground.check(play, plan)
        return plan.cost

    def legal(self, play: MalleusPlay, fighter: MalleusFighter) -> Sequence[Legal]:
        return offers.legal(play, fighter)

    def may_be_empty(self, play: MalleusPlay) -> bool:
        return False

    def fallback(self, play: MalleusPlay, fighter: MalleusFighter) -> tuple[MalleusManeuver, ...]:
        return offers.fallback(fighter)

    def resolve(self, phase: Resolution[MalleusFighter, MalleusOptions]) -> None:
        order.play_out(Phase(phase))


RULESET = Malleus()
