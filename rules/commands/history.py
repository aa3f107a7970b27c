"""Undo and redo. Play is replaced with that of an earlier seq, and nothing is deleted."""

from events.log.base import GM_ONLY
from events.log.commands import AnyCommand, CarryFaces, Redo, Undo
from events.log.play import FacesCarried
from events.log.table import Redone, Undone
from events.refusal import Illegal, WrongMoment
from projections.state.combat import AnyCombat
from projections.state.fold import go_back
from projections.state.timeline import (
    before_last_move,
    can_redo,
    has_moved_since,
    last_redoable,
    skip_redone_eras,
    voided_by,
)
from rules.engine.context import CommandContext


def goes_back_to(combat: AnyCombat, command: AnyCommand) -> int | None:
    """The seq whose state `decide` needs as `past` for an undo or a redo. None for other commands."""
    if isinstance(command, Undo):
        return _undo_target(combat, command)
    return _undo_to_redo(combat, command) - 1 if isinstance(command, Redo) else None


def _undo_target(combat: AnyCombat, command: Undo) -> int:
    if command.seen and has_moved_since(combat, command.seen):
        detail = "Play has moved on, so this undo would take back something else. Look again first."
        raise WrongMoment("play_moved_on", detail, field="seen")
    to = command.to or before_last_move(combat)
    if to is None:
        raise WrongMoment("nothing_to_undo", "Nothing has been played yet.")
    if to >= combat.seq:
        detail = f"The log ends at {combat.seq}, so there is nothing after {to} to undo."
        raise Illegal("nothing_to_undo", detail, field="to")
    if rewind := voided_by(combat.table, to):
        detail = f"Seq {to} has been undone. The nearest that stands is {rewind.to}."
        raise Illegal("not_a_live_command", detail, field="to")
    return max(skip_redone_eras(combat.table, to), 2)  # there is no state before `opened`


def _undo_to_redo(combat: AnyCombat, command: Redo) -> int:
    last = last_redoable(combat.table)
    if last is None:
        raise WrongMoment("nothing_to_redo", "There is no undo with nothing played after it.")
    if command.undo is not None and not can_redo(combat.table, command.undo):
        detail = f"Seq {command.undo} is not an undo that can be redone; {last} is."
        raise WrongMoment("nothing_to_redo", detail, field="undo")
    return command.undo or last


def undo(context: CommandContext, command: Undo) -> None:
    """Restore `context.past`. The dice are always fresh if a seed has been revealed since then."""
    past = context.past
    assert past is not None
    if past.seq != past.command_last:
        ends = [
            seq for seq in (past.command_first - 1, past.command_last) if 0 < seq < context.combat.seq - 1
        ]
        hint = f" The nearest end is {min(ends, key=lambda seq: abs(seq - past.seq))}." if ends else ""
        raise Illegal("not_a_live_command", f"Seq {command.to} is inside a command.{hint}", field="to")
    dice = "fresh" if past.seq < context.combat.table.last_reveal else command.dice
    _go_back(
        context, past, Undone(to=past.seq, dice=dice, reason=command.reason, dispute=context.metadata.dispute)
    )


def redo(context: CommandContext, command: Redo) -> None:
    assert context.past is not None
    _go_back(context, context.past, Redone(undo=context.past.seq + 1))


def _go_back(context: CommandContext, past: AnyCombat, event: Undone | Redone) -> None:
    go_back(context.combat, past, event)
    context.play = context.combat.play
    context.emit(event)


def carry_faces(context: CommandContext, command: CarryFaces) -> None:
    context.emit(FacesCarried(rolls=command.rolls), GM_ONLY)  # some may be a hidden fighter's
