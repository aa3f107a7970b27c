"""A sensible Freeform fighter: heals whoever is in real need, and else makes his most promising attack."""

from functools import lru_cache
from random import Random
from typing import Any

from clashlog.game import DiceError, Expression, Observation
from games.freeform.odds import leads, totals
from games.freeform.rules.turns import TURN
from games.freeform.rules.verdicts import HITS, Judge
from games.freeform.state import Character
from games.freeform.types.maneuvers import Act, Pick
from games.freeform.types.sheet import Action, Formula, FreeformOptions, FreeformSheet

Maneuvers = tuple[Any, ...]
View = Observation[Character, FreeformOptions]

_IN_NEED = 1 / 3  # of full HP
_EVEN_CHANCE = 0.5  # stands for a chance that he cannot work out


def sensible(observation: View, rng: Random) -> Maneuvers:
    if observation.step != TURN:
        return ()
    actions = usable(observation.me)
    act = _heal(observation, actions) or _attack(observation, actions, rng)
    return (*filter(None, (act, pick(observation))),)


def usable(fighter: Character) -> list[Action]:
    """The actions that he can pay for."""
    return [it for it in fighter.sheet.actions if not it.spends or fighter.counter(it.spends)[1] > 0]


def _heal(observation: View, actions: list[Action]) -> Act | None:
    me = observation.me
    cures = [it for it in actions if it.heal is not None and not it.is_attack]
    if not cures:
        return None
    friends = [me, *(it for it in observation.friends if "dead" not in it.conditions)]
    patient = min(friends, key=lambda it: it.hp / it.max_hp)
    if patient.hp > _IN_NEED * patient.max_hp:
        return None
    cure = max(cures, key=lambda it: chance(me.sheet, it) * mean(me.sheet, it.heal))
    # Healing without end would never finish a fight, so what costs nothing is kept for a fallen friend.
    if patient.hp and not cure.spends:
        return None
    return Act(action=cure.id, target=None if patient is me else patient.id)


def _attack(observation: View, actions: list[Action], rng: Random) -> Act | None:
    sheet, prey = observation.me.sheet, observation.prey(rng)
    attacks = [it for it in actions if it.is_attack]
    if not attacks or prey is None:
        return None
    others = [foe.id for foe in observation.foes if foe is not prey]

    def also(action: Action) -> tuple[str, ...]:
        """A sheet that sets no limit leaves it to the table, and a bot takes no liberties."""
        return tuple(others[: (action.max_targets or 1) - 1])

    best = max(attacks, key=lambda it: _worth(sheet, it) * (1 + len(also(it))))
    return Act(action=best.id, target=prey.id, targets=also(best))


def pick(observation: View) -> Pick | None:
    """In popcorn order he keeps the turn on his own side."""
    if observation.options.turn_order != "popcorn":
        return None
    ours = {observation.me.id, *(friend.id for friend in observation.friends)}
    offered = (id for offer in observation.legal() if offer.type == Pick.tag() for id in offer.targets)
    return next((Pick(target=id) for id in offered if id in ours), None)


def _worth(sheet: FreeformSheet, action: Action) -> float:
    """Roughly the damage to expect. A foe's sheet is secret, so he reckons with one like his own."""
    hit = chance(sheet, action)
    share = hit + (1 - hit) / 2 if action.on_miss == "half" else hit
    return share * mean(sheet, action.damage)


def chance(sheet: FreeformSheet, action: Action) -> float:
    """The chance that the action succeeds, against one with the same sheet."""
    if action.roll is None:
        return 1
    try:
        mark = sheet.dice(action.needs or action.against or 0)
    except DiceError:
        return _EVEN_CHANCE
    return _chance_against(sheet.dice(action.roll), mark, Judge.of(action, None))


@lru_cache(maxsize=1024)
def _chance_against(roll: Expression, mark: Expression, judge: Judge) -> float:
    try:
        cases = leads(roll, mark, judge).items()
    except DiceError:
        return _EVEN_CHANCE
    return float(
        sum(share for (lead, luck), share in cases if judge.outcome(judge.sign * lead, luck) in HITS)
    )


def mean(sheet: FreeformSheet, formula: Formula | None) -> float:
    """What the formula comes to on average."""
    return _mean_of(sheet.dice(formula or 0))


@lru_cache(maxsize=1024)
def _mean_of(dice: Expression) -> float:
    try:
        return float(sum(total * share for total, share in totals(dice).items()))
    except DiceError:
        low, high = dice.bounds
        return ((low or 0) + (high or low or 0)) / 2
