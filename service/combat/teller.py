"""Events as a front end shows them: each with its sentence, and with whether it is voided."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from events.log.base import Event, PlayEvent
from events.log.free_rolls import BlindRollRequested, RollRevealed
from events.log.values import Json, Sheet
from projections.audit.telling import TellingIndex, sentence
from projections.state.combat import AnyCombat, Seat
from projections.state.fold import restored_seq
from projections.state.timeline import voided_by
from projections.views.campaign import known_to
from projections.views.visibility import Viewer, viewer_at
from service.combat.queries.log_reader import LogReader
from service.combat.repository import CombatRepository, LoadedCombat

_REMEMBERED_TELLINGS = 4


class _Knowledge(NamedTuple):
    """All that `events` are told from: the visible ones that they cite, and the fighters before them."""

    events: list[Event]
    earlier: list[Event]
    names: dict[str, str]
    sheets: dict[str, Sheet]


class Teller:
    """Tells runs of a log's events to seats, each from nothing but what it may see.

    `known` are other states of the same log, which need not be rebuilt.
    """

    def __init__(self, combats: CombatRepository, loaded: LoadedCombat, *known: AnyCombat) -> None:
        self._reader = LogReader(combats, loaded, None)
        self._combat, self._table = loaded.combat, loaded.combat.table
        self._history = combats.history(loaded, *known)
        # Seats that know the same are told the same.
        self._lately_told: deque[tuple[_Knowledge, list[Json]]] = deque(maxlen=_REMEMBERED_TELLINGS)

    async def tell(self, seat: Seat | None, run: Sequence[Event], *, mark_voided: bool = False) -> list[Json]:
        """Those of these consecutive events that the seat may see, with `sentence` and perhaps `voided`."""
        told, viewer = [], viewer_at(self._combat, seat)
        for stretch in _stretches(viewer.among(run)):
            knowledge = await self._knowledge(viewer, stretch)
            for event, fields in zip(stretch, self._told(knowledge), strict=True):
                is_voided = mark_voided and isinstance(event, PlayEvent) and voided_by(self._table, event.seq)
                told.append(fields | {"voided": True} if is_voided else fields)
        return told

    def _told(self, knowledge: _Knowledge) -> list[Json]:
        for other, told in self._lately_told:
            if other == knowledge:
                return told
        whole = sorted([*knowledge.earlier, *knowledge.events], key=lambda event: event.seq)
        index = TellingIndex(whole, self._table, knowledge.names, knowledge.sheets)
        told = [_with_sentence(index, event) for event in knowledge.events]
        self._lately_told.append((knowledge, told))
        return told

    async def _knowledge(self, viewer: Viewer, events: list[Event]) -> _Knowledge:
        names: dict[str, str] = {}
        sheets: dict[str, Sheet] = {}
        revealed = [event for event in events if isinstance(event, RollRevealed)]
        # Whoever made a roll that is revealed may have left since.
        for seq in (*(event.roll for event in revealed), events[0].seq - 1):
            combat = await self._history.at(seq)
            for it in known_to(combat, viewer) if self._table.is_campaign else combat.play.fighters.values():
                if viewer.knows_of(it):
                    names[it.id] = viewer.name_of(it)
                    if viewer.sees_sheet(it, combat.play.options):
                        sheets[it.id] = it.sheet
        earlier = await self._reader.cited_by([*events, *(event.event for event in revealed)])
        if isinstance(events[0], BlindRollRequested):  # it is told only to those who miss the event before
            earlier += await self._reader.at([events[0].seq - 1])
        return _Knowledge(events, viewer.among(earlier), names, sheets)


def _with_sentence(index: TellingIndex, event: Event) -> Json:
    fields: Json = msgspec.to_builtins(event)
    if text := sentence(index, event):
        fields["sentence"] = text
    return fields


def _stretches(events: list[Event]) -> Iterator[list[Event]]:
    """The events, cut after each undo and redo, since those bring back other fighters and names."""
    stretch = []
    for event in events:
        stretch.append(event)
        if restored_seq(event) or event is events[-1]:
            yield stretch
            stretch = []
