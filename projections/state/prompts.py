"""Prompt ids and roll keys. An id lasts for its phase, or until an undo or a redo."""

from events.log.values import DiceMode
from projections.state.combat import AnyCombat, AnyPlay, Fighter, Table


def roll_key(play: AnyPlay, roller: str, purpose: str, against: str | None, count: int) -> str:
    """Names a roll by what it is for, so that it keeps its dice whatever else is played differently."""
    return f"{play.round}/{play.phase}/{roller}/{purpose}/{against or ''}/{count}"


def declare_prompt(combat: AnyCombat, combatant: str) -> str:
    return f"{combat.table.era}/{combat.play.round}/{combat.play.phase}/{combatant}"


def claim_prompt(combat: AnyCombat, combatant: str) -> str:
    return f"{declare_prompt(combat, combatant)}/claim"


def roll_prompt(combat: AnyCombat, key: str) -> str:
    return f"{combat.table.era}/{key}"


def in_this_era(combat: AnyCombat, prompt: str) -> str:
    """The id that a prompt from before an undo has now."""
    return f"{combat.table.era}/{prompt.partition('/')[2]}"


def dice_of(table: Table, fighter: Fighter) -> DiceMode:
    """A bot has no hand to roll with, unless the game master lends his."""
    return fighter.dice or ("server" if fighter.bot else table.dice)


def roller_of(prompt: str) -> str | None:
    """Whose roll a prompt id names, whether or not it is open."""
    parts = prompt.split("/")
    return parts[3] if len(parts) > 3 else None
