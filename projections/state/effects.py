"""An effect as it stands on a fighter."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from events.log.effects import Effect, EffectBegan, EffectEnded, EffectTimed
from events.log.values import Modifier
from events.names import match_key
from projections.book import EFFECT, ONE_OFF


class TurnPlace(Struct, frozen=True, gc=False):
    """Where a fighter's turn came in the order, and all that can settle a tie."""

    initiative: int
    tie_break: int
    side: str
    joined_after: tuple[str, ...]


class ActiveEffect(Struct, frozen=True, gc=False):
    """An `effect` that is on a fighter, under an `id`. It ends with `last_round` at the latest."""

    id: str
    effect: Effect
    last_round: int | None = None
    secretly_timed: bool = False  # it waits for the turn of someone who was hidden
    place: TurnPlace | None = None  # the last that the one it waits for had, in case he has none by then

    def rounds_left(self, round: int) -> int | None:
        """How many rounds it has yet to last, this one included. None unless it was given `rounds`."""
        if self.effect.rounds is None or self.last_round is None:
            return None
        return self.last_round - max(round, 1) + 1


Effects = tuple[ActiveEffect, ...]


def after(effects: Effects, event: EffectBegan | EffectTimed | EffectEnded) -> Effects:
    """A fighter's effects after an event about one of them."""
    if isinstance(event, EffectBegan):
        return (*effects, ActiveEffect(event.id, event.effect, event.last_round))
    if isinstance(event, EffectEnded):
        return tuple(it for it in effects if it.id != event.id)
    return tuple(
        ActiveEffect(it.id, replace(it.effect, until=event.until), event.last_round, secretly_timed=True)
        if it.id == event.id
        else it
        for it in effects
    )


def modifiers_of(
    effects: Iterable[ActiveEffect], purposes: Iterable[str], *, check: bool
) -> tuple[Modifier, ...]:
    """What effects add to a roll. A secret one passes for a modifier that the game master gave by hand."""
    keys = {purpose_key(purpose) for purpose in purposes}
    return tuple(
        Modifier(ONE_OFF.id, it.modifier) if it.secret else Modifier(EFFECT.id, it.modifier, name=it.name)
        for it in (active.effect for active in effects)
        if it.modifier and (keys.intersection(map(purpose_key, it.applies_to)) if it.applies_to else check)
    )


def purpose_key(purpose: str) -> str:
    """A key that is equal for the ways of typing one purpose."""
    key = match_key(purpose).replace(" ", "_")
    return "defence" if key == "defense" else key
