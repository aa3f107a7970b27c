"""When the turn that an effect waits for comes, or would have come had its fighter not fallen or left."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from msgspec.structs import replace

from events.log.effects import Effect, TurnMoment
from projections.state.combat import AnyPlay
from projections.state.effects import ActiveEffect, TurnPlace

if TYPE_CHECKING:
    from rules.engine.plug_in.game import Game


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
    if fighter is None or (fighter.initiative is None and active.place):
        place = active.place
        if place is None:
            return False
        if any(play.fighters[id].initiative != place.initiative for id in acting):
            return _goes_before(place.initiative, play, acting)
        supposed = _with_stand_in(play, until.combatant, place, acting)
    elif game.turn_to_come(play, fighter):
        supposed = play.copy()
        supposed.fighters[fighter.id].conditions, supposed.fighters[fighter.id].dormant = (), False
    else:
        return _goes_before(fighter.initiative, play, acting)
    supposed.phase -= 1
    step, declarers = game.next_phase(supposed)
    would_act = {it.id for it in declarers} if step == play.step else set()
    # If he would act beside these, his turn has started but not ended.
    return until.combatant in would_act and (until.at == "turn_start" or would_act.isdisjoint(acting))


def _with_stand_in(play: AnyPlay, id: str, place: TurnPlace, acting: Collection[str]) -> AnyPlay:
    """The play with somebody in that place whose turn is to come, so that the game can settle the tie."""
    supposed = play.copy()
    model = supposed.fighters[next(iter(acting))]
    stand_in = replace(model, id=id, side=place.side, tie_break=place.tie_break)
    earlier = {it.id: it for it in supposed.fighters.values() if it.id in place.joined_after}
    later = {it.id: it for it in supposed.fighters.values() if it.id not in earlier and it.id != id}
    supposed.fighters = earlier | {id: stand_in} | later
    return supposed


def _goes_before(initiative: int | None, play: AnyPlay, acting: Collection[str]) -> bool:
    if initiative is None or not acting:
        return False
    theirs = (play.fighters[id].initiative for id in acting)
    return all(other is not None and other < initiative for other in theirs)
