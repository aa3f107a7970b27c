"""Ending the standing orders that a change by hand has left without their target."""

from events.log.play import OrderLapsed, Withdrawn
from events.log.values import target_of
from projections.state.combat import AnyPlay
from rules.engine.context import CommandContext


def lapse_orders(context: CommandContext, before: AnyPlay) -> None:
    """End each order that names someone who has stopped fighting, or being a foe, since `before`.

    A declaration that the order has already put in goes with it, so that the fighter is asked anew.
    """
    play = context.play
    for id, fighter in play.fighters.items():
        for step, order in fighter.orders.items():
            targets = filter(None, map(target_of, order.maneuvers))
            if any(_is_lost(id, target, before, play) for target in targets):
                context.emit(OrderLapsed(combatant=id, rule=None, step=step))
                if step == play.step and id in play.intents:
                    context.emit(Withdrawn(combatant=id))


def _is_lost(fighter: str, target: str, before: AnyPlay, now: AnyPlay) -> bool:
    """An order that was given against a friend, such as a spell, holds for as long as he fights."""
    was, is_now = before.fighters.get(target), now.fighters.get(target)
    if was is None or is_now is None:
        return is_now is None
    went_over = was.side != before.fighters[fighter].side and is_now.side == now.fighters[fighter].side
    return went_over or (was.standing and not is_now.standing)
