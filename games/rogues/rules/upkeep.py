"""What a fighter holds and keeps up (weapons, an aim, infighting), and when it ends."""

from clashlog.game import EventEmitter, Resolution
from games.rogues.rules.skills import sees_clearly
from games.rogues.state import INFIGHTING, Rogue
from games.rogues.types.events import AimSet, HandsSet, InfightingSet
from games.rogues.types.maneuvers import Hand
from games.rogues.types.sheet import Part, RoguesOptions

RoguesEmitter = EventEmitter[Rogue, RoguesOptions]
Phase = Resolution[Rogue, RoguesOptions]

ARM_OF: dict[Hand, Part] = {"main": "right_arm", "off": "left_arm"}


def set_hands(
    emitter: RoguesEmitter, rogue: Rogue, main: str | None, off: str | None, rule: str | None
) -> None:
    if (main, off) != (rogue.main_hand, rogue.off_hand):
        emitter.emit(HandsSet(combatant=rogue.id, main_hand=main, off_hand=off, rule=rule))


def held_in(rogue: Rogue, hand: Hand) -> str | None:
    return rogue.main_hand if hand == "main" else rogue.off_hand


def hands_after_drawing(rogue: Rogue, weapon: str, hand: Hand = "main") -> tuple[str | None, str | None]:
    """R01: his main and off hand once the weapon is in `hand`, even if it comes from the other."""
    main, off = (None if held == weapon else held for held in (rogue.main_hand, rogue.off_hand))
    return (weapon, off) if hand == "main" else (main, weapon)


def hands_after_stowing(rogue: Rogue, hand: Hand) -> tuple[str | None, str | None]:
    """R01: his main and off hand once `hand` is empty."""
    return (None, rogue.off_hand) if hand == "main" else (rogue.main_hand, None)


def set_aim(emitter: RoguesEmitter, rogue: Rogue, target: str | None, bonus: int) -> None:
    target = target if bonus else None
    if (target, bonus) != (rogue.aim_target, rogue.aim_bonus):
        emitter.emit(AimSet(combatant=rogue.id, target=target, bonus=bonus))


def wipe_aim(emitter: RoguesEmitter, rogue: Rogue) -> None:
    if rogue.aim_target or rogue.aim_bonus:
        set_aim(emitter, rogue, None, 0)


def set_infighting(emitter: RoguesEmitter, rogue: Rogue, foes: tuple[str, ...]) -> None:
    if foes != rogue.infighting:
        emitter.emit(InfightingSet(combatant=rogue.id, foes=foes))
        gain, lose = ((INFIGHTING,), ()) if foes else ((), (INFIGHTING,))
        emitter.change_conditions(rogue, "R07", gain, lose)


def end_what_lapsed(emitter: RoguesEmitter) -> None:
    """Take weapons from useless arms, and end the aims and infighting that can no longer be kept up."""
    fighters = emitter.play.fighters
    for rogue in fighters.values():
        if rogue.conditions and rogue.is_maimed:
            main = rogue.main_hand if rogue.can_use("right_arm") else None
            set_hands(emitter, rogue, main, rogue.off_hand if rogue.can_use("left_arm") else None, "R28")
        if rogue.aim_target and not _can_hold_aim(
            rogue, fighters.get(rogue.aim_target), emitter.play.options
        ):
            wipe_aim(emitter, rogue)
        if rogue.infighting:
            foes = tuple([id for id in rogue.infighting if _still_locked(rogue, fighters.get(id))])
            set_infighting(emitter, rogue, foes)


def _can_hold_aim(rogue: Rogue, target: Rogue | None, options: RoguesOptions) -> bool:
    if target is None or target.out or not target.in_sight:
        return False
    return rogue.standing and sees_clearly(rogue, options) and any(weapon.range for weapon in rogue.held)


def _still_locked(rogue: Rogue, foe: Rogue | None) -> bool:
    if foe is None or not rogue.in_reach_of(foe):
        return False
    return rogue.standing and rogue.in_sight and foe.standing and foe.in_sight
