"""One request, as a route sees it: who calls, and on which combat."""

from hashlib import sha256
from typing import Annotated

import msgspec
from litestar.types import HTTPScope, Receive
from msgspec import Meta

from events.log.commands import AnyCommand
from events.log.values import Json
from events.refusal import Malformed, Missing
from projections.state.combat import AnyCombat, Seat
from projections.views.visibility import Viewer, viewer_at
from service.auth.authenticator import Caller, require_gm
from service.combat.handler import CommandResult, Plan, RequestIdentity
from service.combat.repository import LoadedCombat
from service.combat.unit_of_work import UnitOfWork
from service.runtime.services import Services

MAX_KEY_LENGTH = 255

_canonical_json = msgspec.json.Encoder(order="sorted").encode

AsSeat = Annotated[str, Meta(description="Game master only: answer as this seat would see it.")]


class Call:
    """A request, with its caller and its combat once it has been authorised."""

    def __init__(self, scope: HTTPScope, receive: Receive, services: Services) -> None:
        self.scope = scope
        self.receive = receive
        self.services = services
        self.path: dict[str, str] = scope["path_params"]
        self.headers: dict[bytes, bytes] = dict(scope["headers"])
        self.json: Json = {}
        self._caller: Caller | None = None
        self._loaded: LoadedCombat | None = None
        self._seat: Seat | None = None

    def set_caller(self, caller: Caller) -> None:
        self._caller = caller

    def set_combat(self, loaded: LoadedCombat, seat: Seat | None) -> None:
        self._loaded, self._seat = loaded, seat

    @property
    def caller(self) -> Caller:
        assert self._caller, "a public route has no caller"
        return self._caller

    @property
    def has_combat(self) -> bool:
        return self._loaded is not None

    @property
    def loaded(self) -> LoadedCombat:
        assert self._loaded, "only a combat's routes have a combat"
        return self._loaded

    @property
    def seat(self) -> Seat | None:
        """The caller's seat in the combat, or None for the game master."""
        assert self._loaded, "only a combat's routes have a seat"
        return self._seat

    @property
    def combat(self) -> AnyCombat:
        return self.loaded.combat

    def header(self, name: str) -> str | None:
        value = self.headers.get(name.lower().encode())
        return None if value is None else value.decode("latin-1")

    def seat_as(self, seat_id: str | None) -> Seat | None:
        """The caller's seat, or the one that a game master names with `as`."""
        if seat_id is None or (self.seat and self.seat.id == seat_id):
            return self.seat
        require_gm(self.seat)
        if seat_id not in self.combat.table.seats:
            raise Missing("unknown_seat", f"There is no seat `{seat_id}`.", field="as")
        return self.combat.table.seats[seat_id]

    def viewer(self, as_seat: str | None = None) -> Viewer:
        """The viewer that filters what this request is shown."""
        return viewer_at(self.combat, self.seat_as(as_seat))

    def identity(self) -> RequestIdentity:
        """The caller, with the request's idempotency key and digest if it has a key."""
        key = self.header("Idempotency-Key")
        if key is None:
            return RequestIdentity(self.caller)
        if not 0 < len(key) <= MAX_KEY_LENGTH:
            detail = f"An Idempotency-Key has 1 to {MAX_KEY_LENGTH} characters."
            raise Malformed("malformed", detail, field="Idempotency-Key")
        asked = _canonical_json([self.scope["method"], self.scope["path"], self.json])
        return RequestIdentity(self.caller, key, sha256(asked).hexdigest()[:32])

    async def execute(self, plan: Plan) -> CommandResult:
        """Append what `plan` decides, atomically and at most once for an idempotency key."""
        return await self.services.handler.execute(self.loaded.id, self.identity(), plan)

    async def give(self, command: AnyCommand, *, play_on: bool = True) -> CommandResult:
        """Execute one command. With `play_on`, standing orders and bots then make their moves."""

        async def plan(work: UnitOfWork) -> None:
            await work.give(command)
            if play_on:
                work.play_on()

        return await self.execute(plan)
