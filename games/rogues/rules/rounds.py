"""The course of a round: stances, initiative, then one turn each (R01, R02)."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec import structs

from clashlog.game import Maneuver, Modifier
from games.rogues.rules.modifiers import dexterity_check
from games.rogues.rules.sums import wounded_dexterity
from games.rogues.rules.upkeep import Phase, RoguesEmitter, hands_after_drawing, set_hands, wipe_aim
from games.rogues.state import Rogue, RoguesPlay
from games.rogues.types.events import InitiativeSet, RoundEntered, StanceTaken, TieBreak
from games.rogues.types.maneuvers import Guard, QuickDraw, Sidestep

STANCES, TURN = "stances", "turn"
_TURN_ORDER = attrgetter("initiative", "tie_break")


def begin_round(emitter: RoguesEmitter) -> None:
    for rogue in emitter.play.fighters.values():
        if rogue.active or rogue.takes_part or rogue.assailed or rogue.initiative is not None:
            emitter.emit(RoundEntered(combatant=rogue.id, takes_part=rogue.active))


def next_phase(play: RoguesPlay) -> tuple[str, list[Rogue]]:
    """The next phase's step and declarers: everyone's stances, and then one turn at a time.

    Each fighter knows whether he has had his turn, so comings and goings cannot shift the order.
    """
    rogues = play.fighters.values()
    if play.phase == 0:
        return STANCES, [rogue for rogue in rogues if rogue.active]
    waiting = [
        rogue for rogue in rogues if not rogue.turn_taken and rogue.initiative is not None and rogue.active
    ]
    # Of equals `max` gives the first, who is the one that joined first.
    return TURN, [max(waiting, key=_TURN_ORDER)] if waiting else []


def turn_to_come(play: RoguesPlay, rogue: Rogue) -> bool:
    return rogue.takes_part if play.step == STANCES else rogue.initiative is not None and not rogue.turn_taken


def resolve_stances(phase: Phase) -> None:
    play = phase.play
    for id in play.declarers:
        if stances := play.intents[id].maneuvers:
            _take_stances(phase, play.fighters[id], stances)
    _roll_initiative(phase, [rogue for rogue in play.fighters.values() if rogue.active and rogue.takes_part])


def _take_stances(phase: Phase, rogue: Rogue, stances: Sequence[Maneuver]) -> None:
    guard = next((stance for stance in stances if isinstance(stance, Guard)), None)
    quick_draw = next((stance for stance in stances if isinstance(stance, QuickDraw)), None)
    phase.emit(
        StanceTaken(
            combatant=rogue.id,
            sidestep=any(isinstance(stance, Sidestep) for stance in stances),
            guarded=guard.parts if guard else (),
            quick_draw=quick_draw is not None,
        )
    )
    wipe_aim(phase, rogue)
    if quick_draw and quick_draw.weapon:
        set_hands(phase, rogue, *hands_after_drawing(rogue, quick_draw.weapon), "R15")


def _roll_initiative(phase: Phase, rogues: list[Rogue]) -> None:
    asks = [dexterity_check(rogue, "initiative", None, None, _initiative_terms(rogue)) for rogue in rogues]
    if phase.play.options.house_rules:
        asks = [structs.replace(ask, modifiers=phase.play.options.house_ruled(ask.modifiers)) for ask in asks]
    rolls = phase.roll_together(asks)
    scores = {
        rogue.id: (ask.effective + roll.total, wounded_dexterity(rogue.sheet.dexterity, rogue.wound_level))
        for rogue, ask, roll in zip(rogues, asks, rolls, strict=True)
    }
    for rogue, roll in zip(rogues, rolls, strict=True):
        total, dexterity = scores[rogue.id]
        # To mention a tie with a hidden fighter would give him away.
        rivals = [scores[other.id] for other in rogues if other is not rogue and not other.hidden]
        tie = _tie_break(total, dexterity, rivals)
        phase.emit(
            InitiativeSet(combatant=rogue.id, total=total, dexterity=dexterity, roll=roll.seq, tie=tie)
        )


def _initiative_terms(rogue: Rogue) -> tuple[Modifier, ...]:
    quick_draw = (Modifier("R15", +2),) if rogue.quick_draw else ()
    return quick_draw + rogue.modifiers("initiative", check=False)


def _tie_break(total: int, dexterity: int, rivals: list[tuple[int, int]]) -> TieBreak | None:
    if (total, dexterity) in rivals:
        return "joined_first"
    return "dexterity" if total in dict(rivals) else None
