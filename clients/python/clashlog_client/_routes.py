"""The routes that have a method of their own. Each is written once, for both kinds of client."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar
from urllib.parse import quote

from clashlog_client._binding import Resource, Transport, calls, follows, lists
from clashlog_client._calls import Call, Pages
from clashlog_client._feeds import CampaignFeed, CombatFeed
from clashlog_client.types import Added, Answer, CampaignState, Created, Prompt, Rolled, Seated, State

Body = Mapping[str, Any]
S = TypeVar("S")


class Routes(Resource[Transport]):
    """The means to call any route below a path."""

    @calls
    def request(
        self,
        method: str,
        route: str,
        body: Body | bytes | None = None,
        *,
        query: Mapping[str, Any] | None = None,
        idempotency_key: str | None = None,
    ) -> Call[Any]:
        """Call any route. JSON comes back parsed, and anything else as bytes."""
        return Call(method, self._at(route), body, query or {}, idempotency_key)

    @lists
    def items(self, /, route: str, **query: Any) -> Pages:
        """Every item of a paged route. A page is fetched when it is needed."""
        return Pages(self._at(route), query)


class ServiceRoutes(Routes[Transport]):
    """The routes that belong to no combat or campaign."""

    @calls
    def open(self, encounter: Body) -> Call[Created[State]]:
        """Open a combat."""
        return Call("POST", "/v1/combats", encounter)

    @calls
    def create_campaign(self, campaign: Body) -> Call[Created[CampaignState]]:
        """Create a campaign, from its `name` and `ruleset`."""
        return Call("POST", "/v1/campaigns", campaign)

    @calls
    def simulate(self, /, **request: Any) -> Call[Any]:
        """Start to simulate an `encounter` or a `combat`, for a number of `runs` or to a `precision`."""
        return Call("POST", "/v1/simulations", request)

    @calls
    def simulation(self, id: str) -> Call[Any]:
        """A simulation's progress, and at the end its `result`."""
        return Call("GET", f"/v1/simulations/{quote(id, safe='')}")


class LogRoutes(Routes[Transport], Generic[Transport, S]):
    """The routes that a combat and a campaign share. `S` is its state."""

    _collection: str

    def __init__(self, transport: Transport, id: str) -> None:
        super().__init__(transport, f"{self._collection}/{quote(id, safe='')}")
        self.id = id

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"

    @calls
    def read(self, /, **query: Any) -> Call[S]:
        """Fetch the state."""
        return Call("GET", self._path, query=query)

    @calls
    def free_roll(self, /, expression: str, **more: Any) -> Call[Rolled[S]]:
        """Roll any dice, such as `2d6+1`."""
        return self._post("free-rolls", expression=expression, **more)

    @calls
    def note(self, text: str, *, secret: bool = False) -> Call[Answer[S]]:
        """Put narration in the log."""
        return self._post("notes", text=text, secret=secret)

    def _post(self, route: str, /, **body: Any) -> Call[Any]:
        return Call("POST", self._at(route), body)


class CombatRoutes(LogRoutes[Transport, State]):
    """The routes of one combat."""

    _collection = "/v1/combats"

    @calls
    def join(self, combatant: Body) -> Call[Added[State]]:
        """Add a combatant."""
        return self._post("combatants", **combatant)

    @calls
    def add_seat(self, name: str, combatants: Sequence[str] = ()) -> Call[Seated[State]]:
        """Seat a player, or with no combatants a spectator."""
        return self._post("seats", name=name, combatants=combatants)

    @calls
    def start(self) -> Call[Answer[State]]:
        """Start the fight."""
        return self._post("start")

    @calls
    def declare(self, /, prompt: Prompt, maneuvers: Sequence[Body], **more: Any) -> Call[Answer[State]]:
        """Answer a `declare` prompt."""
        asked = {"combatant": prompt["combatant"], "prompt": prompt["id"]}
        return self._post("declarations", **asked, maneuvers=maneuvers, **more)

    @calls
    def roll(self, prompt: Prompt, faces: Sequence[int]) -> Call[Answer[State]]:
        """Answer a `roll` prompt with the faces that were thrown at the table."""
        return self._post("rolls", prompt=prompt["id"], faces=faces)

    @calls
    def undo(self, /, **more: Any) -> Call[Answer[State]]:
        """Take back the latest play."""
        return self._post("undo", **more)

    @calls
    def redo(self, /, **more: Any) -> Call[Answer[State]]:
        """Bring back what was undone."""
        return self._post("redo", **more)

    @calls
    def close(self, /, **more: Any) -> Call[Answer[State]]:
        """End the combat for good, and reveal its seed."""
        return self._post("close", **more)

    @follows
    def follow(self, /, *, after: int | str = 0, **query: Any) -> CombatFeed:
        """Updates with each event after a seq or a cursor, once and in order. Only a refusal ends them."""
        return CombatFeed(self._at("stream"), str(after), query)


class CampaignRoutes(LogRoutes[Transport, CampaignState]):
    """The routes of one campaign."""

    _collection = "/v1/campaigns"

    @calls
    def add_character(self, character: Body) -> Call[Added[CampaignState]]:
        """Add a character or a creature."""
        return self._post("characters", **character)

    @calls
    def add_seat(self, name: str, characters: Sequence[str] = ()) -> Call[Seated[CampaignState]]:
        """Seat a player. The token is good in every fight of the campaign."""
        return self._post("seats", name=name, characters=characters)

    @calls
    def open(self, encounter: Body) -> Call[Created[State]]:
        """Open a fight of this campaign."""
        return self._post("combats", **encounter)

    @follows
    def follow(self, /, *, after: str | None = None, **query: Any) -> CampaignFeed:
        """Updates of the campaign and its fights, from a cursor on. Only a refusal ends them."""
        return CampaignFeed(self._at("stream"), after or "", query)
