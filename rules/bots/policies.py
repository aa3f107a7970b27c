"""Fighters who declare for themselves. What they declare goes through `decide` like anyone's."""

from functools import cache
from importlib import import_module
from random import Random
from typing import Any

from msgspec import structs

from events.log.commands import Declaration, Declare, Policy
from events.log.values import tag_of, target_of
from projections.state.combat import AnyCombat
from projections.state.prompts import declare_prompt
from projections.views.shapes import Legal
from rules.bots.observation import Maneuvers, Observation, Tactics
from rules.engine.game import ruleset_of


def declare_for_bots(combat: AnyCombat, rng: Random) -> Declare | None:
    """One command that declares for every bot that is waited for; None if there is none."""
    if combat.table.closed:
        return None
    game, play = ruleset_of(combat.table.ruleset), combat.play
    items = []
    for id in play.undeclared:
        fighter = play.fighters[id]
        if fighter.bot:
            maneuvers = tactics_of(game.name, fighter.bot)(Observation(game, play, fighter), rng)
            items.append(Declaration(combatant=id, prompt=declare_prompt(combat, id), maneuvers=maneuvers))
    return Declare(items=tuple(items)) if items else None


@cache
def tactics_of(game: str, policy: Policy) -> Tactics:
    if policy == "random":
        return at_random
    tactics: Tactics = getattr(import_module(f"games.{game}.tactics"), policy)
    return tactics


def at_random(observation: Observation[Any, Any], rng: Random) -> Maneuvers:
    """Any type of maneuver that is open, against any foe. It never turns on a friend or gives up."""
    choices: list[Legal | None] = [legal for legal in observation.legal() if legal.type not in _GIVING_UP]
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


_GIVING_UP = ("surrender", "flee")


def _retargeted(legal: Legal, foes: list[str], rng: Random) -> Maneuvers:
    """The example, with another foe in the place of the one that it names."""
    named = next((target_of(m) for m in legal.example if tag_of(m) == legal.type), None)
    if named is None or not foes:
        return legal.example
    foe = rng.choice(foes)
    return tuple(structs.replace(m, target=foe) if target_of(m) == named else m for m in legal.example)
