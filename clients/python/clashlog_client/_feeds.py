"""A live feed's messages, gathered into updates.

The cursor moves only with an update. So what a broken connection had half sent is dropped, and comes again.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from httpx_sse import ServerSentEvent

from clashlog_client._calls import Call
from clashlog_client._retries import Retries
from clashlog_client.types import CampaignState, Event, Json, State

U = TypeVar("U")


@dataclass(frozen=True, kw_only=True)
class Update:
    """News of a combat: the events of whole commands, and the state after them."""

    events: list[Event]
    state: State
    reset: bool
    """Forget this combat's earlier events: `events` starts again from the first."""
    cursor: str
    """Pass it to `follow` as `after`, to go on from here."""


@dataclass(frozen=True, kw_only=True)
class CampaignUpdate:
    """News of a campaign's own log."""

    events: list[Event]
    state: CampaignState | None = None
    """None while the feed has more to catch up with."""
    reset: bool = False
    """Forget the campaign's earlier events, and its fights: they come again."""
    gone: str | None = None
    """The id of a fight of which no more will come."""
    cursor: str
    """Pass it to `follow` as `after`, to go on from here."""


class Feed(ABC, Generic[U]):
    """A reader's place in a feed, which lasts from one connection to the next."""

    def __init__(self, path: str, cursor: str, query: Json) -> None:
        self.retries = Retries()
        self._path, self._cursor, self._query = path, cursor, query
        self._heads: dict[str, object] = {}  # by log: what tells its last state from another
        self._events: list[Event] = []  # of a combat, waiting for their state
        self._reset = False

    def connect(self) -> Call[bytes]:
        """The request that goes on from the last update."""
        self._events, self._reset = [], False
        return Call("GET", self._path, query=self._query | self._position())

    def hear(self, message: ServerSentEvent) -> Iterator[U]:
        """The updates that a message completes."""
        if message.event == "state":
            self.retries.start_over()
        # After `end` the service hangs up, and refuses the next connection with the right error.
        if message.data and message.event not in ("heartbeat", "end"):
            yield from self._hear(message.event, message.json(), message.id)

    @abstractmethod
    def _position(self) -> Json: ...

    @abstractmethod
    def _hear(self, kind: str, data: Any, id: str) -> Iterator[U]: ...

    def _combat_update(self, data: Json, cursor: str) -> Iterator[Update]:
        events, reset = self._events, self._reset
        self._events, self._reset, self._cursor = [], False, cursor
        if self._is_news(data) or events or reset:
            yield Update(events=events, state=data["state"], reset=reset, cursor=cursor)

    def _is_news(self, data: Json) -> bool:
        """Take note of a state, and say whether it is new. Each connection repeats the latest."""
        state = data["state"]
        head = data["receipt"], state.get("next")  # the link to the next fight comes without an event
        known, self._heads[state["id"]] = self._heads.get(state["id"]), head
        return head != known


class CombatFeed(Feed[Update]):
    """A combat's feed. Its cursor is a seq, with its receipt once that is known."""

    def _position(self) -> Json:
        seq, _, receipt = self._cursor.partition(":")
        return {"after": seq, "receipt": receipt or None}

    def _hear(self, kind: str, data: Any, id: str) -> Iterator[Update]:
        match kind:
            case "message":
                self._events.append(data)
            case "reset":
                self._events, self._reset = [], True
            case "state":
                yield from self._combat_update(data, f"{data['seq']}:{data['receipt']}")


class CampaignFeed(Feed[Update | CampaignUpdate]):
    """The feed of a campaign and its fights. Its cursor is a message's id."""

    def connect(self) -> Call[bytes]:
        self._own: list[Event] = []  # the campaign's events, waiting for a message of another kind
        self._after_own = ""
        return super().connect()

    def _position(self) -> Json:
        return {"after": self._cursor or None}

    def _hear(self, kind: str, data: Any, id: str) -> Iterator[Update | CampaignUpdate]:
        if self._own and kind not in ("message", "state"):
            yield self._own_update(self._after_own)
        match kind:
            case "message":
                self._own.append(data)
                self._after_own = id
            case "state" if self._is_news(data) or self._own:
                yield self._own_update(id, state=data["state"])
            case "reset":
                self._heads.clear()
                yield self._own_update(id, reset=True)
            case "combat_event":
                self._events.append(data["event"])
            case "combat_state":
                yield from self._combat_update(data, id)
            case "combat_reset":
                self._events, self._reset = [], True
            case "combat_gone":
                yield self._own_update(id, gone=data["combat"])

    def _own_update(self, cursor: str, **news: Any) -> CampaignUpdate:
        events, self._own, self._cursor = self._own, [], cursor
        return CampaignUpdate(events=events, cursor=cursor, **news)
