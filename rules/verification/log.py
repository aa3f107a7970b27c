"""The log as the checks see it. Events are decoded when they are asked for, and few are kept."""

from collections.abc import Callable, Iterator
from itertools import islice

from events.log import table as t
from events.log.base import Event
from events.log.files.export import BrokenChain, Entry, Header, linked_events
from events.log.files.spool import Spool
from events.log.free_rolls import AnyRoll, FreeRolled
from events.log.games import codec_of
from events.log.play import Corrected

Entries = list[Entry] | Spool
OnEvent = Callable[[int], None]  # is told the seq that a check has come to

_KEY_EVENTS = (t.Opened, t.Forked, t.Undone, t.Redone, t.SeedRevealed, Corrected)


class LogUnderCheck:
    """An exported log, up to the first break in its chain.

    It has `length` events, of which `withheld` are only digests. `broken` is the break, if there is one.
    `key_events` are the few that a check must know in advance, or that the report lists.
    """

    def __init__(self, header: Header, entries: Entries, on_event: OnEvent) -> None:
        self.header, self._entries, self.on_event = header, entries, on_event
        self._decode = codec_of(header.ruleset).decode
        self.length = self.withheld = 0
        self.key_events: list[Event] = []
        self.has_free_rolls = False
        self.broken: BrokenChain | None = None
        try:
            for event in linked_events(header, entries):
                self.length += 1
                on_event(self.length)
                self.withheld += event is None
                self.has_free_rolls |= isinstance(event, FreeRolled)
                if isinstance(event, _KEY_EVENTS) or (isinstance(event, AnyRoll) and event.source == "table"):
                    self.key_events.append(event)
        except BrokenChain as broken:
            self.broken = broken

    @property
    def full(self) -> bool:
        return not self.withheld

    def entry(self, seq: int) -> Entry:
        return self._entries[seq - 1]

    def entries(self) -> Iterator[Entry]:
        return islice(self._entries, self.length)

    def event(self, seq: int) -> Event | None:
        """The event at `seq`, unless it is withheld or the log has none."""
        data = self.entry(seq).data if 1 <= seq <= self.length else None
        return self._decode(data) if data else None

    def events(self) -> Iterator[Event]:
        """All the events that are not withheld."""
        return (self._decode(entry.data) for entry in self.entries() if entry.data)
