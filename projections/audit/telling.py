"""Sentences for a chat or a log panel: the audit's, with names and words wherever those have ids."""

from collections import defaultdict
from collections.abc import Mapping

from events.log import campaign
from events.log import play as p
from events.log import table as t
from events.log.base import Event
from events.log.values import GM
from events.names import one_line
from projections.audit import story
from projections.audit.event_index import EventIndex


class TellingIndex(EventIndex):
    """An index that never shows an id. Namesakes are numbered, and a stranger is "someone"."""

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
    actor = "The game master" if event.actor == GM else index.actor(event.actor)
    match event:
        case p.RoundBegan():
            return f"Round {event.round} begins."
        case p.Renamed(lifts=None):
            return f"{index.names_at(event.seq - 1)(event.combatant)} is now called {one_line(event.name)}."
        case t.Undone(dice=dice, reason=reason):
            fresh = ", with fresh dice" if dice == "fresh" else ""
            return story.with_reason(f"{actor} takes play back{fresh}", reason)
        case t.Redone():
            return f"{actor} takes back the undo."
        case t.Disputed(disputed_contest=contest, disputed_round=round, disputed_roll=roll, note=note):
            subject = "a contest" if contest else "a free roll" if roll else f"round {round}"
            return story.with_reason(f"{actor} disputes {subject}", note)
        case t.Ruled(verdict=verdict, note=note):
            return story.with_reason(f"{actor} rules on a dispute that {story.VERDICTS[verdict]}", note)
        case t.Forked():
            return "The fight branches off from another."
        case campaign.FightSettled():
            return "The characters come back from the fight."
    return story.sentence(index, event)
