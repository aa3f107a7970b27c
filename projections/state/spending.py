"""How many events each seat's requests have added to the log."""

import msgspec

from events.log.commands import CarryFaces
from events.log.table import Commanded
from events.log.values import GM
from projections.state.combat import Table

BYTES_PER_EVENT = 256  # each this many of a command count as an event, or long notes would outgrow an import


def count_against_seat(table: Table, commanded: Commanded) -> None:
    """Count a command's events against the seat whose request it belongs to.

    Bots, standing orders and play that is repeated belong to the request that set them off.
    """
    by_a_person = commanded.actor == GM or commanded.actor in table.seats
    if by_a_person and commanded.repeats is None and not isinstance(commanded.input, CarryFaces):
        table.requester = commanded.actor
    if table.requester in table.seats:
        cost = commanded.size + len(msgspec.json.encode(commanded.input)) // BYTES_PER_EVENT
        table.spent = {**table.spent, table.requester: table.spent.get(table.requester, 0) + cost}
