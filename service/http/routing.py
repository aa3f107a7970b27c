"""`@route` states a route once: Litestar serves it, access is enforced, and OpenAPI describes it."""

import pkgutil
import re
from collections.abc import Awaitable, Callable
from enum import Enum
from importlib import import_module
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import msgspec
from litestar import Request, Response
from litestar.handlers import HTTPRouteHandler
from msgspec import Struct

from events.games import vocabulary_of
from events.reading import read
from events.refusal import Forbidden, Malformed, Missing, Refusal
from service.access import COMBAT_ID_LENGTH, Caller, Unauthorised, require_gm
from service.http import routes
from service.http.bodies import as_batch, parse_object, read_bytes
from service.http.call import Call
from service.http.problems import TooMany
from service.services import Services

COMBAT = "/v1/combats/{id}"

Function = Callable[[Call], Awaitable[Any]]
Fn = TypeVar("Fn", bound=Function)

_COMBAT_ID = re.compile(rf"[0-9a-f]{{{COMBAT_ID_LENGTH}}}")
_encode = msgspec.json.Encoder().encode


class Access(Enum):
    """Who may call a route: in words, the scopes of token, and whether a seat's will do."""

    PUBLIC = ("anyone", (), True)
    ANY_TOKEN = ("any token or key", ("operator", "open", "read", "combat"), True)
    OPERATOR = ("the operator", ("operator",), False)
    OPENER = ("the operator, or an `open` key", ("operator", "open"), False)
    READER = ("the operator, or a `read` key", ("operator", "read"), False)
    VIEWER = ("any seat, the game master, or a `read` key", ("operator", "read", "combat"), True)
    PLAYER = ("any seat, or the game master", ("operator", "combat"), True)
    GM = ("the game master", ("operator", "combat"), False)

    def __init__(self, who: str, scopes: tuple[str, ...], seats: bool) -> None:
        self.who, self.scopes, self.seats = who, scopes, seats


class Query(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Base of a route's query parameters."""


class Route(Struct, frozen=True):
    function: Function
    method: str
    path: str
    access: Access
    body: Any = None  # read into `call.body`; `bytes` leaves the reading to the route
    batch: bool = False  # the body has `items`, and one item's fields may stand at the top instead
    query: type[Query] | None = None
    answer: Any = None
    other_answers: tuple[Any, ...] = ()
    status: int = 200
    media_type: str = "application/json"
    cached: bool = False  # it only gives commands, so the append will confirm the state
    documented: bool = True
    identify: Callable[[Call], Awaitable[Caller | None]] | None = None  # a way in besides a bearer token


_ROUTES: list[Route] = []


def route(method: str, path: str, access: Access, **details: Any) -> Callable[[Fn], Fn]:
    """The function returns a struct or a Litestar `Response`. Its name and docstring go into OpenAPI."""

    def register(function: Fn) -> Fn:
        _ROUTES.append(Route(function, method, path, access, **details))
        return function

    return register


def all_routes() -> list[Route]:
    for module in pkgutil.iter_modules(routes.__path__):
        import_module(f"{routes.__name__}.{module.name}")
    return sorted(_ROUTES, key=lambda route: route.function.__module__)


def handler_for(route: Route, services: Services) -> HTTPRouteHandler:
    async def handle(request: Request[Any, Any, Any]) -> Response[Any]:
        call = Call(request, services)
        if route.access is not Access.PUBLIC:
            await _let_in(route, call)
        if route.query or (route.documented and request.scope["query_string"]):
            call.query = _query(request.scope["query_string"], route.query or Query)
        if route.body not in (None, bytes) or (route.body is None and route.method == "POST"):
            call.json = parse_object(await read_bytes(request))
        single = route.batch and "items" not in call.json
        try:
            if route.body is not bytes and route.method == "POST":
                call.body = _body(
                    call, as_batch(call.json, route.body) if single else call.json, route.body or Query
                )
            result = await route.function(call)
        except Refusal as refusal:
            if single and refusal.field:
                refusal.field = refusal.field.removeprefix("items[0]").removeprefix(".") or None
            raise
        if isinstance(result, Response):
            return result
        return Response(_encode(result), status_code=route.status, media_type=route.media_type)

    path = re.sub(r"\{(\w+)\}", r"{\1:str}", route.path)
    method: Any = route.method
    return HTTPRouteHandler(path, http_method=method, status_code=200, name=f"{method} {route.path}")(handle)


async def _bearer(call: Call) -> Caller:
    scheme, _, token = (call.header("Authorization") or "").partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Unauthorised("Send a token: `Authorization: Bearer TOKEN`.")
    return await call.services.doorkeeper.identify(token.strip())


async def _let_in(route: Route, call: Call) -> None:
    services, access = call.services, route.access
    caller = call.caller = (await route.identify(call) if route.identify else None) or await _bearer(call)
    if not services.throttle.allows(caller.digest):
        raise TooMany(
            "too_many_requests", f"A token may make {services.throttle.per_second} requests a second."
        )
    id = call.path["id"] if route.path.startswith(COMBAT) else None
    if caller.combat != id or caller.scope not in access.scopes:
        await services.doorkeeper.vouch_for(caller)
    if caller.scope not in access.scopes:
        raise Forbidden("forbidden", f"This is for {access.who}.")
    if id is None:
        return
    if caller.combat not in (None, id):
        raise Forbidden("other_combat", "That token belongs to another combat.")
    if not _COMBAT_ID.fullmatch(id):
        raise Missing("unknown_combat", f"There is no combat `{id}`.")
    live = await (services.combats.cached(id) if route.cached else services.combats.current(id))
    call.live, call.seat = await services.doorkeeper.admit(caller, live)
    if not access.seats:
        require_gm(call.seat)


def _query(query_string: bytes, shape: type[Query]) -> Query:
    try:
        pairs = parse_qsl(query_string.decode(), keep_blank_values=True, errors="strict")
    except UnicodeError:
        raise Malformed("malformed", "The query is not UTF-8 text.") from None
    return read(dict(pairs), shape, strict=False)


def _body(call: Call, data: Any, shape: Any) -> Any:
    """On a combat's routes, maneuvers are read as that combat's game has them."""
    hook = vocabulary_of(call.combat.table.ruleset).hook if hasattr(call, "live") else None
    return read(data, shape, hook)
