"""The context in which one command is decided: an event emitter that also holds the dice."""

from typing import Any

from events.refusal import Missing, WrongMoment
from projections.state.combat import AnyCombat, Fighter
from rules.dice.keyed import DiceSource
from rules.engine.emitter import CommandMetadata, EventEmitter


def require_open(combat: AnyCombat) -> None:
    if combat.table.closed:
        raise WrongMoment("closed", "The combat is closed. Fork it to play on.")


class CommandContext(EventEmitter[Any, Any]):
    """What the function for a command works with: the state, the dice, and the `past` for an undo."""

    def __init__(
        self, combat: AnyCombat, metadata: CommandMetadata, dice: DiceSource, past: AnyCombat | None = None
    ) -> None:
        super().__init__(combat, metadata)
        self.dice = dice
        self.past = past

    def become(self, combat: AnyCombat) -> None:
        self.combat, self.play = combat, combat.play

    def fighter(self, id: str) -> Fighter:
        fighter: Fighter | None = self.play.fighters.get(id)
        if fighter is None:
            raise Missing("unknown_combatant", f"There is no combatant `{id}`.", field="combatant")
        return fighter

    def require_unlocked(self) -> None:
        if self.play.locked:
            awaited = "the game master's word on a claim" if self.play.claims else "dice from the table"
            raise WrongMoment("phase_locked", f"The phase is locked and waits for {awaited}.")
