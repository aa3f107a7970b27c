"""The rows of seats, which say who played whom, and when."""

from events.log.campaign import SeatShared
from events.log.table import SeatAdded, SeatChanged, SeatRevoked
from projections.analytics.row_context import RowContext
from projections.analytics.rows import SeatRow

SeatEvent = SeatAdded | SeatChanged | SeatShared | SeatRevoked


class SeatRows:
    """Ends a seat's rows whenever it changes, and begins new ones."""

    def __init__(self, log: RowContext) -> None:
        self._log = log
        self._current: dict[str, list[SeatRow]] = {}

    def follow(self, event: SeatEvent) -> None:
        for row in self._current.pop(event.seat, ()):
            row.until = event.seq
        if isinstance(event, SeatRevoked):
            return
        shared = self._log.of_event(event)
        key = shared.pop("key")
        self._current[event.seat] = [
            SeatRow(**shared, key=f"{key}:{index}", seat=event.seat, player=event.name, id=id)
            for index, id in enumerate(event.combatants or (None,))
        ]
        self._log.rows += self._current[event.seat]
