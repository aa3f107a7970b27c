"""A combat's state as one caller may see it."""

from projections.state.combat import AnyCombat, Seat
from projections.views.shapes import CombatView
from projections.views.visibility import view, viewer_at
from rules.commands.declarations import prompt_for


def state_for(combat: AnyCombat, seat: Seat | None) -> CombatView:
    """The state and open prompts that a seat may see; with no seat, the game master's."""
    return view(combat, viewer_at(combat, seat), prompt_for)
