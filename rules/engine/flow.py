"""The course of a fight in any game: phases open, lock and resolve until one side is left."""

from typing import Any

from events.log.base import GM_ONLY
from events.log.play import (
    ClaimHeld,
    Decided,
    Excused,
    Locked,
    OppositionSet,
    PhaseBegan,
    Prompted,
    Revealed,
    Rolled,
    RoundBegan,
    Withdrawn,
)
from events.log.values import GM, targets_of
from events.refusal import Illegal, Refusal
from projections.state.combat import AnyPlay, Fighter
from projections.state.evolve import BOT
from projections.state.prompts import has_table_dice
from rules.engine import effects
from rules.engine.claims import claims_in
from rules.engine.context import CommandContext
from rules.engine.resolution import Entered, FacesWanted, Resolution


def sides_standing(play: AnyPlay) -> set[str]:
    """The sides that are still fighting."""
    return {fighter.side for fighter in play.fighters.values() if _is_fighting(fighter)}


def _is_fighting(fighter: Fighter) -> bool:
    """Whether he keeps his side in the fight. One who is hidden and dormant has not come yet."""
    return fighter.standing and not (fighter.hidden and fighter.dormant)


def set_opposed(context: CommandContext, opposed: bool) -> None:
    """Record whether the fight has had two sides. That is secret, as the second may be hidden."""
    if opposed != context.play.opposed:
        context.emit(OppositionSet(opposed=opposed), GM_ONLY)


def require_opponents(play: AnyPlay) -> None:
    """Refuse to simulate or weigh a fight that nobody could win."""
    if len(sides_standing(play)) < 2:
        raise Illegal("no_opponents", "A fight needs combatants standing on at least two sides.")


def begin_round(context: CommandContext) -> None:
    number = context.play.round + 1
    effects.expire_with_round(context)
    context.emit(RoundBegan(number=number, round=number, phase=0))
    context.game.begin_round(context)
    _begin_phase(context, *context.game.next_phase(context.play))


def lock_if_ready(context: CommandContext) -> None:
    play = context.play
    if len(play.intents) < len(play.declarers):
        return
    context.emit(Locked())
    for id in () if play.step in context.game.automatic_steps else play.declarers:
        fighter, intent = play.fighters[id], play.intents[id]
        if fighter.hidden and any(targets_of(m) and not m.stealthy for m in intent.maneuvers):
            context.show(fighter)
        context.emit(Revealed(combatant=id, maneuvers=intent.maneuvers))
        held = play.options.claims == "held" and intent.by not in (GM, BOT)
        if held and (claims := claims_in(intent.maneuvers)):
            context.emit(ClaimHeld(combatant=id, claims=claims))
    resolve(context, {})


def resolve(context: CommandContext, entered: Entered) -> None:
    """Play the locked phase out, or as far as the faces at hand allow."""
    if context.play.claims:
        return
    # A wait for the table takes back all but the rolls, so such a phase is played on a copy.
    combat = context.combat.copy() if has_table_dice(context.combat) else context.combat
    phase = Resolution(combat, context.metadata, context.dice, entered)
    try:
        ends_round = _play_out(phase)
    except FacesWanted as wanted:
        for event in phase.events:
            if isinstance(event, Rolled):
                context.emit(event, event.audience)
        for asked in wanted.asked:
            before = context.play.wanted.get(asked.key)
            if before is None or before.faces != asked.faces:
                context.emit(asked, asked.audience or None)
    else:
        context.become(phase.combat)
        context.events += phase.events
        if not ends_round:
            _move_on(context)
        elif not _is_decided(context):
            begin_round(context)


def _play_out(phase: Resolution[Any, Any]) -> bool:
    """Resolve a phase, and then the effects. Returns whether these have had the end of the round."""
    game, play = phase.game, phase.play
    acting = tuple(game.turn_of(play))
    if play.declarers:
        game.resolve(phase)
    if not effects.any_in(play):
        return False
    effects.end_turns(phase, acting)
    if _has_ended(play) or game.next_phase(play)[1]:
        return False
    effects.end_round(phase)
    return True


def excuse(context: CommandContext, id: str) -> None:
    """Stop waiting for a fighter who can no longer act. If it was his turn, that is over."""
    effects.cut_turn_short(context, id)
    context.emit(Excused(combatant=id))


def take_stock(context: CommandContext) -> None:
    """After a change by hand: stop waiting for who cannot act, and end, reopen or resolve as need be."""
    context.game.after_correction(context)
    play = context.play
    if play.status == "setup":
        return
    if _is_decided(context):
        return
    if play.status == "decided":
        begin_round(context)
        return
    for id in play.declarers:
        fighter = play.fighters[id]
        if not fighter.active:
            excuse(context, id)
        elif id in play.intents:
            try:
                context.game.check(play, fighter, play.intents[id].maneuvers)
            except Refusal:
                context.emit(Withdrawn(combatant=id))
    if play.declarers:
        lock_if_ready(context)
    elif any(fighter.active for fighter in play.fighters.values()):
        _move_on(context)


def _has_ended(play: AnyPlay) -> bool:
    """Whether fewer sides are standing than the fight needs."""
    first = None
    for fighter in play.fighters.values():
        if fighter.side != first and _is_fighting(fighter):
            if first is not None or not play.opposed:
                return False
            first = fighter.side
    return True


def _is_decided(context: CommandContext) -> bool:
    if not context.play.opposed:
        set_opposed(context, len(sides_standing(context.play)) > 1)
    if not _has_ended(context.play):
        return False
    winner = next(iter(sides_standing(context.play)), None)
    if (context.play.status, context.play.winner) != ("decided", winner):
        context.emit(Decided(winner=winner))
    return True


def _move_on(context: CommandContext) -> None:
    if _is_decided(context):
        return
    step, declarers = context.game.next_phase(context.play)
    if declarers:
        _begin_phase(context, step, declarers)
    elif not context.play.locked and effects.recurring(context.play):
        lock_if_ready(context)  # the last phase lost its declarers, but the round's end has dice
    else:
        begin_round(context)


def _begin_phase(context: CommandContext, step: str, declarers: list[Fighter]) -> None:
    number = context.play.phase + 1
    in_sight = tuple([fighter.id for fighter in declarers if not fighter.hidden])
    context.emit(PhaseBegan(number=number, phase=number, step=step, declarers=in_sight))
    for fighter in declarers:
        if fighter.hidden:
            context.emit(Prompted(combatant=fighter.id))
    effects.start_turns(context)
