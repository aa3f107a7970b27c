"""Rolling an attempt on a foe: against his defence in melee (R04), or against the distance (R08)."""

from msgspec import structs

from clashlog.game import Ask, Contested, FighterEvent, Mark, Modifier, Outcome
from games.rogues.rules import sums
from games.rogues.rules.modifiers import Assault, attack_check, defence_check, dexterity_check
from games.rogues.rules.skills import needs_test
from games.rogues.rules.tables import FIXED_DEFENCE
from games.rogues.rules.upkeep import Phase
from games.rogues.state import Rogue
from games.rogues.types.events import SkillTested
from games.rogues.types.sheet import TableSkill

# The options that can be read off a contest's terms, by the rule that a term cites.
_OPTIONS_BEHIND = {"R03": ("extra_actions",), "R21": ("light", "skill_tables"), "R22": ("skill_tables",)}


def skill_test(phase: Phase, rogue: Rogue, skill: TableSkill) -> list[FighterEvent]:
    """Roll a skill's test if it is due (R23). Returns events to emit once the contest has an id."""
    if not needs_test(rogue, skill, phase.play.options):
        return []
    ask = _with_table_modifiers(phase, dexterity_check(rogue, skill, None, skill))
    roll = phase.roll(ask)
    total = ask.effective + roll.total
    phase.emit(SkillTested(combatant=rogue.id, skill=skill, total=total))
    trained = sums.row_by_test(total).level > 0
    return [ask.mark(total, roll, "success" if trained else "failure").as_check("R23")]


def melee(phase: Phase, assault: Assault) -> Contested:
    attack = _with_table_modifiers(phase, attack_check(assault))
    defence = _with_table_modifiers(phase, defence_check(assault.foe, assault.attacker, assault.options))
    if assault.options.defence == "rolled":
        roll, defence_roll = phase.roll_together((attack, defence))
        against = defence.mark(defence.effective + defence_roll.total, defence_roll)
    else:
        roll = phase.roll(attack)
        fixed = assault.options.house_ruled([Modifier("R05", FIXED_DEFENCE)])
        defence = structs.replace(defence, modifiers=defence.modifiers + fixed)
        against = defence.mark(defence.effective)
    total = attack.effective + roll.total
    won = sums.blow_lands(total, against.value)
    mark = attack.mark(total, roll, "success" if won else "failure")
    outcome: Outcome = "win" if won else "tie" if total == against.value else "miss"
    rule = "R07" if assault.maneuver.grapples else "R04"
    winner = assault.attacker if won else assault.foe
    return _contested(assault, (mark, against), outcome, winner.id, rule, "defence")


def shot(phase: Phase, assault: Assault, distance: float) -> Contested:
    assert assault.weapon.range is not None
    needed = sums.difficulty(distance, assault.weapon.range)
    against = Mark(
        combatant=assault.foe.id, purpose="difficulty", skill=None, base=needed, modifiers=(), value=needed
    )
    attack = _with_table_modifiers(phase, attack_check(assault))
    roll = phase.roll(attack)
    total = attack.effective + roll.total
    won = sums.shot_lands(total, needed)
    marks = (attack.mark(total, roll, "success" if won else "failure"), against)
    return _contested(assault, marks, "win" if won else "miss", assault.attacker.id if won else None, "R08")


def _with_table_modifiers(phase: Phase, ask: Ask) -> Ask:
    """The check with house rules, effects and the game master's modifier. Off-hand attacks are attacks."""
    rogue = phase.play.fighters[ask.combatant]
    if not (rogue.effects or rogue.one_off or phase.play.options.house_rules):
        return ask
    added = phase.modifiers(
        rogue, ask.purpose, ask.purpose.removeprefix("offhand_"), ask.skill or ask.purpose
    )
    return structs.replace(ask, modifiers=phase.play.options.house_ruled(ask.modifiers) + added)


def _contested(
    assault: Assault, marks: tuple[Mark, Mark], outcome: Outcome, winner: str | None, rule: str, *options: str
) -> Contested:
    for term in marks[0].modifiers + marks[1].modifiers:
        options += _OPTIONS_BEHIND.get(term.rule, ())
    return Contested(
        kind=assault.maneuver.tag(),
        attacker=assault.attacker.id,
        defender=assault.foe.id,
        weapon=assault.weapon.id,
        marks=marks,
        outcome=outcome,
        winner=winner,
        rule=rule,
        options={name: getattr(assault.options, name) for name in options},
    )
