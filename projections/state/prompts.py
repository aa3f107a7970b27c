"""Prompt ids and roll keys. An id lasts for its phase, or until an undo or a redo."""

from operator import attrgetter

from events.log.values import DiceMode
from projections.state.combat import AnyCombat, AnyPlay, Fighter, Table

_DICE = attrgetter("dice")


def roll_key(
    play: AnyPlay, roller: str, purpose: str, against: str | None, count: int, secret: bool = False
) -> str:
    """The key from which a roll's dice are derived.

    It names what the roll is for, so the roll keeps its dice whatever else is played differently. Secret
    rolls count apart, so that no open roll's key tells of one.
    """
    purpose = f"{purpose}#secret" if secret else purpose
    return f"{play.round}/{play.phase}/{roller}/{purpose}/{against or ''}/{count}"


def declare_prompt(combat: AnyCombat, combatant: str) -> str:
    return f"{combat.table.era}/{combat.play.round}/{combat.play.phase}/{combatant}"


def claim_prompt(combat: AnyCombat, combatant: str) -> str:
    return f"{declare_prompt(combat, combatant)}/claim"


def roll_prompt(combat: AnyCombat, key: str) -> str:
    """The id of a roll's prompt. It is new each time that an explosion or a reroll asks for more dice."""
    wanted = combat.play.wanted.get(key)
    return f"{combat.table.era}/{key}{f'/{len(wanted.faces)}' if wanted and wanted.faces else ''}"


def in_this_era(combat: AnyCombat, prompt: str) -> str:
    """The current id of a prompt that was issued before an undo or a redo."""
    return f"{combat.table.era}/{prompt.partition('/')[2]}"


def dice_of(table: Table, fighter: Fighter) -> DiceMode:
    """Who rolls a fighter's dice: its own setting, else the server for a bot, else the combat's setting."""
    return fighter.dice or ("server" if fighter.bot else table.dice)


def has_table_dice(combat: AnyCombat) -> bool:
    """Whether anyone's dice may be rolled at the table."""
    return combat.table.dice == "table" or "table" in map(_DICE, combat.play.fighters.values())


def roller_of(prompt: str) -> str | None:
    """The id of the combatant in a roll prompt's id, whether or not the prompt is open."""
    parts = prompt.split("/")
    return parts[3] if len(parts) > 3 else None
