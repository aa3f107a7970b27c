"""What the passing of turns and rounds does to effects: they hurt, heal and end."""

from collections.abc import Callable, Collection
from operator import attrgetter
from typing import Any

from events.log.base import GM_ONLY
from events.log.effects import Effect, TurnMoment
from events.log.play import Healed, Hurt
from projections.book import EFFECT
from projections.state.combat import DEAD, FLED, AnyPlay, Fighter
from projections.state.effects import ActiveEffect
from rules.dice.language import parse
from rules.engine import turns
from rules.engine.emitter import EventEmitter
from rules.engine.resolution import Resolution
from rules.engine.throws import Throw, Thrown

Emitter = EventEmitter[Any, Any]

_EFFECTS = attrgetter("effects")


def any_in(play: AnyPlay) -> bool:
    """Whether anyone has an effect. Most fights have none, and skip all of this."""
    return any(map(_EFFECTS, play.fighters.values()))


def start_turns(emitter: Emitter) -> None:
    """End the effects that waited for a turn of the phase that has just begun."""
    if any_in(emitter.play):
        acting = emitter.game.turn_of(emitter.play)
        _expire_at(emitter, "turn_start", acting, acting)


def end_turns(emitter: Emitter, acting: Collection[str]) -> None:
    """End the effects that waited for the turns just played. A delayed turn has not ended."""
    play = emitter.play
    fighters = (play.fighters[id] for id in acting)
    done = [it.id for it in fighters if not (it.active and emitter.game.turn_to_come(play, it))]
    _expire_at(emitter, "turn_end", done, acting)


def cut_turn_short(emitter: Emitter, id: str) -> None:
    """End the effects that waited for this fighter's turn to end, if it is under way."""
    if any_in(emitter.play) and id in emitter.game.turn_of(emitter.play):
        _expire(emitter, lambda active: turns.is_up(active, emitter.play, "turn_end", (id,)))


def expire_with_round(emitter: Emitter) -> None:
    """End the effects whose last round this is."""
    if any_in(emitter.play):
        _expire(emitter, lambda active: turns.is_in_last_round(active, emitter.play))


def _expire_at(emitter: Emitter, at: TurnMoment, whose: Collection[str], acting: Collection[str]) -> None:
    play = emitter.play
    _expire(
        emitter,
        lambda active: (
            turns.is_up(active, play, at, whose) or turns.is_missed(emitter.game, active, play, at, acting)
        ),
    )


def _expire(emitter: Emitter, is_over: Callable[[ActiveEffect], bool]) -> None:
    for fighter in emitter.play.fighters.values():
        for active in filter(is_over, fighter.effects):
            emitter.end_effect(fighter, active, "expired")


def recurring(play: AnyPlay) -> list[tuple[Fighter, Effect]]:
    """The effects that hurt or heal at the end of a round, each with its fighter."""
    return [
        (fighter, active.effect)
        for fighter in play.fighters.values()
        for active in fighter.effects
        if active.effect.each_round and _is_affected(fighter)
    ]


def end_round(phase: Resolution[Any, Any]) -> None:
    """Deal each effect's damage or healing, and then end those whose last round this was."""
    due = recurring(phase.play)
    # The table is asked for all its dice at once, and the results then count in the order of the effects.
    in_the_open = iter(phase.throw_together([_throw(*it) for it in due if not it[1].secret]))
    behind_the_screen = phase.behind_the_screen()
    for fighter, effect in due:
        thrown = behind_the_screen.throw(_throw(fighter, effect)) if effect.secret else next(in_the_open)
        if _is_affected(fighter):
            _apply(phase, fighter, effect, thrown)
    if due:
        phase.game.after_correction(phase)
    expire_with_round(phase)


def _is_affected(fighter: Fighter) -> bool:
    return DEAD not in fighter.conditions and FLED not in fighter.conditions


def _throw(fighter: Fighter, effect: Effect) -> Throw:
    each_round = effect.each_round
    assert each_round
    heals = each_round.damage is None
    # Secret rolls count apart, so that no open roll's key tells of one.
    purpose = f"{'secret_' * effect.secret}effect_{'healing' if heals else 'damage'}"
    return Throw(fighter.id, purpose, None, parse(str(each_round.heal if heals else each_round.damage)))


def _apply(phase: Emitter, fighter: Fighter, effect: Effect, thrown: Thrown) -> None:
    assert effect.each_round
    outcome: dict[str, Any] = {
        "audience": GM_ONLY if effect.secret else (),
        "combatant": fighter.id,
        "by": None,
        "rolls": thrown.rolls,
        "rolled": thrown.total,
        "terms": (),
        "amount": max(0, thrown.total),
        "rule": EFFECT.id,
        "effect": effect.name,
    }
    if effect.each_round.damage is None:
        phase.heal(Healed(**outcome))
    else:
        phase.damage(Hurt(weapon=None, **outcome))
