"""Sentences for a chat or a log panel: the audit's, with names and words wherever those have ids."""

from collections import defaultdict
from collections.abc import Mapping

from events.log import play as p
from events.log.base import Event
from events.names import one_line
from projections.audit import story
from projections.audit.event_index import EventIndex


class TellingIndex(EventIndex):
    """An index that never shows an id. Namesakes are numbered, and a stranger is "someone"."""

    shows_ids = False

    @staticmethod
    def labelled(names: Mapping[str, str]) -> dict[str, str]:
        namesakes = defaultdict(list)
        for id in sorted(names, key=lambda id: (len(id), id)):
            namesakes[one_line(names[id]) or "someone"].append(id)
        return {
            id: f"{name} ({number})" if len(ids) > 1 else name
            for name, ids in namesakes.items()
            for number, id in enumerate(ids, 1)
        }

    @staticmethod
    def unknown_fighter(id: str) -> str:
        return "someone"

    @staticmethod
    def unknown_seat(id: str) -> str:
        return "A player"


def sentence(index: TellingIndex, event: Event) -> str | None:
    """The sentence to show for an event, or None if it is not worth telling."""
    return f"Round {event.round} begins." if isinstance(event, p.RoundBegan) else story.sentence(index, event)
