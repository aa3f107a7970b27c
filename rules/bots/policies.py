"""Fighters who declare for themselves. What they declare goes through `decide` like anyone's."""

from random import Random

from events.log.commands import Declaration, Declare
from projections.state.combat import AnyCombat
from projections.state.prompts import declare_prompt
from rules.bots.observation import Observation
from rules.bots.tactics import at_random
from rules.engine.plug_in.game import ruleset_of


def declare_for_bots(combat: AnyCombat, rng: Random) -> Declare | None:
    """One command that declares for every bot that is waited for; None if there is none."""
    if combat.table.closed:
        return None
    game, play = ruleset_of(combat.table.ruleset), combat.play
    items = []
    for id in play.undeclared:
        fighter = play.fighters[id]
        if fighter.bot:
            tactics = at_random if fighter.bot == "random" else game.sensible
            maneuvers = tactics(Observation(game, play, fighter), rng)
            items.append(Declaration(combatant=id, prompt=declare_prompt(combat, id), maneuvers=maneuvers))
    return Declare(items=tuple(items)) if items else None
