"""When the turn that an effect waits for comes, or would have come had its fighter not fallen or left."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from events.log.effects import Effect, TurnMoment
from projections.state.combat import AnyPlay
from projections.state.effects import ActiveEffect

if TYPE_CHECKING:
    from rules.engine.game import Game


def last_round_of(game: "Game", play: AnyPlay, effect: Effect) -> int | None:
    """The round with which an effect that begins now ends at the latest."""
    if effect.rounds:
        return max(play.round, 1) + effect.rounds - 1
    if effect.until is None:
        return None
    if play.status != "running":
        return play.round + 1
    until, acting = effect.until, game.turn_of(play)
    fighter = play.fighters[until.combatant]
    if fighter.id in acting:
        this_round = until.at == "turn_end" and not until.next
    else:
        passed_over = not fighter.active and _goes_before(fighter.initiative, play, acting)
        this_round = game.turn_to_come(play, fighter) and not passed_over
    return play.round if this_round else play.round + 1


def is_up(active: ActiveEffect, play: AnyPlay, at: TurnMoment, whose: Collection[str]) -> bool:
    """Whether the effect waits for this start or end of the turns of `whose`."""
    until = active.effect.until
    if until is None or until.at != at or until.combatant not in whose:
        return False
    return not until.next or is_in_last_round(active, play)


def is_in_last_round(active: ActiveEffect, play: AnyPlay) -> bool:
    return active.last_round is not None and active.last_round <= play.round


def is_missed(
    game: "Game", active: ActiveEffect, play: AnyPlay, at: TurnMoment, acting: Collection[str]
) -> bool:
    """Whether the effect waits for one who cannot act, and the moment would have come by now.

    The turns of `acting` are starting or ending, as `at` says.
    """
    until = active.effect.until
    if until is None or not acting or not is_in_last_round(active, play):
        return False
    fighter = play.fighters.get(until.combatant)
    if fighter and fighter.active:
        return False
    if at == until.at and all(it.id in acting for it in play.fighters.values() if it.active):
        return True  # everyone acts at once
    if at == "turn_end":
        return False
    if fighter is None:
        return _goes_before(active.place, play, acting)
    if not game.turn_to_come(play, fighter):
        return _goes_before(fighter.initiative, play, acting)
    would_act = _acting_if_up(game, play, fighter.id)
    # If he would act beside these, his turn has started but not ended.
    return fighter.id in would_act and (until.at == "turn_start" or would_act.isdisjoint(acting))


def _acting_if_up(game: "Game", play: AnyPlay, id: str) -> set[str]:
    """Whose turn the game would make this phase, if that fighter were on his feet."""
    supposed = play.copy()
    supposed.fighters[id].conditions, supposed.fighters[id].dormant = (), False
    supposed.phase -= 1
    step, declarers = game.next_phase(supposed)
    return {it.id for it in declarers} if step == play.step else set()


def _goes_before(initiative: int | None, play: AnyPlay, acting: Collection[str]) -> bool:
    if initiative is None or not acting:
        return False
    theirs = (play.fighters[id].initiative for id in acting)
    return all(other is not None and other < initiative for other in theirs)
