"""A combat's state as one caller may see it."""

from msgspec import UNSET, structs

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
    return structs.replace(shown, id=loaded.id, next=loaded.next or UNSET)
