"""The ground that every game is fought on: who can be targeted, and how far off he is."""

from math import hypot

from events.refusal import AgainstRule
from events.values import Position, to_millimetre
from projections.state import F, Fighter, O, Play

MELEE_DISTANCE = 2


def metres_between(here: Position, there: Position) -> float:
    return to_millimetre(hypot(here.x - there.x, here.y - there.y))


def distance(one: Fighter, other: Fighter) -> float | None:
    """None unless both are on the map."""
    return metres_between(one.position, other.position) if one.position and other.position else None


def in_reach(one: Fighter, other: Fighter) -> bool:
    return (distance(one, other) or 0) <= MELEE_DISTANCE


def target(play: Play[F, O], fighter: F, id: str, rule: str, field: str) -> F:
    """A hidden combatant is refused in the same words as one who does not exist."""
    found = play.fighters.get(id)
    if found is fighter:
        raise AgainstRule(rule, f"{fighter.name} cannot be their own target.", field)
    if found is None or not found.in_sight:
        raise AgainstRule(rule, f"There is no combatant `{id}` in sight.", field)
    return found
