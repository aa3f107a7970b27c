"""M19: spells, which come last in a phase."""

from clashlog.game import Dice, Hurt
from games.malleus.rules import checks, damage
from games.malleus.rules.resolving.phase import Phase
from games.malleus.rules.resolving.wounds import floor, wound
from games.malleus.state import PRONE, MalleusFighter
from games.malleus.types import maneuvers as do
from games.malleus.types.events import SpellworkSet
from games.malleus.types.sheet import Spell


def work_spells(phase: Phase) -> None:
    """Work on each declared spell. Those that finish go off together, so none wipes another."""
    finished = []
    for plan in phase.plans.values():
        caster, spell = plan.fighter, plan.spell
        if spell is None or caster.out or caster.id in phase.damaged:
            continue
        work = {**caster.spellwork, spell.id: caster.spellwork.get(spell.id, 0) + 1}
        target = next(maneuver.target for maneuver in plan.maneuvers if isinstance(maneuver, do.Cast))
        if target and work[spell.id] >= spell.phases:
            del work[spell.id]
            finished.append((caster, spell, phase.fighters[target]))
        phase.emitter.emit(SpellworkSet(combatant=caster.id, phases=work))
    if finished:
        _cast(phase, finished)


def _cast(phase: Phase, finished: list[tuple[MalleusFighter, Spell, MalleusFighter]]) -> None:
    asks = [phase.ask(caster, "spell", victim, spell.skill) for caster, spell, victim in finished]
    for (caster, spell, victim), check in zip(finished, phase.roll(*asks), strict=True):
        contest, outcome = phase.record("spell", [check], [], "M19", spell.id)
        if outcome in checks.WINS:
            with phase.emitter.following(contest):
                _take_effect(phase, caster, spell, victim)


def _take_effect(phase: Phase, caster: MalleusFighter, spell: Spell, victim: MalleusFighter) -> None:
    if spell.condition == PRONE:
        floor(phase.emitter, victim, "M19")
    elif spell.condition:
        phase.emitter.change_conditions(victim, "M19", [spell.condition])
    elif spell.damage:
        rolled, rolls = phase.roll_damage(caster, "damage", victim, Dice.parse(spell.damage))
        protection = phase.options.house_ruled(damage.protection(victim.sheet.armour))
        terms = caster.modifiers("damage", check=False) + protection
        hurt = Hurt(
            combatant=victim.id,
            by=caster.id,
            weapon=spell.id,
            rolls=rolls,
            rolled=rolled,
            terms=terms,
            amount=damage.taken(rolled, -checks.total(terms)),
            rule="M19",
        )
        wound(phase, hurt)
