"""The ground that every game is fought on: who can be targeted, and how far off he is."""

from math import hypot

from events.log.values import Position, to_millimetre
from events.refusal import AgainstRule
from projections.state.combat import F, Fighter, O, Play

MELEE_DISTANCE = 2
_ARMS_LENGTH = 1  # metres: where a fighter stops short of his foe


def metres_between(here: Position, there: Position) -> float:
    return to_millimetre(hypot(here.x - there.x, here.y - there.y))


def distance(one: Fighter, other: Fighter) -> float | None:
    """None unless both are on the map."""
    return metres_between(one.position, other.position) if one.position and other.position else None


def in_reach(one: Fighter, other: Fighter) -> bool:
    return (distance(one, other) or 0) <= MELEE_DISTANCE


def stride(here: Position, there: Position, most: float) -> Position:
    """Where a move of at most `most` metres ends, on the way to a foe who stands `there`, out of reach."""
    gap = metres_between(here, there)
    # A little short, so that rounding to the millimetre cannot make the move too long.
    share = max(0, min(most - 0.01, gap - _ARMS_LENGTH)) / gap
    return Position(here.x + (there.x - here.x) * share, here.y + (there.y - here.y) * share)


def target(play: Play[F, O], fighter: F, id: str, rule: str, field: str) -> F:
    """A hidden combatant is refused in the same words as one who does not exist."""
    found = play.fighters.get(id)
    if found is fighter:
        raise AgainstRule(rule, f"{fighter.name} cannot be their own target.", field)
    if found is None or not found.in_sight:
        raise AgainstRule(rule, f"There is no combatant `{id}` in sight.", field)
    return found
