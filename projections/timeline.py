"""What undo has voided, and where each round lies in the log."""

from collections.abc import Iterable

from events.base import Event
from events.table import Redone, Undone
from projections.state import AnyCombat, Rewind, Table


def voided_by(table: Table, seq: int) -> Rewind | None:
    """The undo that voids a play event at `seq`, if one does."""
    return next((rewind for rewind in table.rewinds if rewind.to < seq < rewind.seq), None)


def standing_rewinds(events: Iterable[Event]) -> list[Rewind]:
    """The undos that were not redone, for a log that cannot be folded."""
    rewinds: list[Rewind] = []
    for event in events:
        if isinstance(event, Undone):
            rewinds.append(Rewind(event.seq, event.to, event.actor, event.reason))
        while isinstance(event, Redone) and rewinds and rewinds[-1].seq >= event.undo:
            rewinds.pop()
    return rewinds


def before_detours(table: Table, seq: int) -> int:
    """The seq with the same play that is on no detour. An undo to a detour would void too little."""
    while around := [detour for detour in table.detours if detour.first <= seq <= detour.last]:
        seq = max(around, key=lambda detour: detour.first).to
    return seq


def redoable(table: Table) -> tuple[Rewind, ...]:
    return table.rewinds[len(table.rewinds) - table.redoable :]


def before_last_move(combat: AnyCombat) -> int | None:
    """Where a plain undo goes back to."""
    return combat.play.last_move - 1 if combat.play.last_move > 1 else None


def all_spans(combat: AnyCombat) -> list[tuple[int, int, int]]:
    """The round, first seq and last seq of each stretch of the log, voided or not."""
    legs = combat.table.legs
    ends = [*(seq - 1 for seq, _ in legs[1:]), combat.seq]
    return [(round, first, last) for (first, round), last in zip(legs, ends, strict=True)]


def spans_of_round(combat: AnyCombat, round: int) -> list[tuple[int, int]]:
    return [(first, last) for number, first, last in all_spans(combat) if number == round]
