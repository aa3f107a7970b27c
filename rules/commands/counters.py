"""Counters as the game master types them: named numbers on a combatant, such as potions or arrows."""

from collections.abc import Mapping

from events.log.commands import MAX_COUNTERS
from events.names import spelled_as
from events.refusal import Illegal, Malformed
from projections.state.combat import Fighter
from rules.engine.context import CommandContext


def set_counters(context: CommandContext, fighter: Fighter, typed: Mapping[str, int | None]) -> None:
    """Merge counters into a fighter's. A name means the counter that he has by it, in any letter case."""
    changes: dict[str, int | None] = {}
    for as_typed, value in sorted(typed.items()):  # the order in which the log gives them back
        name = spelled_as(as_typed, [*fighter.counters, *changes])
        if not name:
            raise Malformed("malformed", "A counter's name is blank.", field="counters")
        if name in changes:
            raise Malformed("malformed", f"The counter `{name}` is given twice.", field="counters")
        changes[name] = value
    if sum(value is not None for value in (fighter.counters | changes).values()) > MAX_COUNTERS:
        detail = f"A combatant has at most {MAX_COUNTERS} counters. Set one to null to remove it."
        raise Illegal("too_many_counters", detail, field="counters")
    context.set_counters(fighter, changes)
