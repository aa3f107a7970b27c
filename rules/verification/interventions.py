"""Lists where a person, not the dice or the rules, shaped the fight: undos, corrections and table dice."""

from collections.abc import Sequence

from events.log.base import Event
from events.log.free_rolls import AnyRoll
from events.log.play import Corrected
from events.log.table import Undone
from projections.state.timeline import standing_rewinds
from rules.verification.report import Correction, TableDice, Undoing


def undos_in(events: Sequence[Event]) -> list[Undoing]:
    """The undos among the events, each marked if it was later redone."""
    stand = {rewind.seq for rewind in standing_rewinds(events)}
    return [
        Undoing(seq=e.seq, round=e.round, to=e.to, dice=e.dice, reason=e.reason, redone=e.seq not in stand)
        for e in events
        if isinstance(e, Undone)
    ]


def corrections_in(events: Sequence[Event]) -> list[Correction]:
    """The game master's corrections among the events."""
    return [
        Correction(seq=e.seq, round=e.round, combatant=e.combatant, changed=e.changed, reason=e.reason)
        for e in events
        if isinstance(e, Corrected)
    ]


def table_dice_in(events: Sequence[Event]) -> list[TableDice]:
    """The rolls among the events whose faces were entered from real dice."""
    return [
        TableDice(
            seq=e.seq,
            round=e.round,
            combatant=e.combatant or e.actor,
            purpose=e.purpose,
            faces=e.faces,
            by=e.actor,
            amends=e.origin,
        )
        for e in events
        if isinstance(e, AnyRoll) and e.source == "table"
    ]
