"""Which events undo has voided, and where each round lies in the log.

An undo "stands" until it is redone. The spans that two standing undos void are either disjoint or nested,
since no undo goes back to a voided seq.
"""

from collections.abc import Iterable
from operator import attrgetter

from msgspec import structs

from events.log.base import Event
from events.log.table import Redone, Undone
from projections.state.chunked_list import ChunkedList
from projections.state.combat import AnyCombat, Era, Rewind, Table

_SEQ, _FIRST = attrgetter("seq"), attrgetter("first")


def add_undo(table: Table, rewind: Rewind) -> None:
    """Record an undo in the table, and begin a new era."""
    table.rewinds = table.rewinds.appended(rewind)
    table.redoable += 1
    table.eras = table.eras.appended(Era(rewind.seq, rewind.seq, rewind.to))
    if overlapped := voided_by(table, rewind.to):  # only in a forged log, which verify must get through
        rewind = structs.replace(rewind, to=overlapped.to)
    table.outermost = table.outermost.first(table.outermost.count_to(rewind.to, _SEQ)).appended(rewind)


def take_back_undo(table: Table, undo: int, first: int) -> None:
    """Drop the undo at seq `undo` and all later ones, for a redo whose command begins at seq `first`."""
    if not stands(table, undo):
        raise ValueError(f"No undo stands at {undo}.")
    kept = table.rewinds.first(table.rewinds.count_to(undo - 1, _SEQ))
    table.redoable -= len(table.rewinds) - len(kept)
    table.rewinds = kept
    table.eras = table.eras.appended(Era(first, kept[-1].seq, kept[-1].to) if kept else Era(first))


def stands(table: Table, undo: int) -> bool:
    """Whether there is an undo at this seq that has not been redone."""
    count = table.rewinds.count_to(undo, _SEQ)
    return count > 0 and table.rewinds[count - 1].seq == undo


def can_redo(table: Table, undo: int) -> bool:
    return stands(table, undo) and table.rewinds.count_to(undo, _SEQ) > len(table.rewinds) - table.redoable


def last_redoable(table: Table) -> int | None:
    """The seq of the undo that a plain redo takes back."""
    return table.rewinds[-1].seq if table.redoable > 0 else None


def redoable(table: Table) -> list[Rewind]:
    """The undos that can still be redone, oldest first."""
    return [table.rewinds[index] for index in range(-table.redoable, 0)]


def voided_by(table: Table, seq: int) -> Rewind | None:
    """The widest undo that voids a play event at `seq`, if any does."""
    undos = table.outermost
    index = undos.count_to(seq, _SEQ)
    return rewind if index < len(undos) and (rewind := undos[index]).to < seq else None


def first_voided_by(rewinds: ChunkedList[Rewind], seqs: Iterable[int]) -> dict[int, Rewind]:
    """For each of these seqs that is voided, the earliest undo that voids it."""
    ahead = sorted(seqs, reverse=True)
    passed: list[int] = []  # seqs before the current undo that are not voided so far
    found: dict[int, Rewind] = {}
    for index in range(rewinds.count_to(ahead[-1], _SEQ) if ahead else len(rewinds), len(rewinds)):
        rewind = rewinds[index]
        while ahead and ahead[-1] < rewind.seq:
            passed.append(ahead.pop())
        while passed and passed[-1] > rewind.to:
            found[passed.pop()] = rewind
        if not ahead and not passed:
            break
    return found


def standing_rewinds(events: Iterable[Event]) -> ChunkedList[Rewind]:
    """The undos among `events` that were not redone. It needs no state, so a seat's log will do."""
    rewinds: ChunkedList[Rewind] = ChunkedList()
    for event in events:
        if isinstance(event, Undone):
            rewinds = rewinds.appended(Rewind(event.seq, event.to, event.actor, event.reason))
        elif isinstance(event, Redone):
            rewinds = rewinds.first(rewinds.count_to(event.undo - 1, _SEQ))
    return rewinds


def skip_redone_eras(table: Table, seq: int) -> int:
    """A seq with the same play state as `seq`, outside any era whose undo was later redone.

    An undo to a seq inside such an era would void too little.
    """
    while count := table.eras.count_to(seq, _FIRST):
        era = table.eras[count - 1]
        if not era.undo or stands(table, era.undo):
            break
        seq = era.to
    return seq


def before_last_move(combat: AnyCombat) -> int | None:
    """The seq that an undo with no target goes back to, or None if nothing has been played."""
    return combat.play.last_move - 1 if combat.play.last_move > 1 else None


def has_moved_since(combat: AnyCombat, seq: int) -> bool:
    """Whether a person has played, undone or redone anything after `seq`."""
    eras = combat.table.eras
    return combat.play.last_move > seq or eras.count_to(seq, _FIRST) < len(eras)


def all_spans(combat: AnyCombat) -> list[tuple[int, int, int]]:
    """The round, first seq and last seq of each stretch of the log, voided or not."""
    legs = list(combat.table.legs)
    ends = [*(seq - 1 for seq, _ in legs[1:]), combat.seq]
    return [(round, first, last) for (first, round), last in zip(legs, ends, strict=True)]


def spans_of_round(combat: AnyCombat, round: int) -> list[tuple[int, int]]:
    """The first and last seq of each stretch of the log in this round, voided or not."""
    return [(first, last) for number, first, last in all_spans(combat) if number == round]
