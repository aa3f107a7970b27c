"""Statistics of one fight, and tidy rows for many. The odds come from a layer above, and are passed in."""

from collections.abc import Callable

from msgspec import Struct

from events.log.play import Contested, Outcome


class Attempt(Struct, frozen=True, kw_only=True):
    """The outcome of one side's attack in a contest, and the chances that it had."""

    outcome: Outcome
    hit: bool
    p_hit: float
    p_critical: float
    p_fumble: float


# Gives a contest's attack, and the defender's riposte if there was one.
Odds = Callable[[Contested], tuple[Attempt, Attempt | None]]
