"""Statistics of one fight, and tidy rows for many. The odds come from a layer above, and are passed in."""

from collections.abc import Callable

from msgspec import Struct

from events.log.play import Contested, Outcome


class Attempt(Struct, frozen=True, kw_only=True):
    """The outcome of one side's attack in a contest, and the chances that it had, if the game has odds."""

    outcome: Outcome
    hit: bool
    p_hit: float | None = None
    p_critical: float | None = None
    p_fumble: float | None = None


# Gives a contest's attack, and the defender's riposte if there was one.
Odds = Callable[[Contested], tuple[Attempt, Attempt | None]]
