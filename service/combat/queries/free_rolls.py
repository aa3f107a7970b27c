"""Finds a log's free rolls, and audits them as one viewer may see them."""

import asyncio
from collections.abc import AsyncIterator, Sequence

from msgspec import structs

from events.log.base import Event
from events.log.free_rolls import FreeRolled, RollRevealed
from events.refusal import Missing
from projections.audit.free_rolls import REPLACEMENT_WINDOW, FreeRoll, Replacements, free_rolls
from projections.state.timeline import spans_of_round
from rules.odds.free_rolls import with_chances
from service.combat.queries.log_reader import LogReader

_EVENTS_AT_A_TIME = 1000  # a campaign's log is one long span
_STEPS_FOR_ONE_ROLL = 300_000


async def find_roll(reader: LogReader, seq: str | int) -> FreeRolled:
    """The free roll at this seq. One that the viewer may not see is refused as if there were none."""
    seen = await _first_seen(reader, str(seq))
    return seen.event if isinstance(seen, RollRevealed) else seen


async def _first_seen(reader: LogReader, text: str) -> FreeRolled | RollRevealed:
    """The event in which the viewer first saw the free roll at this seq: its own, or a reveal."""
    is_seq = text.isascii() and text.isdigit() and len(text) < 16 and not text.startswith("0")
    for roll in await reader.at([int(text)] if is_seq else []):
        if not isinstance(roll, FreeRolled):
            break
        if reader.viewer.sees(roll):
            return roll
        async for page in reader.combats.events(reader.loaded, roll.seq, None):
            for event in page:
                if isinstance(event, RollRevealed) and event.roll == roll.seq:
                    return event
    raise Missing("unknown_roll", f"There is no free roll `{text}`.", field="roll")


async def audited_rolls(reader: LogReader, after: int, round: int | None) -> AsyncIterator[FreeRoll]:
    """The free rolls that the viewer first saw after seq `after`, oldest first, without their odds."""
    combat = reader.loaded.combat
    for first, last in [(1, combat.seq)] if round is None else spans_of_round(combat, round):
        for start in range(max(first, after + 1), last + 1, _EVENTS_AT_A_TIME):
            events = await reader.between(start, min(last, start + _EVENTS_AT_A_TIME - 1))
            for roll in await _audit(reader, reader.viewer.among(events)):
                yield roll


async def audited_roll(reader: LogReader, seq: str) -> FreeRoll:
    """One free roll, with its odds."""
    [roll] = await _audit(reader, [await _first_seen(reader, seq)])
    return await asyncio.to_thread(with_chances, roll, _STEPS_FOR_ONE_ROLL)


async def _audit(reader: LogReader, events: Sequence[Event]) -> list[FreeRoll]:
    shown = [event for event in events if isinstance(event, FreeRolled | RollRevealed)]
    if not shown:
        return []
    combat = reader.loaded.combat
    event_index = await reader.event_index(events, [events[0].seq])
    voidings = (event_index.voiding(it.roll if isinstance(it, RollRevealed) else it.seq) for it in shown)
    undos = {undo.seq for undo in voidings if undo}
    following = await reader.at(
        seq for undo in undos for seq in range(undo, min(undo + REPLACEMENT_WINDOW, combat.seq) + 1)
    )
    rolls = free_rolls(event_index, shown, Replacements(reader.viewer.among(following)))
    return [structs.replace(it, amendable=reader.may_amend(event_index, it.seq)) for it in rolls]
