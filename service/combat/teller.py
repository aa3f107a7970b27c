"""Events as a front end shows them: each with its sentence, and with whether it is voided."""

from collections.abc import Iterator, Sequence

import msgspec

from events.log.base import Event, PlayEvent
from events.log.free_rolls import BlindRollRequested, RollRevealed
from events.log.values import Json, Sheet
from projections.audit.telling import TellingIndex, sentence
from projections.state.combat import AnyCombat, Seat
from projections.state.fold import restored_seq
from projections.state.timeline import voided_by
from projections.views.campaign import known_to
from service.combat.history import StateHistory
from service.combat.queries.log_reader import LogReader
from service.combat.repository import CombatRepository, LoadedCombat


class Teller:
    """Tells runs of a log's events to one seat, from nothing but what that seat may see.

    `earlier` is a state of the same log just before the first run. It spares rebuilding that state.
    """

    def __init__(
        self,
        combats: CombatRepository,
        loaded: LoadedCombat,
        seat: Seat | None,
        earlier: AnyCombat | None = None,
    ) -> None:
        self._reader = LogReader(combats, loaded, seat)
        self._viewer, self._table = self._reader.viewer, loaded.combat.table
        self._history = StateHistory(combats.store, loaded.id, filter(None, (earlier, loaded.combat)))

    async def tell(self, run: Sequence[Event], *, mark_voided: bool = False) -> list[Json]:
        """Those of these consecutive events that the seat may see, with `sentence` and perhaps `voided`."""
        told = []
        for stretch in _stretches(self._viewer.among(run)):
            index = await self._index(stretch)
            for event in stretch:
                fields = msgspec.to_builtins(event)
                if text := sentence(index, event):
                    fields["sentence"] = text
                if mark_voided and isinstance(event, PlayEvent) and voided_by(self._table, event.seq):
                    fields["voided"] = True
                told.append(fields)
        return told

    async def _index(self, events: list[Event]) -> TellingIndex:
        """An index of these events and the visible ones that they rest on, with the names before them."""
        names: dict[str, str] = {}
        sheets: dict[str, Sheet] = {}
        revealed = [event for event in events if isinstance(event, RollRevealed)]
        # Whoever made a roll that is revealed may have left since.
        for seq in (*(event.roll for event in revealed), events[0].seq - 1):
            combat = await self._history.at(seq)
            fighters, viewer = combat.play.fighters.values(), self._viewer
            for it in known_to(combat, viewer) if self._table.is_campaign else fighters:
                if viewer.knows_of(it):
                    names[it.id] = viewer.name_of(it)
                    if viewer.sees_sheet(it, combat.play.options):
                        sheets[it.id] = it.sheet
        earlier = await self._reader.cited_by([*events, *(event.event for event in revealed)])
        if isinstance(events[0], BlindRollRequested):  # it is told only to those who miss the event before
            earlier += await self._reader.at([events[0].seq - 1])
        whole = sorted([*self._viewer.among(earlier), *events], key=lambda event: event.seq)
        return TellingIndex(whole, self._table, names, sheets)


def _stretches(events: list[Event]) -> Iterator[list[Event]]:
    """The events, cut after each undo and redo, since those bring back other fighters and names."""
    stretch = []
    for event in events:
        stretch.append(event)
        if restored_seq(event) or event is events[-1]:
            yield stretch
            stretch = []
