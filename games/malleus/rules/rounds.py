"""The course of a round: who has actions, and what a declaration costs."""

from collections.abc import Sequence

from games.malleus.rules import actions
from games.malleus.rules.declaring import declaration, ground
from games.malleus.rules.kit import MalleusEmitter
from games.malleus.state import Cost, MalleusFighter, MalleusPlay
from games.malleus.types.events import ActionsSet
from games.malleus.types.maneuvers import MalleusManeuver


def begin_round(emitter: MalleusEmitter) -> None:
    """Give everyone his actions (M07). Whoever wakes or joins later has none until the next round."""
    for id, fighter in emitter.play.fighters.items():
        if fighter.active:
            general = actions.general_actions(fighter, emitter.play.options.rounding)
            emitter.emit(ActionsSet(combatant=id, general=general, bonus=actions.bonus_actions(fighter)))
        elif fighter.general or fighter.bonus:
            emitter.emit(ActionsSet(combatant=id, general=0))


def next_phase(play: MalleusPlay) -> tuple[str, list[MalleusFighter]]:
    """The next phase's step, and its declarers: everyone who has an action left (M05)."""
    return "action", [it for it in play.fighters.values() if it.active and actions.has_actions(it)]


def check(play: MalleusPlay, fighter: MalleusFighter, maneuvers: Sequence[MalleusManeuver]) -> Cost:
    """What a declaration costs. Raises `AgainstRule` at the first maneuver that he may not make."""
    plan = declaration.plan_of(fighter, maneuvers)
    ground.check(play, plan)
    return plan.cost
