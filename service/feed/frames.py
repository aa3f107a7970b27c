"""The feed's messages, encoded as server-sent events.

In a combat's feed only an event advances the `id`. In a campaign's, the `id` is a cursor.
"""

from collections.abc import Iterable

import msgspec

from events.log.base import Event
from events.log.values import Json
from events.refusal import Refusal
from projections.state.combat import Seat
from projections.views.campaign import campaign_view
from projections.views.visibility import viewer_at
from service.combat.queries.view import state_for
from service.combat.repository import LoadedCombat
from service.feed.cursor import Cursor

_encode = msgspec.json.Encoder().encode


def _named(name: str, **data: object) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (name.encode(), _encode(data))


STARTS_AGAIN = "The log is not the one that you followed, or this seat has changed. It starts again."
OPENING = b"retry: 1000\n\n"
RESET = b"id: 0\n" + _named("reset", detail="The log is not the one that you followed. It starts again.")
RECAST = b"id: 0\n" + _named("reset", detail="This seat's combatants have changed. The log starts again.")


def events(loaded: LoadedCombat, seat: Seat | None, run: Iterable[Event]) -> bytes:
    """One message for each of the events that a seat may see."""
    seen = viewer_at(loaded.combat, seat).among(run)
    return b"".join([b"id: %d\ndata: %b\n\n" % (event.seq, _encode(event)) for event in seen])


def told(run: Iterable[Json]) -> bytes:
    """One message for each of the events that a `Teller` gave."""
    return b"".join([b"id: %d\ndata: %b\n\n" % (event["seq"], _encode(event)) for event in run])


def state(loaded: LoadedCombat, seat: Seat | None) -> bytes:
    """The `state` message, as a seat may see it."""
    shown = state_for(loaded, seat)
    return _named("state", seq=loaded.combat.seq, receipt=loaded.head, state=shown)


def heartbeat(loaded: LoadedCombat) -> bytes:
    return _named("heartbeat", seq=loaded.combat.seq)


def end(refusal: Refusal) -> bytes:
    """The `end` message, which says why the feed is being closed."""
    return _named("end", code=refusal.code, detail=refusal.detail)


def at(cursor: Cursor, name: str, **data: object) -> bytes:
    """A named message of a campaign's feed, which brings its reader to `cursor`."""
    return f"id: {cursor}\n".encode() + _named(name, **data)


def event_at(cursor: Cursor, event: Event | Json) -> bytes:
    """An event of the campaign's own log."""
    return b"id: %b\ndata: %b\n\n" % (str(cursor).encode(), _encode(event))


def state_at(cursor: Cursor, loaded: LoadedCombat, seat: Seat | None) -> bytes:
    """A campaign's `state`, or the `combat_state` of one of its fights, as a seat may see it."""
    combat, point = loaded.combat, {"seq": loaded.combat.seq, "receipt": loaded.head}
    if combat.table.is_campaign:
        return at(cursor, "state", **point, state=campaign_view(combat, viewer_at(combat, seat)))
    return at(cursor, "combat_state", combat=loaded.id, **point, state=state_for(loaded, seat))
