"""The `@route` decorator, which declares a route once for serving, access control and OpenAPI."""

import pkgutil
from collections.abc import Awaitable, Callable
from enum import Enum
from importlib import import_module
from typing import Any, TypeVar, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

from service.auth.authenticator import Caller
from service.http import routes
from service.http.call import Call

COMBAT = "/v1/combats/{id}"
CAMPAIGN = "/v1/campaigns/{id}"

Function = Callable[..., Awaitable[Any]]
Fn = TypeVar("Fn", bound=Function)


class Access(Enum):
    """Who may call a route: a description, the token scopes allowed, and whether a seat's token is.

    An `open` key is the game master of the combats that it owns, and finds no others.
    """

    PUBLIC = ("anyone", (), True)
    ANY_TOKEN = ("any token or key", ("operator", "open", "read", "combat"), True)
    OPERATOR = ("the operator", ("operator",), False)
    OPENER = ("the operator, or an `open` key", ("operator", "open"), False)
    READER = ("the operator, or a key", ("operator", "open", "read"), False)
    VIEWER = ("any seat, the game master, or a `read` key", ("operator", "open", "read", "combat"), True)
    PLAYER = ("any seat, or the game master", ("operator", "open", "combat"), True)
    GM = ("the game master", ("operator", "open", "combat"), False)

    def __init__(self, who: str, scopes: tuple[str, ...], seats: bool) -> None:
        self.who, self.scopes, self.seats = who, scopes, seats


class Query(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Base of a route's query parameters."""


class Route(Struct, frozen=True):
    """A route's function, and all that is needed to serve and document it."""

    function: Function
    method: str
    path: str
    access: Access
    body: Any  # the types of the function's parameters of these names, or None
    query: type[Query] | None
    upload: bool = False  # the body is a file, which the function reads itself
    batch: bool = False  # the body has `items`, and one item's fields may stand at the top instead
    answer: Any = None
    other_answers: tuple[Any, ...] = ()
    status: int = 200
    media_type: str = "application/json"
    cached: bool = False  # a cached state will do, since the append checks that it is current
    documented: bool = True
    identify: Callable[[Call], Awaitable[Caller | None]] | None = None  # tried before the bearer token
    if_gone: Callable[[Call], Awaitable[Any]] | None = None  # may answer a retry once the combat is removed


_ROUTES: list[Route] = []
IN_A_CAMPAIGN: dict[Function, Route] = {}  # by the function of the route that each stands in for


def route(method: str, path: str, access: Access, **details: Any) -> Callable[[Fn], Fn]:
    """Register a function as a route. Its name and docstring go into OpenAPI.

    It takes the `Call` and, if it names them, a `body` and a `query`, each read as its annotated type.
    It returns a struct or a Litestar `Response`.
    """

    def register(function: Fn) -> Fn:
        types = get_type_hints(function)
        _ROUTES.append(
            Route(function, method, path, access, body=types.get("body"), query=types.get("query"), **details)
        )
        return function

    return register


def in_a_campaign(ordinary: Function) -> Callable[[Fn], Fn]:
    """Register a function that serves a combat's route in place of `ordinary`, in a campaign's fight."""

    def register(function: Fn) -> Fn:
        [served] = (it for it in _ROUTES if it.function is ordinary)
        IN_A_CAMPAIGN[ordinary] = replace(
            served, function=function, body=get_type_hints(function).get("body")
        )
        return function

    return register


def all_routes() -> list[Route]:
    """Every route declared under `service.http.routes`, ordered by module name."""
    for module in pkgutil.walk_packages(routes.__path__, f"{routes.__name__}."):
        import_module(module.name)
    return sorted(_ROUTES, key=lambda route: route.function.__module__.rpartition(".")[2])
