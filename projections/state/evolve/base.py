"""The table of the functions that fold shared events, and what those functions share."""

from collections.abc import Callable
from typing import Any, TypeVar

from events.log.base import Event
from events.log.codec import SHARED_EVENTS
from projections.state.combat import AnyCombat

V = TypeVar("V")
Apply = TypeVar("Apply", bound=Callable[[AnyCombat, Any], None])

# What folds each shared event. None for one that only tells, such as `Hurt`.
APPLY: dict[type[Event], Callable[[AnyCombat, Any], None] | None] = dict.fromkeys(SHARED_EVENTS)


def on(*kinds: type[Event]) -> Callable[[Apply], Apply]:
    """A decorator that makes a function the one that folds these shared events."""

    def register(apply: Apply) -> Apply:
        APPLY.update(dict.fromkeys(kinds, apply))
        return apply

    return register


def without(mapping: dict[str, V], key: str) -> dict[str, V]:
    return {k: v for k, v in mapping.items() if k != key} if key in mapping else mapping


def enter_leg(combat: AnyCombat) -> None:
    combat.table.legs = combat.table.legs.appended((combat.seq, combat.play.round))
