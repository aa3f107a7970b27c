"""Who acts when: initiative, the five turn orders and delay (F02 to F07)."""

from collections.abc import Callable, Sequence

from clashlog.game import Throw
from games.freeform.state import Character, Emitter, FreeformPlay, Phase
from games.freeform.types.events import PickSet, Turn, TurnSet
from games.freeform.types.maneuvers import Delay, Pick
from games.freeform.types.sheet import TurnOrder

INITIATIVE, TURN = "initiative", "turn"
RULES: dict[TurnOrder, str] = {
    "initiative": "F02",
    "each_round": "F03",
    "sides": "F04",
    "popcorn": "F05",
    "simultaneous": "F06",
}


def begin_round(emitter: Emitter) -> None:
    play = emitter.play
    rolled_anew = play.options.turn_order == "each_round" and play.round > 1
    for fighter in play.fighters.values():
        _set_turn(emitter, fighter, "due" if fighter.active or fighter.initiative is not None else "missed")
        if rolled_anew and fighter.active:
            emitter.set_initiative(fighter, None)


def next_phase(play: FreeformPlay) -> tuple[str, list[Character]]:
    order = play.options.turn_order
    to_act = [fighter for fighter in play.fighters.values() if fighter.active and fighter.turn_to_come]
    if order != "simultaneous" and (unplaced := [it for it in to_act if it.initiative is None]):
        return INITIATIVE, unplaced
    if order == "popcorn" and (picked := [it for it in to_act if it.picked]):
        return TURN, picked
    waiting = [it for it in to_act if it.turn == "due"] or to_act
    if order == "simultaneous" or not waiting:
        return TURN, waiting
    first = min(waiting, key=_places(play))
    return TURN, [it for it in waiting if it.side == first.side] if order == "sides" else [first]


def in_order(play: FreeformPlay) -> list[Character]:
    """Those whose turn it is, from the highest initiative down."""
    return sorted((play.fighters[id] for id in play.declarers), key=_places(play))


def pickable(play: FreeformPlay, fighter: Character) -> list[Character]:
    """Whom he may pick: those in sight who have not acted, or else anyone, to open the next round."""
    seen = [it for it in play.fighters.values() if it.active and it.in_sight]
    return [it for it in seen if it.turn_to_come and it is not fighter] or seen


def roll_initiative(phase: Phase) -> None:
    play = phase.play
    unplaced = [play.fighters[id] for id in play.declarers if play.fighters[id].initiative is None]
    totals = (_roll_by_side if play.options.turn_order == "sides" else _roll_each)(phase, unplaced)
    for fighter in unplaced:
        phase.set_initiative(fighter, totals[fighter.id])


def begin_turn(phase: Phase) -> None:
    """Whoever is down or dormant when his place comes misses this round's turn."""
    play = phase.play
    for fighter in play.fighters.values():
        if fighter.turn == "due" and fighter.id not in play.declarers and _is_passed_over(play, fighter):
            _set_turn(phase, fighter, "missed")


def end_turn(phase: Phase, fighter: Character) -> None:
    maneuvers = phase.play.intents[fighter.id].maneuvers
    _set_turn(phase, fighter, "delayed" if any(isinstance(it, Delay) for it in maneuvers) else "taken")
    pick = next((it.target for it in maneuvers if isinstance(it, Pick)), None)
    for other in phase.play.fighters.values():
        # A pick for the next round outlasts the turns of those who were hidden or late.
        holds = other.picked and other is not fighter and not other.turn_to_come
        if (picked := other.id == pick if pick else holds) != other.picked:
            phase.emit(PickSet(combatant=other.id, picked=picked))


def _places(play: FreeformPlay) -> Callable[[Character], tuple[int, int]]:
    """A sort key: the highest initiative first, and between equals whoever joined first."""
    joined = {id: index for index, id in enumerate(play.fighters)}
    return lambda fighter: (-(fighter.initiative or 0), joined[fighter.id])


def _is_passed_over(play: FreeformPlay, fighter: Character) -> bool:
    """Whether the place of one who cannot act has come and gone with this phase."""
    order = play.options.turn_order
    if order == "popcorn" or fighter.active:
        return False
    if order == "simultaneous":
        return True
    acting, place = in_order(play)[0], _places(play)
    with_his_side = order == "sides" and fighter.side == acting.side
    return with_his_side or acting.turn == "delayed" or place(fighter) < place(acting)


def _roll_each(phase: Phase, fighters: Sequence[Character]) -> dict[str, int]:
    throws = [
        Throw(
            it.id,
            "initiative",
            None,
            it.sheet.dice(it.sheet.initiative),
            modifiers=it.modifiers("initiative", check=False),
        )
        for it in fighters
    ]
    thrown = phase.throw_together(throws)
    return {
        throw.combatant: it.total + (throw.effective or 0) for throw, it in zip(throws, thrown, strict=True)
    }


def _roll_by_side(phase: Phase, fighters: Sequence[Character]) -> dict[str, int]:
    """All of a side get one initiative, and no two sides the same, so that no loss can change the order."""
    placed = (it for it in phase.play.fighters.values() if it.initiative is not None and not it.hidden)
    sides = {it.side: it.initiative or 0 for it in sorted(placed, key=lambda it: it.initiative or 0)}
    rollers = [it for it in fighters if it.side not in sides]
    totals = _roll_each(phase, rollers)
    # The hidden come last, so that their rolls show in nobody's initiative.
    for fighter in sorted(rollers, key=lambda it: (it.hidden, -totals[it.id])):
        total = totals[fighter.id]
        while total in sides.values():
            total -= 1
        sides.setdefault(fighter.side, total)
    return {it.id: sides[it.side] for it in fighters}


def _set_turn(emitter: Emitter, fighter: Character, turn: Turn) -> None:
    if fighter.turn != turn:
        rule = "F07" if turn == "delayed" else RULES[emitter.play.options.turn_order]
        emitter.emit(TurnSet(combatant=fighter.id, turn=turn, rule=rule))
