"""What damage and healing by hand come to, in any game.

Wounds can exceed the maximum, as some games kill by the excess, but HP is never shown under 0. Healing
counts from what is shown, so it forgets that excess.
"""

from events.log.commands import Change
from events.refusal import Illegal
from projections.state.combat import Fighter


def wounds_after(fighter: Fighter, change: Change) -> int:
    """His wounds once the change's `hp` is set, and its `damage` and `heal` are netted."""
    if change.hp is not None and change.hp > fighter.max_hp:
        raise Illegal("above_max_hp", f"{fighter.name} has at most {fighter.max_hp} HP.", field="hp")
    wounds = fighter.wounds if change.hp is None or change.hp == fighter.hp else fighter.max_hp - change.hp
    healed = change.heal - change.damage
    return max(0, min(wounds, fighter.max_hp) - healed) if healed > 0 else wounds - healed


def healing_to(fighter: Fighter, wounds: int) -> int:
    """The `heal` that leaves him with that many wounds; 0 if that would not raise his HP."""
    return max(0, min(fighter.wounds, fighter.max_hp) - wounds)
