"""Disputes, each with its ruling and what the game master did about it."""

from collections.abc import Iterator

from msgspec import Struct

from events.log import play as p
from events.log import table as t
from events.log.base import Event
from events.log.commands import Verdict
from events.log.effects import TempHpSet
from projections.audit import story
from projections.audit.event_index import EventIndex


class Ruling(Struct, frozen=True):
    """The game master's verdict on a dispute. `followed` is the correction or undo that carried it out."""

    seq: int
    time: str
    verdict: Verdict
    note: str
    followed: list[story.Line]


class DisputeRecord(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A dispute and its `ruling`, which is null while it is open. `roll` is a free roll's seq."""

    id: str
    seq: int
    time: str
    by: str
    by_name: str
    round: int
    contest: str | None
    note: str
    ruling: Ruling | None
    roll: int | None = None


def disputes(event_index: EventIndex) -> list[DisputeRecord]:
    """Every dispute in the index, oldest first."""
    rulings = {
        it.dispute: Ruling(
            it.seq, it.time, it.verdict, it.note, story.lines(event_index, _followed(event_index, it))
        )
        for it in event_index.events
        if isinstance(it, t.Ruled)
    }
    return [
        DisputeRecord(
            id=event.dispute,
            seq=event.seq,
            time=event.time,
            by=event.actor,
            by_name=event_index.actor(event.actor),
            round=event.disputed_round,
            contest=event.disputed_contest,
            note=event.note,
            ruling=rulings.get(event.dispute),
            roll=event.disputed_roll,
        )
        for event in event_index.events
        if isinstance(event, t.Disputed)
    ]


def _followed(event_index: EventIndex, ruled: t.Ruled) -> Iterator[Event]:
    """The events that name the dispute, and the wounds and conditions that such a correction set."""
    corrected = None
    for event in event_index.events:
        if isinstance(event, p.Corrected | t.Undone) and event.dispute == ruled.dispute:
            corrected = event.combatant if isinstance(event, p.Corrected) else None
            yield event
        elif isinstance(event, t.Commanded | p.Corrected | p.Locked) or event.time != ruled.time:
            corrected = None
        elif (
            isinstance(event, p.HealthSet | TempHpSet | p.ConditionsChanged) and event.combatant == corrected
        ):
            yield event
