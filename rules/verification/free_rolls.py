"""Lists the free rolls that were undone. Other dice, or a roll thrown away, can get round an undo."""

from events.log.free_rolls import FreeRolled
from projections.audit.free_rolls import Replacements, summary_of
from projections.state.timeline import first_voided_by, standing_rewinds
from rules.verification.log import LogUnderCheck
from rules.verification.report import UndoneRoll


def undone_rolls_in(log: LogUnderCheck) -> list[UndoneRoll]:
    """Each free roll that an undo has voided, with what took its place."""
    rewinds = standing_rewinds(log.key_events)
    if not (rewinds and log.has_free_rolls):
        return []
    rolls = {event.seq: event for event in log.events() if isinstance(event, FreeRolled)}
    replacements = Replacements(rolls.values())
    return [
        UndoneRoll(
            seq=seq,
            round=rolls[seq].round,
            combatant=rolls[seq].combatant,
            by=rolls[seq].actor,
            roll=summary_of(rolls[seq]),
            undo=undo.seq,
            replaced_by=replacements.of(rolls[seq], undo.seq),
        )
        for seq, undo in sorted(first_voided_by(rewinds, rolls).items())
    ]
