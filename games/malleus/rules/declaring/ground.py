"""The part of a declaration that concerns the field: targets, reach, range and moves."""

from clashlog.game import AgainstRule, Position
from games.malleus.rules.checks import divide
from games.malleus.rules.declaring.declaration import Plan
from games.malleus.rules.moves import Move
from games.malleus.state import MELEE_DISTANCE, MalleusFighter, MalleusPlay
from games.malleus.types import maneuvers as do
from games.malleus.types.maneuvers import Moving
from games.malleus.types.options import MalleusOptions


def allowance(movement: int, maneuver: Moving, options: MalleusOptions) -> int:
    """The metres that a maneuver lets a fighter move: M15, M18, M28 and M34."""
    match maneuver:
        case do.Dodge():
            return divide(movement * (1 + maneuver.difficulty), 2, options.rounding)
        case do.Run():
            return movement * 2
        case do.Walk():
            return movement
        case do.Sprint():
            return movement * options.sprint_factor


def shot_distance(shooter: MalleusFighter, target: MalleusFighter, shot: Move) -> float | None:
    """The distance of a shot: by the map, or else as the shooter states it."""
    measured = shooter.distance_to(target)
    return shot.maneuver.situation.distance if measured is None else measured


def check(play: MalleusPlay, plan: Plan) -> None:
    fighter, here = plan.fighter, plan.fighter.position
    for index, maneuver in enumerate(plan.maneuvers):
        try:
            if maneuver.target is not None:
                foe = play.target(fighter, maneuver.target, maneuver.rule, "target")
                if move := plan.moves.get(index):
                    _check_distance(plan, foe, move)
            if plan.errands and isinstance(maneuver, Moving) and maneuver.to:
                _check_move(fighter, here, maneuver.to, maneuver, play.options)
                here = maneuver.to
        except AgainstRule as refusal:
            raise refusal.within(f"maneuvers[{index}]") from None


def _reaches_on_his_walk(plan: Plan, foe: MalleusFighter) -> bool:
    """M28: whether the foe is within melee distance of either end of the plan's walk."""
    here = plan.fighter.position
    for maneuver in plan.maneuvers:
        if isinstance(maneuver, do.Walk) and here and foe.position:
            return plan.fighter.in_reach_of(foe, maneuver.to or here) or plan.fighter.in_reach_of(foe, here)
        if isinstance(maneuver, Moving):
            here = maneuver.to or here
    return False


def _check_distance(plan: Plan, foe: MalleusFighter, move: Move) -> None:
    fighter = plan.fighter
    if move.shoots and move.weapon:
        metres = shot_distance(fighter, foe, move)
        if metres is None:
            detail = "Without positions, a ranged attack has to give its distance in metres."
            raise AgainstRule("M38", detail, "situation.distance")
        if metres > move.weapon.range:
            detail = f"{foe.name} is {metres} m off, and `{move.weapon.id}` reaches {move.weapon.range} m."
            raise AgainstRule("M38", detail, "target")
    elif (move.strikes or do.CloseIn in move.riders) and not fighter.in_reach_of(foe):
        if move.strikes and _reaches_on_his_walk(plan, foe):
            return
        detail = f"{foe.name} is {fighter.distance_to(foe)} m off; melee reaches {MELEE_DISTANCE} m."
        raise AgainstRule(move.maneuver.rule if move.strikes else "M22", detail, "target")


def _check_move(
    fighter: MalleusFighter, here: Position | None, to: Position, maneuver: Moving, options: MalleusOptions
) -> None:
    if here is None:
        raise AgainstRule(maneuver.rule, f"{fighter.name} has no position to move from.", "to")
    metres, allowed = fighter.measure(here, to), allowance(fighter.sheet.movement, maneuver, options)
    if metres > allowed:
        raise AgainstRule(maneuver.rule, f"That is {metres} m, and this maneuver allows {allowed} m.", "to")
