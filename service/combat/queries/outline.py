"""What can be read of a fight whose game is not installed: enough to list it."""

import msgspec
from msgspec import Struct, structs

from events.log import play, table
from events.log.values import tag_of
from events.store import Store
from projections.state.combat import Status


class Outline(Struct, kw_only=True):
    """A combat as it is listed, at `seq`. `receipt` is that event's hash."""

    ruleset: str = ""
    name: str = ""
    tags: tuple[str, ...] = ()
    opened_at: str = ""
    status: Status = "setup"
    round: int = 0
    combatants: int = 0
    seq: int = 0
    receipt: str = ""


class _Progress(Struct, frozen=True, gc=False):
    """The part of an outline that an undo takes back."""

    status: Status = "setup"
    round: int = 0
    combatants: int = 0


class _Envelope(Struct):
    type: str
    time: str = ""


class _Fields(Struct):
    """The fields that matter here, of the shared events that have them."""

    ruleset: str = ""
    name: str = ""
    tags: tuple[str, ...] = ()
    number: int = 0
    to: int = 0
    undo: int = 0


_MATTERING = (table.Opened, table.Forked, table.Retitled, table.Closed, table.Undone, table.Redone)
_KINDS = {tag_of(it): it for it in (*_MATTERING, play.RoundBegan, play.Decided, play.Enrolled, play.Left)}


async def read_outline(store: Store, id: str) -> Outline:
    """A combat's outline, from one pass over its log that decodes nothing of its game."""
    outline, closed, progress = Outline(), False, [_Progress()]  # by seq
    async for page in store.raw_pages(id, 1, None):
        outline.receipt = page.head
        for data in page.events:
            envelope, now = msgspec.json.decode(data, type=_Envelope), progress[-1]
            if kind := _KINDS.get(envelope.type):
                event = msgspec.json.decode(data, type=_Fields)
                if kind is table.Opened:
                    outline.ruleset, outline.tags = event.ruleset, event.tags
                if kind in (table.Opened, table.Forked):
                    outline.name, outline.opened_at, closed = event.name, envelope.time, False
                if kind is table.Retitled:
                    outline.name = event.name
                closed |= kind is table.Closed
                now = _progress_after(kind, event, progress)
            progress.append(now)
    now = progress[-1]
    outline.seq, outline.round, outline.combatants = len(progress) - 1, now.round, now.combatants
    outline.status = "closed" if closed else now.status
    return outline


def _progress_after(kind: type, event: _Fields, earlier: list[_Progress]) -> _Progress:
    now = earlier[-1]
    match kind:
        case table.Undone:
            return earlier[event.to]
        case table.Redone:
            return earlier[event.undo - 1]
        case play.RoundBegan:
            return structs.replace(now, status="running", round=event.number)
        case play.Decided:
            return structs.replace(now, status="decided")
        case play.Enrolled | play.Left:
            return structs.replace(now, combatants=now.combatants + (1 if kind is play.Enrolled else -1))
    return now
