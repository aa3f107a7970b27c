"""A name for a move, by which a front end says what an undo would take back."""

from collections.abc import Iterable

from events.log import commands as c
from events.log.commands.free_rolls import DeclineRolls, RequestRolls, RollFreely
from events.names import one_line
from projections.audit.story import joined
from projections.game import Names
from projections.state.prompts import roller_of

_MAX_NAMES = 3
_PLAIN: dict[type[c.Command], str] = {
    c.Open: "the opening of the fight",
    c.Start: "the start of the fight",
    c.Join: "the adding of a fighter",
    c.Advance: "the order to stop waiting",
    c.RuleOnClaim: "the ruling on a claim",
    c.EndEffect: "the removal of an effect",
    c.AddNote: "the note",
    DeclineRolls: "the declining of a roll",
}


def name_of_move(command: c.AnyCommand, name: Names) -> str:
    """A phrase such as "the declaration of Astrid". It can tell secrets, so it is for the game master."""

    def of(noun: str, ids: Iterable[str | None]) -> str:
        names = [name(id) for id in dict.fromkeys(ids) if id]
        if len(names) > _MAX_NAMES:
            names[_MAX_NAMES - 1 :] = [f"{len(names) - _MAX_NAMES + 1} others"]
        return f"the {noun} of {joined(names)}" if names else f"the {noun}"

    match command:
        case c.Declare(items=items):
            return of(f"declaration{'s' * (len(items) > 1)}", (it.combatant for it in items))
        case c.EnterRolls(items=rolls):
            return of("table dice", (roller_of(it.prompt) for it in rolls))
        case c.Correct(items=changes):
            return of("correction", (it.combatant for it in changes)) if changes else "the change of options"
        case c.Withdraw(combatant=id):
            return of("withdrawn declaration", [id])
        case c.Leave(combatant=id):
            return of("removal", [id])
        case c.AddEffect(combatant=id):
            return f"the effect “{one_line(command.name)}” on {name(id)}"
        case RollFreely(combatant=id, prompt=prompt):
            return of("free roll", [id or roller_of(prompt or "")])
        case RequestRolls(combatants=ids):
            return of("roll asked", ids)
    return _PLAIN.get(type(command), "the last move")
