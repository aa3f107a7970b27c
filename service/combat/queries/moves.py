"""Finding the move that an undo would take back, or a redo bring back."""

from events.log.commands import Leave
from events.log.table import Commanded
from projections.audit.moves import name_of_move
from projections.audit.telling import TellingIndex
from service.combat.queries.log_reader import LogReader


async def last_move_at(reader: LogReader, seq: int) -> str | None:
    """The name of the last move that a person had made at `seq`, if any."""
    combat = await reader.history.at(seq)
    first = combat.play.last_move
    if first <= 1:
        return None
    (commanded,) = await reader.at([first])
    assert isinstance(commanded, Commanded)
    if isinstance(commanded.input, Leave):
        combat = await reader.history.at(first - 1)
    names = TellingIndex.labelled({id: it.own_name for id, it in combat.play.fighters.items()})
    return name_of_move(commanded.input, lambda id: names.get(id) or TellingIndex.unknown_fighter(id))
