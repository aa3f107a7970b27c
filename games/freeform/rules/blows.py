"""Damage, and what soak and a miss take off it (F13 to F16)."""

from collections.abc import Sequence

from msgspec import structs

from clashlog.game import Hurt, Modifier, Options, Outcome, Throw, Thrown
from games.freeform.rules.attempts import Deed, Result
from games.freeform.state import Phase
from games.freeform.types.events import SoakRolled
from games.freeform.types.sheet import Action, Formula


def damage_formula(action: Action, outcome: Outcome) -> Formula | None:
    """What is rolled for damage after this outcome, if anything is."""
    if outcome == "critical":
        return action.critical_damage
    return action.damage if outcome == "win" or (outcome == "miss" and action.on_miss == "half") else None


def margin_added(action: Action, outcome: Outcome, margin: int) -> int:
    return max(0, margin) if action.adds_margin and outcome != "miss" else 0


def spared_by(outcome: Outcome, damage: int) -> int:
    """What a miss takes off, so that half is left, rounded down."""
    return damage - damage // 2 if outcome == "miss" and damage > 0 else 0


def strike(phase: Phase, deed: Deed, results: Sequence[Result]) -> None:
    """Deal a deed's damage. All its targets share one roll, and those hit critically another."""
    actor, action = deed.actor, deed.action
    blows = [(it, formula) for it in results if (formula := damage_formula(action, it.outcome)) is not None]
    against = deed.targets[0].id if len(deed.targets) == 1 else None
    formulas = list(dict.fromkeys(formula for _, formula in blows))
    thrown = phase.throw_together(
        [Throw(actor.id, "damage", against, actor.sheet.dice(it)) for it in formulas]
    )
    for result, formula in blows:
        with phase.following(result.contest):
            deal(phase, _hurt(deed, result, thrown[formulas.index(formula)], phase.play.options))


def deal(phase: Phase, hurt: Hurt) -> None:
    """Take the victim's soak off a blow, and deal what is left."""
    victim = phase.play.fighters[hurt.combatant]
    soak = phase.throw(Throw(victim.id, "soak", None, victim.sheet.dice(victim.sheet.soak)))
    if soak.seq:
        phase.emit(SoakRolled(combatant=victim.id, roll=soak.seq))
    if soak.total > 0:
        [soaked] = phase.play.options.house_ruled([Modifier("F16", -soak.total)])
        hurt = structs.replace(hurt, terms=(*hurt.terms, soaked), amount=max(0, hurt.amount + soaked.value))
    phase.hurt(hurt)


def _hurt(deed: Deed, result: Result, damage: Thrown, options: Options) -> Hurt:
    terms = [*deed.claimed(deed.act.situation.damage), *deed.actor.modifiers("damage", check=False)]
    if margin := margin_added(deed.action, result.outcome, result.margin):
        terms.append(Modifier("F15", margin))
    amount = damage.total + sum(term.value for term in options.house_ruled(terms))
    if spared := spared_by(result.outcome, amount):
        terms.append(Modifier("F14", -spared))
    ruled = options.house_ruled(terms)
    return Hurt(
        combatant=result.target.id,
        by=deed.actor.id,
        weapon=deed.action.id,
        rolls=damage.rolls,
        rolled=damage.total,
        terms=ruled,
        amount=max(0, damage.total + sum(term.value for term in ruled)),
        rule="F13",
    )
