"""Corrects a mistyped face by re-executing from where its phase locked. No other die is entered again."""

from msgspec import Struct

from events.log.free_rolls import AnyRoll, FreeRolled
from events.log.values import GM, Faces, Note, Seq
from events.refusal import Forbidden, Illegal, Refusal, WrongMoment
from projections.audit.event_index import EventIndex
from projections.state.combat import AnyCombat, Seat
from projections.state.timeline import voided_by
from rules.commands.authority import require_control
from rules.dice.keyed import DiceSource
from rules.engine.context import require_open
from rules.engine.emitter import CommandMetadata
from rules.whatif.faces import read_other_faces
from rules.whatif.recording import Recording
from rules.whatif.reexecution import Reexecution


class Amendment(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A correction to a mistyped table roll.

    `roll` is the seq of a `rolled` or `free_rolled` event, and `faces` what the dice really showed.
    """

    roll: Seq
    faces: Faces
    reason: Note = ""


def check_amendment(
    combat: AnyCombat, seat: Seat | None, event_index: EventIndex, amendment: Amendment
) -> AnyRoll:
    """The roll to amend, if this seat may amend it.

    `event_index` must hold the roll, if the caller may see it, and all the rolls that it was carried from.
    """
    roll = _amendable_roll(combat, seat, event_index, amendment.roll)
    if read_other_faces(amendment.faces, roll).faces == roll.faces:
        raise Illegal("nothing_to_change", "Those are the faces that were entered.", field="faces")
    return roll


def is_amendable(combat: AnyCombat, seat: Seat | None, event_index: EventIndex, seq: int) -> bool:
    """Whether this seat may now give the roll at `seq` other faces."""
    try:
        roll = _amendable_roll(combat, seat, event_index, seq)
        require_open(combat)
    except Refusal:
        return False
    return bool(roll.dice) and not combat.table.is_campaign


def _amendable_roll(combat: AnyCombat, seat: Seat | None, event_index: EventIndex, seq: int) -> AnyRoll:
    roll = event_index.roll(seq)
    if roll is None:
        raise Illegal("unknown_roll", f"Event {seq} is not a roll.", field="roll")
    require_control(seat, roll.combatant or roll.actor)
    if voided_by(combat.table, roll.seq):
        detail = f"Roll {roll.seq} is voided. If it was carried over, amend the roll that stands."
        raise WrongMoment("voided_roll", detail, field="roll")
    require_table_faces(event_index, roll, "roll")
    if seat and (why := _too_late_for_seats(combat, roll)):
        raise Forbidden("game_master_only", f"{why} Ask the game master, or raise a dispute.")
    return roll


def _too_late_for_seats(combat: AnyCombat, roll: AnyRoll) -> str | None:
    if not isinstance(roll, FreeRolled):
        return (
            None if roll.seq in (made.seq for made in combat.play.rolls.values()) else "That phase is over."
        )
    if roll.actor == GM:
        return "The game master entered that roll."
    return "Play has gone on since that roll." if combat.play.last_move > roll.seq else None


def require_table_faces(event_index: EventIndex, roll: AnyRoll, field: str) -> None:
    """Refuse a roll whose faces came from the server."""
    if event_index.first_shown(roll).source != "table":
        detail = (
            f"Roll {roll.seq} was the server's, so it was not mistyped. Undo, with fresh dice if need be."
        )
        raise Illegal("server_roll", detail, field=field)


def amend(
    recording: Recording, amendment: Amendment, dice: DiceSource, metadata: CommandMetadata
) -> Reexecution:
    """Re-execute with the amended faces. `recording` starts before the roll, and in no locked phase."""
    reexecution = Reexecution(recording, dice, metadata, stored=True)
    faces = read_other_faces(amendment.faces, recording.rolls[amendment.roll])
    reason = amendment.reason or "A mistyped face is amended."
    reexecution.play(list(recording.steps()), {amendment.roll: faces}, reason)
    return reexecution
