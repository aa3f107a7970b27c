"""The bots that can play any game, since they choose among its legal maneuvers."""

from random import Random
from typing import Any

from msgspec import structs

from events.log.values import target_of
from projections.views.shapes import Legal
from rules.bots.observation import Maneuvers, Observation

GIVING_UP = ("surrender", "flee")


def at_random(observation: Observation[Any, Any], rng: Random) -> Maneuvers:
    """Any type of maneuver that is open, against any foe. It never turns on a friend or gives up."""
    choices: list[Legal | None] = [legal for legal in observation.legal() if legal.type not in GIVING_UP]
    if observation.may_be_empty():
        choices.append(None)
    rng.shuffle(choices)
    foes = {foe.id for foe in observation.foes}
    for legal in choices:
        if legal is None:
            return ()
        maneuvers = _retargeted(legal, [id for id in legal.targets if id in foes], rng)
        if foes.issuperset(filter(None, map(target_of, maneuvers))) and observation.accepts(maneuvers):
            return maneuvers
    return observation.fallback()


def press_on(observation: Observation[Any, Any], rng: Random) -> Maneuvers:
    """The first legal maneuver that can be aimed at the bot's prey; if there is none, one at random."""
    if prey := observation.prey(rng):
        for legal in observation.legal():
            if prey.id in legal.targets and legal.type not in GIVING_UP:
                maneuvers = _retargeted(legal, [prey.id], rng)
                if prey.id in map(target_of, maneuvers) and observation.accepts(maneuvers):
                    return maneuvers
    return at_random(observation, rng)


def _retargeted(legal: Legal, foes: list[str], rng: Random) -> Maneuvers:
    """The example, aimed at one of these foes."""
    return aimed_at(legal, rng.choice(foes)) if foes and _named_in(legal) else legal.example


def aimed_at(legal: Legal, foe: str) -> Maneuvers:
    """The example, with this foe in the place of the one that it names, if it names one."""
    named = _named_in(legal)
    return tuple(
        [structs.replace(m, target=foe) if named and target_of(m) == named else m for m in legal.example]
    )


def _named_in(legal: Legal) -> str | None:
    return next((target_of(m) for m in legal.example if m.tag() == legal.type), None)
