"""What free rolls and their requests do to the state, besides using up a key."""

from events.log.base import Event
from events.log.free_rolls import FreeRolled, RollDeclined, RollRequested
from events.log.play import Contested, OneOffSet
from events.log.values import GM
from projections.state import free_keys
from projections.state.combat import AnyCombat, AnyPlay

# All that a seat's free roll emits. Any other move of a seat begins with another kind of event.
_OF_A_FREE_ROLL = (FreeRolled, RollRequested, RollDeclined, Contested, OneOffSet)


def leaves_redo(event: Event) -> bool:
    """Whether an undo can still be redone after this play event, as it can after a player's free roll."""
    return event.actor != GM and isinstance(event, _OF_A_FREE_ROLL)


def keep_over_redo(combat: AnyCombat, undone: AnyPlay, past: AnyCombat) -> None:
    """Bring the free rolls made since an undo into the play that its redo has just restored from `past`.

    `undone` is the play that the redo leaves. Those rolls stand, so their keys stay used and their requests
    closed.
    """
    play = combat.play
    still_open = {
        key: request
        for key, request in play.requests.items()
        if key in undone.requests or not free_keys.is_used(undone, key)
    }
    new = {key: request for key, request in undone.requests.items() if request.seq > past.seq}
    play.requests = {
        key: it for key, it in (still_open | new).items() if _parties(it) <= play.fighters.keys()
    }
    free_keys.merge_for_redo(combat, undone, past.table)


def drop_requests_of(play: AnyPlay, leaver: str) -> None:
    """Close the requests that a fighter was to answer, and his challenges."""
    play.requests = {key: it for key, it in play.requests.items() if leaver not in _parties(it)}


def _parties(request: RollRequested) -> set[str]:
    return {request.combatant, (request.challenge or request).combatant}
