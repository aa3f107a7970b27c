"""What-ifs and amendments on a stored combat: finding what to play again, and appending the result."""

import asyncio

from events.log.free_rolls import AnyRoll
from events.log.play import Locked
from events.log.table import Commanded
from events.log.values import GM
from events.refusal import Illegal, Malformed, Refusal, WrongMoment, within
from projections.state.combat import AnyCombat
from projections.state.timeline import skip_redone_eras, spans_of_round, voided_by
from rules.engine.context import require_open
from rules.engine.emitter import CommandMetadata
from rules.whatif.amendments import Amendment, amend, check_amendment, require_table_faces
from rules.whatif.changes import WhatIf, preview_what_if, reason_for, rehearse_replay, replay_what_if
from rules.whatif.comparison import Comparison, compare
from rules.whatif.faces import read_other_faces
from rules.whatif.outlook import (
    DifferenceOutlook,
    Obstacle,
    ReplayOutlook,
    difference_outlook,
    replay_outlook,
)
from rules.whatif.recording import MAX_REPLAYED_EVENTS, Recording
from rules.whatif.reexecution import Reexecution, Stop
from rules.whatif.shifts import as_commands
from service.combat.limits import require_room
from service.combat.queries.log_reader import LogReader
from service.combat.unit_of_work import UnitOfWork, now


def reader_of(work: UnitOfWork) -> LogReader:
    """A reader of the stored log that `work` builds on."""
    assert work.loaded
    return LogReader(work.combats, work.loaded, work.seat)


async def preview(reader: LogReader, what_if: WhatIf) -> Comparison:
    """Compare a what-if with the recorded play, and say what applying it would do. Nothing is written."""
    recording = await _recording_for(reader, reader.loaded.combat, what_if)
    earlier = await reader.cited_by(recording.events)
    supposed = await asyncio.to_thread(preview_what_if, recording, what_if, CommandMetadata(GM, now()))
    replay = await _replay_outlook(reader, supposed, what_if)
    difference = await _difference_outlook(reader, supposed, what_if)
    return await asyncio.to_thread(compare, supposed, earlier, replay, difference, reader.index_type)


async def _replay_outlook(reader: LogReader, supposed: Reexecution, what_if: WhatIf) -> ReplayOutlook:
    try:
        require_open(reader.loaded.combat)
        await _require_replayable(reader, supposed.recording, what_if)
        rehearsal = await asyncio.to_thread(rehearse_replay, supposed, what_if, CommandMetadata(GM, now()))
    except Refusal as refusal:
        return ReplayOutlook(refused=Obstacle.of(refusal))
    return await asyncio.to_thread(replay_outlook, rehearsal)


async def _difference_outlook(reader: LogReader, supposed: Reexecution, what_if: WhatIf) -> DifferenceOutlook:
    try:
        require_open(reader.loaded.combat)
        return await asyncio.to_thread(difference_outlook, supposed, reason_for(what_if))
    except Refusal as refusal:
        return DifferenceOutlook(refused=Obstacle.of(refusal))


async def apply(work: UnitOfWork, what_if: WhatIf, dispute: str | None = None) -> Stop | None:
    """Add a previewed what-if to `work`. Returns where its re-execution stopped short, if it did."""
    reader = reader_of(work)
    present = reader.loaded.combat
    if what_if.seq is None:
        raise Malformed("malformed", "Preview the what-if first, and give that answer's `seq`.", field="seq")
    if what_if.seq != present.seq:
        detail = f"The log now ends at {present.seq}, not {what_if.seq}. Preview the what-if again."
        raise WrongMoment("stale_preview", detail, field="seq")
    metadata = CommandMetadata(GM, work.time, dispute=dispute)
    if what_if.apply == "difference":
        recording = await _recording_for(reader, present, what_if)
        reexecution = await asyncio.to_thread(preview_what_if, recording, what_if, metadata)
        for command in as_commands(reexecution, reason_for(what_if)):
            await work.run(command, dispute=dispute)
    else:
        recording = await _recording_for(reader, work.combat, what_if)
        await _require_replayable(reader, recording, what_if)
        _require_room(work, recording, ruling=dispute is not None)
        reexecution = await asyncio.to_thread(replay_what_if, recording, what_if, work.dice, metadata)
        if not reexecution.decisions:
            raise Illegal("nothing_to_change", "Nothing is changed, and nothing has been played since.")
        work.adopt(reexecution.decisions)
    return reexecution.stop


async def amend_roll(work: UnitOfWork, amendment: Amendment) -> Stop | None:
    """Add a table roll's amendment to `work`. Returns where its re-execution stopped short, if it did."""
    reader = reader_of(work)
    event_index = await reader.event_index(await reader.at([amendment.roll]), [])
    roll = check_amendment(work.combat, work.seat, event_index, amendment)
    recording = await _recording(reader, work.combat, await _seq_before_roll(reader, roll), None)
    _require_room(work, recording, ruling=False)
    metadata = CommandMetadata(reader.viewer.id, work.time)
    reexecution = await asyncio.to_thread(amend, recording, amendment, work.dice, metadata)
    work.adopt(reexecution.decisions)
    return reexecution.stop


def _require_room(work: UnitOfWork, recording: Recording, *, ruling: bool) -> None:
    """Refuse unless the log has room for the recorded play. Its new length would depend on the dice."""
    require_room(
        work.combat, work.seat, None, ruling=ruling, events=len(recording.events) + 1, quota=work.quota
    )


async def start_of_round(reader: LogReader, round: int) -> int | None:
    """The last seq of the command that began a round, or None. Voided play is skipped."""
    combat = reader.loaded.combat
    for first, _ in spans_of_round(combat, round):
        if not voided_by(combat.table, first):
            return (await reader.history.at(first)).command_last
    return None


async def _recording_for(reader: LogReader, combat: AnyCombat, what_if: WhatIf) -> Recording:
    start = await start_of_round(reader, what_if.round)
    if start is None:
        detail = f"There is no round {what_if.round} in the play that stands."
        raise Illegal("unknown_round", detail, field="round")
    end = await start_of_round(reader, what_if.round + 1) if what_if.through == "round" else None
    return await _recording(reader, combat, start, end)


async def _recording(reader: LogReader, combat: AnyCombat, start: int, end: int | None) -> Recording:
    if (end or combat.seq) - start > MAX_REPLAYED_EVENTS:
        detail = (
            f"At most {MAX_REPLAYED_EVENTS:,} events are played again. Try a what-if `through` one round."
        )
        raise Illegal("too_far_back", detail)
    past = await reader.history.at(start)
    return Recording(past, combat, await reader.between(start + 1, end))


async def _seq_before_roll(reader: LogReader, roll: AnyRoll) -> int:
    """The seq from which to play again to amend a roll: before its command, or before its phase locked."""
    then = await reader.history.at(roll.seq)
    if then.play.locked:
        return await _seq_before_lock(reader, roll)
    return skip_redone_eras(reader.loaded.combat.table, then.command_first - 1)


async def _seq_before_lock(reader: LogReader, roll: AnyRoll) -> int:
    """The last seq of the command before the one that locked this roll's phase."""
    combat = reader.loaded.combat
    command = 0
    for span in spans_of_round(combat, roll.round):
        for event in await reader.between(*span):
            if isinstance(event, Commanded):
                command = event.seq
            elif (
                isinstance(event, Locked)
                and event.phase == roll.phase
                and not voided_by(combat.table, event.seq)
            ):
                return command - 1
    raise AssertionError("a roll that stands follows a lock that stands")


async def _require_replayable(reader: LogReader, recording: Recording, what_if: WhatIf) -> None:
    """Refuse a replay that leaves later rounds out, or passes other faces off as the server's roll."""
    if what_if.through == "round" and reader.loaded.combat.play.round > what_if.round:
        detail = "That would void the later rounds. Go `through` the present, or apply the `difference`."
        raise Illegal("later_rounds", detail, field="through")
    event_index = await reader.event_index(await reader.at(other.roll for other in what_if.faces), [])
    for index, other in enumerate(what_if.faces):
        with within(f"faces[{index}]"):
            roll = recording.rolls.get(other.roll)
            if roll and read_other_faces(other.faces, roll).faces != roll.faces:
                require_table_faces(event_index, roll, "roll")
