"""Finding where a fork can begin without going past a chosen moment."""

from projections.audit import story
from projections.state.combat import AnyCombat
from service.combat.queries.log_reader import LogReader


async def between_commands(reader: LogReader, seq: int) -> AnyCombat:
    """The state before the command that holds `seq`, or after it if the rest of it has nothing to tell."""
    inside = await reader.history.at(seq)
    rest = reader.viewer.among(await reader.between(inside.seq + 1, inside.command_last))
    more_happens = bool(rest and story.lines(await reader.event_index(rest, [inside.seq]), rest))
    opens_the_log = inside.command_first == 1
    return await reader.history.at(
        inside.command_first - 1 if more_happens and not opens_the_log else inside.command_last
    )
