"""The table's indexes of undos and epochs, against their plain definitions."""

import random

import pytest

from events.log.table import Redone, Undone
from projections.audit.event_index import EventIndex
from projections.state.chunked_list import CHUNK, ChunkedList
from projections.state.epochs import epoch_for
from projections.state.timeline import redoable, skip_redone_eras, voided_by
from tests.support.combat import DUEL
from tests.support.fight import Fight


def test_a_trail_is_like_a_list_and_never_changes():
    rng = random.Random(0)
    versions = [(ChunkedList(), [])]
    for number in range(8 * CHUNK):
        chunked_list, items = versions[-1]
        if number % 300 == 299:
            count = rng.choice([CHUNK, rng.randrange(len(items))])
            chunked_list, items = chunked_list.first(count), items[:count]
        versions.append((chunked_list.appended(number), [*items, number]))
    for chunked_list, items in versions[1:]:
        index, value = rng.randrange(-len(items), len(items)), rng.randrange(8 * CHUNK)
        assert (list(chunked_list), len(chunked_list), chunked_list[index]) == (
            items,
            len(items),
            items[index],
        )
        assert chunked_list.count_to(value, int) == sum(item <= value for item in items)
        assert chunked_list.first(len(items)) == chunked_list
    assert len(chunked_list.chunks) > 1
    assert chunked_list.appended(0).chunks is chunked_list.chunks


def undos_and_detours(events):
    """The undos that stand, and (first, last, to) for each that was redone."""
    undos, detours = [], []
    for event in events:
        if isinstance(event, Undone):
            undos.append(event)
        while isinstance(event, Redone) and undos and undos[-1].seq >= event.undo:
            undo = undos.pop()
            detours.append((undo.seq, event.seq - 2, undo.to))
    return undos, detours


@pytest.mark.parametrize("seed", range(12))
def test_voided_spans_and_detours_are_those_that_a_scan_of_the_log_finds(seed):
    rng = random.Random(seed)
    fight = Fight("malleus", DUEL, dice="server")
    ends = [fight.combat.seq]
    for _ in range(60):
        chance, table = rng.random(), fight.combat.table
        if chance < 0.3 and redoable(table):
            fight.send("redo", undo=rng.choice(redoable(table)).seq)
        elif chance < 0.6 and len(ends) > 1:
            fight.send("undo", to=rng.choice([seq for seq in ends[:-1] if not voided_by(table, seq)][-4:]))
        else:
            fight.send("advance")
        ends.append(fight.combat.seq)

    table, (undos, detours) = fight.combat.table, undos_and_detours(fight.events)
    whole, part = EventIndex(fight.events), EventIndex(fight.events[::3], table)
    for seq in range(1, fight.combat.seq + 1):
        voiding = [undo.seq for undo in undos if undo.to < seq < undo.seq]
        assert getattr(voided_by(table, seq), "seq", None) == max(voiding, default=None)
        assert getattr(whole.voiding(seq), "seq", None) == min(voiding, default=None)
        assert seq not in part.by_seq or part.voiding(seq) == whole.voiding(seq)
        off_detours = seq
        while around := [detour for detour in detours if detour[0] <= off_detours <= detour[1]]:
            off_detours = max(around)[2]
        assert skip_redone_eras(table, seq) == off_detours


def test_a_redo_brings_back_the_epochs_of_its_phases_unless_the_seed_has_changed():
    fight = Fight("malleus", DUEL, dice="server")
    start, first = fight.combat.seq, fight.combat.table.epoch
    fight.send("advance")
    fight.send("undo", to=start, dice="fresh")
    assert epoch_for(fight.combat.table, 1, 1) != first
    fight.send("redo")
    assert epoch_for(fight.combat.table, 1, 1) == first
    fight.send("undo", to=start)
    fight.send("reveal_seed", seed=fight.seed, commitment="ab" * 32)
    fight.send("redo")
    assert epoch_for(fight.combat.table, 1, 1).commitment == "ab" * 32
