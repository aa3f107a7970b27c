"""Applies a free roll's total to a fighter, as damage, a blow or healing."""

from typing import Any

from events.log.base import GM_ONLY, Audience, combatant_audience
from events.log.free_rolls import FREE_RULE, FreeRolled
from events.log.play import Healed, Hurt, Rolled
from events.log.values import MAX_AMOUNT
from projections.state.combat import Epoch, Fighter
from projections.state.free_keys import epoch_for_key, next_key, series_of
from rules.commands.orders import lapse_orders
from rules.engine import flow
from rules.engine.context import CommandContext
from rules.engine.emitter import E
from rules.engine.resolution import Resolution


def apply_total(context: CommandContext, rolled: FreeRolled, target: Fighter) -> None:
    amount = min(max(0, rolled.total), MAX_AMOUNT)
    fields: dict[str, Any] = {
        "audience": GM_ONLY if rolled.secret else (),  # the amount would give a secret total away
        "combatant": target.id,
        "by": None if rolled.combatant == target.id else rolled.combatant,
        "rolls": (rolled.seq,),
        "rolled": amount,
        "terms": (),
        "amount": amount,
        "rule": FREE_RULE,
    }
    before = context.play.copy()
    if rolled.applied == "heal":
        context.heal(Healed(**fields))
    elif rolled.applied == "damage":
        context.damage(Hurt(weapon=None, **fields))
    else:
        context.game.blow(_BlowResolution(context), Hurt(weapon=None, **fields))
    lapse_orders(context, before)
    flow.take_stock(context)


class _BlowResolution(Resolution[Any, Any]):
    """The rolls that a blow calls for outside any phase. They are keyed as free rolls are.

    The server makes them all, since only a locked phase can wait for the table's dice.
    """

    def __init__(self, context: CommandContext) -> None:
        super().__init__(context.combat, context.metadata, context.dice, {})
        self.events = context.events

    def _next_key(self, roller: str, purpose: str, against: str | None, secret: bool) -> str:
        is_own = secret or self.play.fighters[roller].hidden or self.combat.table.is_campaign
        return next_key(self.play, series_of(roller, self.metadata.actor, purpose, "own" if is_own else None))

    def _server_epoch(self, roller: str, key: str) -> Epoch:
        return epoch_for_key(self.combat.table, key)

    def _emit_apart(self, event: E, audience: Audience | None = None) -> E:
        # Whoever sees one roll of a series must see them all, and a fighter's side can change.
        if isinstance(event, Rolled) and (event.secret or self.combat.table.is_campaign):
            audience = (combatant_audience(event.combatant),)
        return super()._emit_apart(event, audience)
