"""Fighters who declare for themselves. What they declare goes through `decide` like anyone's."""

from random import Random
from typing import Any

from events.log.commands import Declaration, Declare, Policy
from events.refusal import Illegal
from projections.state.combat import AnyCombat
from projections.state.prompts import declare_prompt
from rules.bots.by_odds import by_odds
from rules.bots.observation import Maneuvers, Observation
from rules.bots.tactics import at_random
from rules.engine.plug_in.game import Game, ruleset_of


def declare_for_bots(combat: AnyCombat, rng: Random) -> Declare | None:
    """One command that declares for every bot that is waited for; None if there is none."""
    if combat.table.closed:
        return None
    game, play = ruleset_of(combat.table.ruleset), combat.play
    items = []
    for id in play.undeclared:
        fighter = play.fighters[id]
        if fighter.bot:
            maneuvers = _choose(game, fighter.bot, Observation(game, play, fighter), rng)
            items.append(Declaration(combatant=id, prompt=declare_prompt(combat, id), maneuvers=maneuvers))
    return Declare(items=tuple(items)) if items else None


def _choose(game: Game, policy: Policy, observation: Observation[Any, Any], rng: Random) -> Maneuvers:
    if policy == "random":
        return at_random(observation, rng)
    # A log may name a tactical bot though the game, as it is installed here, has no odds.
    if policy == "sensible" or policy not in policies_of(game):
        return game.sensible(observation, rng)
    return game.tactical(observation, rng) if game.tactical else by_odds(game, observation, rng)


def policies_of(game: Game) -> tuple[Policy, ...]:
    """The bots that can play a game."""
    has_tactics = game.tactical or game.odds_model or game.odds
    return ("random", "sensible", "tactical") if has_tactics else ("random", "sensible")


def require_policy(game: Game, policy: Policy | None, field: str = "bot") -> None:
    """Refuse a bot that cannot play this game."""
    if policy and policy not in policies_of(game):
        detail = f"{game.book.title} gives no odds, which a `{policy}` bot chooses by. Use `sensible`."
        raise Illegal("no_odds", detail, field=field)
