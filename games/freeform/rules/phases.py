"""Playing a phase out: initiative, or the turns of those who have declared."""

from collections.abc import Sequence

from clashlog.game import EachRound, Effect, Healed, Throw, Until, targets_of
from games.freeform.rules import blows, turns
from games.freeform.rules.attempts import Deed, Result, attempt
from games.freeform.rules.declaring import action_of, can_target
from games.freeform.state import Character, Phase
from games.freeform.types.events import ActionLost
from games.freeform.types.maneuvers import Act
from games.freeform.types.sheet import Aftereffect


def resolve(phase: Phase) -> None:
    if phase.play.step == turns.INITIATIVE:
        turns.roll_initiative(phase)
        return
    fighters = turns.in_order(phase.play)
    turns.begin_turn(phase)
    at_once = phase.play.options.turn_order == "simultaneous"
    for group in [fighters] if at_once else [[fighter] for fighter in fighters]:
        _carry_out(phase, [deed for fighter in group if (deed := _deed_of(phase, fighter))])
    for fighter in fighters:
        turns.end_turn(phase, fighter)


def _deed_of(phase: Phase, fighter: Character) -> Deed | None:
    """What he declared, if he acts and it can still be done."""
    intent = phase.play.intents[fighter.id]
    act = next((it for it in intent.maneuvers if isinstance(it, Act)), None)
    if act is None:
        return None
    action = action_of(fighter, act)
    named = [phase.play.fighters[id] for id in targets_of(act)] or [fighter]
    targets = [it for it in named if can_target(fighter, action, it)]
    if not (fighter.active and targets):
        phase.emit(ActionLost(combatant=fighter.id, action=action.id))
        return None
    return Deed(fighter, act, action, targets, intent.by)


def _carry_out(phase: Phase, deeds: Sequence[Deed]) -> None:
    """Do these at one moment: each stage is over for all before the next, so their order changes nothing."""
    for deed in deeds:
        if deed.action.spends:
            name, left = deed.actor.counter(deed.action.spends)
            phase.set_counters(deed.actor, {name: left - 1})
    attempts = list(zip(deeds, attempt(phase, deeds), strict=True))
    for stage in (_heal, blows.strike, _leave_effects):
        for deed, results in attempts:
            stage(phase, deed, results)


def _heal(phase: Phase, deed: Deed, results: Sequence[Result]) -> None:
    """F17. An attack that heals heals the attacker, once."""
    actor, action = deed.actor, deed.action
    hits = [result for result in results if result.hit]
    if action.heal is None or not hits:
        return
    healing = phase.throw(Throw(actor.id, "healing", None, actor.sheet.dice(action.heal)))
    terms = actor.modifiers("healing", check=False)
    for result in hits[:1] if action.is_attack else hits:
        with phase.following(result.contest):
            phase.heal(
                Healed(
                    combatant=actor.id if action.is_attack else result.target.id,
                    by=actor.id,
                    rolls=healing.rolls,
                    rolled=healing.total,
                    terms=terms,
                    amount=max(0, healing.total + sum(term.value for term in terms)),
                    rule="F17",
                )
            )


def _leave_effects(phase: Phase, deed: Deed, results: Sequence[Result]) -> None:
    for result in results:
        if deed.action.effect and result.hit:
            with phase.following(result.contest):
                phase.add_effect(result.target, _effect(deed.action.effect, deed.actor, result.target))


def _effect(effect: Aftereffect, actor: Character, target: Character) -> Effect:
    until = each_round = None
    if effect.until:
        whose = actor if effect.until.combatant == "actor" else target
        until = Until(combatant=whose.id, at=effect.until.at, next=True)
    if effect.each_round:
        formulas = (effect.each_round.damage, effect.each_round.heal)
        damage, heal = (None if it is None else str(actor.sheet.dice(it)) for it in formulas)
        each_round = EachRound(damage=damage, heal=heal)
    return Effect(
        name=effect.name,
        rounds=effect.rounds,
        until=until,
        modifier=effect.modifier,
        applies_to=effect.applies_to,
        each_round=each_round,
    )
