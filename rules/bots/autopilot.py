"""Standing orders and bots. What they do is a command like any other, given right after a person's."""

from random import Random

from events.log.commands import AnyCommand, FollowOrders
from projections.state.combat import AnyCombat
from projections.state.evolve import BOT, ORDERS
from rules.bots.policies import declare_for_bots
from rules.commands.declarations import with_standing_orders


def next_move(combat: AnyCombat, rng: Random) -> tuple[AnyCommand, str] | None:
    """The next command of standing orders or bots, with its actor, or None if they have none."""
    if combat.status != "running" or combat.play.locked:
        return None
    if not combat.play.opposed and all(it.bot for it in combat.play.fighters.values() if it.active):
        return None  # bots alone would pass round after round before a foe could join
    if with_standing_orders(combat):
        return FollowOrders(), ORDERS
    declare = declare_for_bots(combat, rng)
    return (declare, BOT) if declare else None
