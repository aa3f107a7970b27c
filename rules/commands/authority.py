"""Which commands a seat may give. The game master may give any."""

from events.log import commands as c
from events.log.commands.free_rolls import DeclineRolls, RevealRoll, RollFreely
from events.refusal import Forbidden
from projections.state.combat import Seat
from projections.state.prompts import roller_of


def authorise(seat: Seat | None, command: c.AnyCommand) -> None:
    """Refuse a command that this seat may not give. None stands for the game master."""
    if seat is None:
        return
    match command:
        case c.Declare(items=declarations):
            combatants = [declaration.combatant for declaration in declarations]
        case c.EnterRolls(items=rolls):
            combatants = [roller for roll in rolls if (roller := roller_of(roll.prompt))]
        case c.Withdraw(combatant=combatant):
            combatants = [combatant]
        case RollFreely(apply=None):
            combatants = [it for it in (command.combatant, roller_of(command.prompt or "")) if it]
        case DeclineRolls(prompts=prompts):
            combatants = [roller for prompt in prompts if (roller := roller_of(prompt))]
        case c.AddEntropy() | c.RaiseDispute() | RevealRoll():
            combatants = []
        case _:
            raise Forbidden("game_master_only", "Only the game master may do that.")
    for combatant in combatants:
        require_control(seat, combatant)


def require_control(seat: Seat | None, combatant: str) -> None:
    """Refuse unless the seat controls the combatant.

    It looks only at the seat, so that the answer does not reveal whether a hidden combatant exists.
    """
    if seat is not None and combatant not in seat.combatants:
        raise Forbidden("not_your_combatant", f"Your seat does not act for `{combatant}`.", field="combatant")
