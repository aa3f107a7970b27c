"""The last records of a log, kept with its cached state so that feeds need not read them again."""

from collections.abc import Sequence

from msgspec import Struct

from events.log.chain import Record

MAX_BYTES = 16 * 1024  # of older records; those that were added last are kept up to `MAX_NEW_BYTES`
MAX_NEW_BYTES = 64 * 1024


class Tail(Struct, frozen=True, gc=False):
    """Consecutive records that end at a state's head. It may be empty."""

    records: tuple[Record, ...] = ()
    size: int = 0  # the bytes of their events

    def followed_by(self, new: Sequence[Record]) -> "Tail":
        added = sum([len(record.data) for record in new])
        if added > MAX_NEW_BYTES:
            return NO_TAIL
        size, dropped = self.size, 0
        while size > MAX_BYTES:
            size -= len(self.records[dropped].data)
            dropped += 1
        return Tail((*self.records[dropped:], *new), size + added)

    def between(self, first: int, last: int | None) -> Sequence[Record]:
        """The records from seq `first` to `last`, or none unless it has them all."""
        if (
            not self.records
            or last is None
            or not self.records[0].seq <= first <= last <= self.records[-1].seq
        ):
            return ()
        offset = self.records[0].seq
        return self.records[first - offset : last - offset + 1]


NO_TAIL = Tail()
