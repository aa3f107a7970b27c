"""Play as numbers: one fight's figures, and tidy rows for many. Odds are a layer above, and are handed in."""

from collections.abc import Callable

from msgspec import Struct

from events.log.play import Contested, Outcome


class Attempt(Struct, frozen=True, kw_only=True):
    """How one side's try at the other came out, and the chances that it had."""

    outcome: Outcome
    hit: bool
    p_hit: float
    p_critical: float
    p_fumble: float


# The attacker's attempt, and the defender's riposte if he met the blow with one of his own.
Odds = Callable[[Contested], tuple[Attempt, Attempt | None]]
