"""Ends the standing orders whose target a correction or a departure has taken away."""

from events.log.play import OrderLapsed, Withdrawn
from events.log.values import targets_of
from projections.state.combat import AnyPlay
from rules.engine.context import CommandContext


def lapse_orders(context: CommandContext, before: AnyPlay) -> None:
    """End each standing order whose target has stopped fighting, or being a foe, since `before`.

    A declaration that the order has already made is withdrawn too, so that the fighter is asked again.
    """
    play = context.play
    for id, fighter in play.fighters.items():
        for step, order in fighter.orders.items():
            targets = targets_of(*order.maneuvers)
            if any(_target_is_lost(id, target, before, play) for target in targets):
                context.emit(OrderLapsed(combatant=id, rule=None, step=step))
                if step == play.step and id in play.intents:
                    context.emit(Withdrawn(combatant=id))


def _target_is_lost(fighter: str, target: str, before: AnyPlay, now: AnyPlay) -> bool:
    """Whether the target has left, been beaten or come over to the fighter's side.

    An order aimed at a friend, such as a spell, holds for as long as that friend fights.
    """
    was, is_now = before.fighters.get(target), now.fighters.get(target)
    if was is None or is_now is None:
        return is_now is None
    went_over = was.side != before.fighters[fighter].side and is_now.side == now.fighters[fighter].side
    return went_over or (was.standing and not is_now.standing)
