"""The course of a fight in any game: phases open, lock and resolve until one side is left."""

from events.log.play import (
    ClaimHeld,
    Decided,
    Excused,
    Locked,
    PhaseBegan,
    Prompted,
    Revealed,
    Rolled,
    RoundBegan,
    Withdrawn,
)
from events.log.values import GM, target_of
from events.refusal import Refusal
from projections.state.combat import AnyPlay, Fighter
from projections.state.evolve import BOT
from rules.engine.claims import claims_in
from rules.engine.context import Turn
from rules.engine.resolution import Entered, FacesWanted, Resolution


def sides_standing(play: AnyPlay) -> set[str]:
    """Someone both hidden and dormant is a reinforcement who has not come yet."""
    return {f.side for f in play.fighters.values() if f.standing and not (f.hidden and f.dormant)}


def begin_round(turn: Turn) -> None:
    number = turn.play.round + 1
    turn.emit(RoundBegan(number=number, round=number, phase=0))
    turn.game.begin_round(turn)
    _begin_phase(turn, *turn.game.next_phase(turn.play))


def lock_if_ready(turn: Turn) -> None:
    play = turn.play
    if len(play.intents) < len(play.declarers):
        return
    turn.emit(Locked())
    for id in play.declarers:
        fighter, intent = play.fighters[id], play.intents[id]
        if fighter.hidden and any(target_of(m) and not m.stealthy for m in intent.maneuvers):
            turn.show(fighter)
        turn.emit(Revealed(combatant=id, maneuvers=intent.maneuvers))
        held = play.options.claims == "held" and intent.by not in (GM, BOT)
        if held and (claims := claims_in(intent.maneuvers)):
            turn.emit(ClaimHeld(combatant=id, claims=claims))
    resolve(turn, {})


def resolve(turn: Turn, entered: Entered) -> None:
    """Play the locked phase out, or as far as the faces at hand allow."""
    if turn.play.claims:
        return
    phase = Resolution(turn.combat.copy(), turn.stamp, turn.dice, entered)
    try:
        turn.game.resolve(phase)
    except FacesWanted as wanted:
        for event in phase.events:
            if isinstance(event, Rolled):
                turn.emit(event, event.audience)
        for asked in wanted.asked:
            if asked.key not in turn.play.wanted:
                turn.emit(asked)
    else:
        turn.become(phase.combat)
        turn.events += phase.events
        _move_on(turn)


def take_stock(turn: Turn) -> None:
    """After a change by hand: stop waiting for who cannot act, and end, reopen or resolve as need be."""
    turn.game.tidy(turn)
    play = turn.play
    if play.status == "setup":
        return
    if _is_decided(turn):
        return
    if play.status == "decided":
        begin_round(turn)
        return
    for id in play.declarers:
        fighter = play.fighters[id]
        if not fighter.active:
            turn.emit(Excused(combatant=id))
        elif id in play.intents:
            try:
                turn.game.check(play, fighter, play.intents[id].maneuvers)
            except Refusal:
                turn.emit(Withdrawn(combatant=id))
    if play.declarers:
        lock_if_ready(turn)
    elif any(fighter.active for fighter in play.fighters.values()):
        _move_on(turn)


def _is_decided(turn: Turn) -> bool:
    sides = sides_standing(turn.play)
    if len(sides) > 1:
        return False
    winner = next(iter(sides), None)
    if (turn.play.status, turn.play.winner) != ("decided", winner):
        turn.emit(Decided(winner=winner))
    return True


def _move_on(turn: Turn) -> None:
    if _is_decided(turn):
        return
    step, declarers = turn.game.next_phase(turn.play)
    if declarers:
        _begin_phase(turn, step, declarers)
    else:
        begin_round(turn)


def _begin_phase(turn: Turn, step: str, declarers: list[Fighter]) -> None:
    number = turn.play.phase + 1
    in_sight = tuple([fighter.id for fighter in declarers if not fighter.hidden])
    turn.emit(PhaseBegan(number=number, phase=number, step=step, declarers=in_sight))
    for fighter in declarers:
        if fighter.hidden:
            turn.emit(Prompted(combatant=fighter.id))
