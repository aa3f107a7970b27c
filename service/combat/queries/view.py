"""A combat's state as one caller may see it."""

from msgspec import UNSET, UnsetType, structs

from projections.state.combat import AnyCombat, Seat
from projections.views.shapes import CombatView
from projections.views.visibility import view, viewer_at
from rules.commands.declarations import prompt_for
from service.combat.repository import LoadedCombat


def state_for(loaded: LoadedCombat, seat: Seat | None, earlier: AnyCombat | None = None) -> CombatView:
    """The present or an `earlier` state as a seat may see it; with no seat, as the game master does."""
    combat = earlier or loaded.combat
    shown = view(combat, viewer_at(combat, seat), prompt_for)
    # The log may name another combat, which the caller cannot reach: a fork's origin, or an import's.
    return structs.replace(shown, id=loaded.id, next=_next_for(loaded, seat))


def _next_for(loaded: LoadedCombat, seat: Seat | None) -> str | UnsetType:
    """The id of the fight that follows. In a campaign, a seat learns of it only once it has started."""
    link = loaded.next
    if link is None or (seat and loaded.combat.table.booked_by and not link.started):
        return UNSET
    return link.id
