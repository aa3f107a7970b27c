"""A tactical Freeform fighter: takes the action and the targets that the exact odds say are worth most.

Worth is counted in HP: those taken from a foe, and those given back to a friend.
"""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

from clashlog.game import DiceError
from games.freeform import odds, tactics
from games.freeform.rules.turns import TURN
from games.freeform.state import Character
from games.freeform.tactics import Maneuvers, View
from games.freeform.types.maneuvers import Act
from games.freeform.types.sheet import Action, FreeformOptions, FreeformSheet

_RISING = 0.3  # what getting a friend back up is worth beyond the healing, as a share of his full HP
_IN_NEED = 0.5  # the share of his HP below which a friend is worth healing
_SOONER = 1.05  # a foe whose turn is to come may lose it
_ASIDE = 0.7  # what harm counts for if it is not to the foe who should fall first


class _Choice(NamedTuple):
    worth: float
    act: Act


class _Blow(NamedTuple):
    """The chance that an attack hits, and that of each amount of damage."""

    hit: float
    damage: tuple[tuple[int, float], ...]


def tactical(observation: View, rng: Random) -> Maneuvers:
    if observation.step != TURN:
        return ()
    me, foes = observation.me, observation.stand_ins()
    rng.shuffle(foes)  # of foes who look alike, the softest is then likely to be hurt first
    choices: list[_Choice] = []
    for action in tactics.usable(me):
        if action.is_attack:
            choices += _attacks(observation, action, foes)
        elif action.heal is not None:
            choices += _cures(observation, action)
    best = max(choices, key=lambda it: it.worth, default=None)
    if best is None or best.worth <= 0:
        return tactics.sensible(observation, rng)
    return (best.act, *filter(None, [tactics.pick(observation)]))


def _attacks(observation: View, action: Action, foes: list[Character]) -> Iterator[_Choice]:
    """The action on the foes whom it brings nearest to falling."""
    harms = {foe.id: _harm(observation, action, foe) for foe in foes}
    shares = {foe.id: harms[foe.id] / _left(foe) * (_SOONER if foe.turn_to_come else 1) for foe in foes}
    if ranked := sorted(shares, key=shares.__getitem__, reverse=True):
        first, *others = ranked[: action.max_targets or 1]
        worth = harms[first] + _ASIDE * sum(harms[id] for id in others)
        yield _Choice(worth, Act(action=action.id, target=first, targets=tuple(others)))


def _left(foe: Character) -> int:
    return foe.hp + foe.temp_hp or 1


def _harm(observation: View, action: Action, foe: Character) -> float:
    """The HP that the action can expect to take from a foe, now and by its effect."""
    me, left, effect = observation.me, _left(foe), action.effect
    lead = _total(me, "attack", check=True) - _total(foe, "defence", check=False)
    bonus = _total(me, "damage", check=False)
    hit, damage = _blow(me.sheet, action, foe.sheet, lead, bonus, observation.options)
    now = sum([chance * min(left, amount) for amount, chance in damage])
    if not (effect and effect.each_round) or any(it.effect.name == effect.name for it in foe.effects):
        return now
    later = tactics.mean(me.sheet, effect.each_round.damage) * (effect.rounds or 1)
    return min(left, now + hit * min(left, later))


def _total(fighter: Character, purpose: str, *, check: bool) -> int:
    return sum(it.value for it in fighter.modifiers(purpose, check=check)) if fighter.effects else 0


@lru_cache(maxsize=4096)
def _blow(
    sheet: FreeformSheet, action: Action, foe: FreeformSheet, lead: int, bonus: int, options: FreeformOptions
) -> _Blow:
    try:
        hit, damage = odds.of_action(sheet, action, foe, lead, bonus, options)
    except DiceError:  # too costly to work out
        chance = tactics.chance(sheet, action)
        return _Blow(chance, ((round(tactics.mean(sheet, action.damage)), chance),))
    return _Blow(float(hit), tuple((amount, float(it)) for amount, it in damage.items() if amount))


def _cures(observation: View, action: Action) -> Iterator[_Choice]:
    me = observation.me
    for patient in (me, *observation.friends):
        if not patient.wounds or "dead" in patient.conditions:
            continue
        # Healing without end would never finish a fight, so what costs nothing is kept for the fallen.
        if patient.hp and (not action.spends or patient.hp > _IN_NEED * patient.max_hp):
            continue
        healed = min(tactics.mean(me.sheet, action.heal), patient.max_hp - patient.hp)
        worth = healed + (0 if patient.hp else _RISING * patient.max_hp)
        act = Act(action=action.id, target=None if patient is me else patient.id)
        yield _Choice(tactics.chance(me.sheet, action) * worth, act)
