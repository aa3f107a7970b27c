"""What damage and healing come to, in any game.

Wounds can exceed the maximum, as some games kill by the excess, but HP is never shown under 0. Healing
counts from what is shown, so it forgets that excess.
"""

from msgspec.structs import replace

from events.log.commands import Change
from events.log.play import Hurt
from events.refusal import Illegal
from projections.state.combat import Fighter


def wounds_after(fighter: Fighter, change: Change) -> int:
    """His wounds once the change's `hp` is set, and its `damage` and `heal` are netted."""
    if change.hp is not None and change.hp > fighter.max_hp:
        raise Illegal("above_max_hp", f"{fighter.name} has at most {fighter.max_hp} HP.", field="hp")
    wounds = fighter.wounds if change.hp is None or change.hp == fighter.hp else fighter.max_hp - change.hp
    net = change.heal - change.damage
    return healed(fighter, wounds, net) if net > 0 else wounds - net


def healed(fighter: Fighter, wounds: int, amount: int) -> int:
    """What is left of these wounds of his after healing."""
    return max(0, min(wounds, fighter.max_hp) - amount) if amount > 0 else wounds


def past_temp_hp(victim: Fighter, blow: Hurt) -> Hurt:
    """The part of a blow that his temporary HP do not take. They take wounds before bruises."""
    if not victim.temp_hp:
        return blow
    amount = max(0, blow.amount - victim.temp_hp)
    return replace(blow, amount=amount, bruises=min(blow.bruises, amount))


def healing_to(fighter: Fighter, wounds: int) -> int:
    """The `heal` that leaves him with that many wounds; 0 if that would not raise his HP."""
    return max(0, min(fighter.wounds, fighter.max_hp) - wounds)
