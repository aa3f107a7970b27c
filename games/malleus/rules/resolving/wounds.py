"""What damage leaves behind: conditions, lost spellwork, and the end of body contact."""

from clashlog.game import Hurt
from games.malleus.rules.damage import wound_conditions
from games.malleus.rules.kit import MalleusEmitter
from games.malleus.rules.resolving.phase import Phase
from games.malleus.state import (
    BODY_CONTACT,
    DEAD,
    HALF_HP,
    MOUNTED,
    PRONE,
    SERIOUSLY_WOUNDED,
    UNCONSCIOUS,
    MalleusFighter,
)
from games.malleus.types.events import AimSet, ContactSet, FeintsSet, SpellworkSet


def wound(phase: Phase, hurt: Hurt) -> int:
    """Deal a blow, and return the damage that temporary HP did not take."""
    victim = phase.fighters[hurt.combatant]
    felt = phase.emitter.hurt(hurt)
    if felt.amount:
        phase.damaged.add(victim.id)
        _suffer(phase.emitter, victim, may_kill=felt.amount > felt.bruises)
    return felt.amount


def _conditions_due(fighter: MalleusFighter) -> tuple[str, ...]:
    return wound_conditions(fighter.max_hp, fighter.wounds, fighter.bruises)


def out_by_wounds(fighter: MalleusFighter) -> str | None:
    """M48: `DEAD` or `UNCONSCIOUS`, if that is what his wounds and bruises come to."""
    due = _conditions_due(fighter)
    return DEAD if DEAD in due else UNCONSCIOUS if UNCONSCIOUS in due else None


def _suffer(emitter: MalleusEmitter, victim: MalleusFighter, *, may_kill: bool) -> None:
    """Give the conditions that harm brings. Bruises never kill (M33), not even one who was spared."""
    due = _conditions_due(victim)
    if HALF_HP in due:
        emitter.change_conditions(victim, "M47", [HALF_HP])
    if DEAD in due and may_kill:
        emitter.change_conditions(victim, "M48", [DEAD], [UNCONSCIOUS])
    elif (DEAD in due or UNCONSCIOUS in due) and not victim.has(DEAD):
        emitter.change_conditions(victim, "M48", [UNCONSCIOUS])
    if victim.spellwork:
        emitter.emit(SpellworkSet(combatant=victim.id, phases={}, wiped=True))


def on_health_set(emitter: MalleusEmitter, fighter: MalleusFighter, was: MalleusFighter) -> None:
    """Bring a fighter's conditions into line with his corrected health.

    What the old wounds did not cause, such as a spell's sleep, is left alone.
    """
    due, out, was_out = _conditions_due(fighter), out_by_wounds(fighter), out_by_wounds(was)
    ended = [it for it in _conditions_due(was) if it not in due]
    rested = was.bruises and not fighter.bruises  # M33: the knock-out goes with the bruises
    if not out and (was_out or rested) and UNCONSCIOUS not in ended:
        ended.append(UNCONSCIOUS)
    if was.wounds and not fighter.wounds:
        ended.append(SERIOUSLY_WOUNDED)
    emitter.change_conditions(fighter, None, lose=ended)
    wounded = fighter.wounds > was.wounds
    may_kill = wounded or was_out != DEAD
    if wounded or fighter.wounds + fighter.bruises > was.wounds + was.bruises:
        _suffer(emitter, fighter, may_kill=may_kill)
        return
    # With no new harm, one whom the game master spared or woke stays as he is.
    stays_up = was_out and not was.has(DEAD)
    withheld = {DEAD: not may_kill, UNCONSCIOUS: stays_up or fighter.has(DEAD)}
    emitter.change_conditions(fighter, None, gain=[it for it in due if not withheld.get(it)])


def floor(emitter: MalleusEmitter, fighter: MalleusFighter, rule: str) -> None:
    emitter.change_conditions(fighter, rule, [PRONE], [MOUNTED])


def set_contacts(emitter: MalleusEmitter, fighter: MalleusFighter, foes: tuple[str, ...]) -> None:
    if foes != fighter.contacts:
        emitter.emit(ContactSet(combatant=fighter.id, foes=foes))
        gain, lose = ([BODY_CONTACT], []) if foes else ([], [BODY_CONTACT])
        emitter.change_conditions(fighter, "M22", gain, lose)


def end_contacts(emitter: MalleusEmitter, *, before_moves: bool = False) -> None:
    """End each body contact in which either fighter is out, or no longer there (M22).

    `before_moves`, distance does not count: one who closed in may have his walk still to make (M28).
    """
    touching = [fighter for fighter in emitter.play.fighters.values() if fighter.contacts]
    if not touching:
        return
    held = {it.id: it for it in touching if it.has(BODY_CONTACT) and it.standing and not it.hidden}
    for fighter in touching:
        kept = [
            id for id in fighter.contacts if id in held and (before_moves or fighter.in_reach_of(held[id]))
        ]
        set_contacts(emitter, fighter, tuple(kept) if fighter.id in held else ())


def after_correction(emitter: MalleusEmitter) -> None:
    """End the holds, aims and feints on anyone who is out of sight."""
    end_contacts(emitter)
    in_sight = {id for id, fighter in emitter.play.fighters.items() if fighter.in_sight}
    for id, fighter in emitter.play.fighters.items():
        if fighter.aim and fighter.aim not in in_sight:
            emitter.emit(AimSet(combatant=id, target=None))
        if not in_sight.issuperset(fighter.feints):
            emitter.emit(
                FeintsSet(combatant=id, foes=tuple(foe for foe in fighter.feints if foe in in_sight))
            )
