"""What waits until the blows have fallen: picking up, movement, reloading, aiming and skills."""

from games.malleus.rules import kit
from games.malleus.rules.declaring.declaration import Plan
from games.malleus.rules.resolving.phase import Phase
from games.malleus.state import IN_COVER, MOUNTED, PRONE, MalleusFighter
from games.malleus.types import maneuvers as do
from games.malleus.types.events import AimSet

# M18: the conditions that a feat gives, and those that it ends.
_FEATS: dict[do.Feat | None, tuple[list[str], list[str]]] = {
    "stand_up": ([], [PRONE]),
    "mount": ([MOUNTED], [PRONE]),
    "dismount": ([], [MOUNTED]),
}


def run_all(phase: Phase) -> None:
    asks = []
    for plan in phase.plans.values():
        fighter = plan.fighter
        _aim(phase, plan)
        if fighter.out:
            continue
        _handle_weapons(phase, plan)
        for maneuver in plan.errands:
            if isinstance(maneuver, do.UseSkill):
                asks.append(phase.ask(fighter, "skill", None, maneuver.skill))
            else:
                _move(phase, fighter, maneuver)
    for check in phase.roll(*asks):
        phase.note(check, "M27")


def _aim(phase: Phase, plan: Plan) -> None:
    """M34: an aim lasts for one declaration."""
    fighter = plan.fighter
    target = plan.aim if plan.aim and not fighter.out else None
    if target != fighter.aim:
        phase.emitter.emit(AimSet(combatant=fighter.id, target=target))


def _handle_weapons(phase: Phase, plan: Plan) -> None:
    fighter = plan.fighter
    if fighter.id not in phase.hit:
        for weapon in plan.picking_up:
            recovered = kit.picking_up(fighter.sheet, fighter.kit, weapon)
            phase.emitter.emit(kit.change(fighter, "picked_up", weapon.id, "M32", recovered))
    if plan.reloading:
        id = plan.reloading.id
        fuller = kit.needing_reloads(fighter.kit, id, dict(fighter.kit.empty)[id] - 1)
        phase.emitter.emit(kit.change(fighter, "reloaded", id, "M34", fuller))


def _move(phase: Phase, fighter: MalleusFighter, maneuver: do.Moving) -> None:
    emitter = phase.emitter
    if maneuver.to:
        emitter.move(fighter, maneuver.to)
    if not isinstance(maneuver, do.Dodge):
        emitter.change_conditions(fighter, "M16", lose=[IN_COVER])
    elif maneuver.cover:
        emitter.change_conditions(fighter, "M16", gain=[IN_COVER])
    if isinstance(maneuver, do.Run) and maneuver.feat in _FEATS:
        emitter.change_conditions(fighter, "M18", *_FEATS[maneuver.feat])
