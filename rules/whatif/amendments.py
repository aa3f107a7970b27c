"""Corrects a mistyped face by re-executing from where its phase locked. No other die is entered again."""

from msgspec import Struct

from events.log.play import Rolled
from events.log.values import Faces, Note, Seq
from events.refusal import Forbidden, Illegal, WrongMoment
from projections.audit.event_index import EventIndex
from projections.state.combat import AnyCombat, Seat
from projections.state.timeline import voided_by
from rules.commands.authority import require_control
from rules.dice.keyed import DiceSource
from rules.engine.emitter import CommandMetadata
from rules.whatif.faces import read_other_faces
from rules.whatif.reexecution import Recording, Reexecution


class Amendment(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A correction to a mistyped table roll.

    `roll` is the seq of a `rolled` event, and `faces` what the dice really showed.
    """

    roll: Seq
    faces: Faces
    reason: Note = ""


def check_amendment(
    combat: AnyCombat, seat: Seat | None, event_index: EventIndex, amendment: Amendment
) -> Rolled:
    """The roll to amend, if this seat may amend it.

    `event_index` must hold the roll, if the caller may see it, and all the rolls that it was carried from.
    """
    roll = event_index.roll(amendment.roll)
    if roll is None:
        raise Illegal("unknown_roll", f"Event {amendment.roll} is not a roll.", field="roll")
    require_control(seat, roll.combatant)
    if voided_by(combat.table, roll.seq):
        detail = f"Roll {roll.seq} is voided. If it was carried over, amend the roll that stands."
        raise WrongMoment("voided_roll", detail, field="roll")
    require_table_faces(event_index, roll, "roll")
    if seat and roll.seq not in (made.seq for made in combat.play.rolls.values()):
        raise Forbidden("game_master_only", "That phase is over. Ask the game master, or raise a dispute.")
    if read_other_faces(amendment.faces, roll).faces == roll.faces:
        raise Illegal("nothing_to_change", "Those are the faces that were entered.", field="faces")
    return roll


def require_table_faces(event_index: EventIndex, roll: Rolled, field: str) -> None:
    """Refuse a roll whose faces came from the server."""
    if event_index.first_shown(roll).source != "table":
        detail = (
            f"Roll {roll.seq} was the server's, so it was not mistyped. Undo, with fresh dice if need be."
        )
        raise Illegal("server_roll", detail, field=field)


def amend(
    recording: Recording, amendment: Amendment, dice: DiceSource, metadata: CommandMetadata
) -> Reexecution:
    """Re-execute with the amended faces. `recording` starts with the command that locked the roll's phase."""
    reexecution = Reexecution(recording, dice, metadata, stored=True)
    faces = read_other_faces(amendment.faces, recording.rolls[amendment.roll])
    reason = amendment.reason or "A mistyped face is amended."
    reexecution.play(list(recording.steps()), {amendment.roll: faces}, reason)
    return reexecution
