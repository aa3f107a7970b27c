"""Decorators that give a method, written once, to both the blocking and the async classes.

The method returns what to do: a `Call`, `Pages` or a `Feed`. Its caller gets what the object's transport
makes of that, and the overloads tell a type checker which it will be.
"""

from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from functools import wraps
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, overload

from clashlog_client._calls import Call, Pages
from clashlog_client._feeds import Feed
from clashlog_client._transports import Awaiting, Blocking
from clashlog_client.types import Json

P = ParamSpec("P")
T = TypeVar("T")
Blocked = TypeVar("Blocked")
Awaited = TypeVar("Awaited")
Transport = TypeVar("Transport", bound=Blocking | Awaiting)


class Resource(Generic[Transport]):
    """Something at a path of the service."""

    def __init__(self, transport: Transport, path: str) -> None:
        self._transport = transport
        self._path = path

    def _at(self, route: str) -> str:
        return f"{self._path}/{route.lstrip('/')}" if route else self._path


class Method(Generic[P, Blocked, Awaited]):
    """A method that hands its result to the transport's method of the name `verb`."""

    def __init__(self, plan: Callable[Concatenate[Any, P], object], verb: str) -> None:
        @wraps(plan)
        def run(resource: Resource[Any], /, *args: P.args, **kwargs: P.kwargs) -> Any:
            return getattr(resource._transport, verb)(plan(resource, *args, **kwargs))  # noqa: SLF001

        self._run = run

    @overload
    def __get__(self, resource: Resource[Blocking], owner: type) -> Callable[P, Blocked]: ...
    @overload
    def __get__(self, resource: Resource[Awaiting], owner: type) -> Callable[P, Awaited]: ...
    @overload
    def __get__(self, resource: None, owner: type) -> Callable[..., Any]: ...
    def __get__(self, resource: object, owner: type) -> Callable[..., Any]:
        return self._run if resource is None else MethodType(self._run, resource)


def calls(plan: Callable[Concatenate[Any, P], Call[T]]) -> Method[P, T, Coroutine[Any, Any, T]]:
    return Method(plan, "call")


def lists(
    plan: Callable[Concatenate[Any, P], Pages],
) -> Method[P, Generator[Json, None, None], AsyncGenerator[Json, None]]:
    return Method(plan, "items")


def follows(
    plan: Callable[Concatenate[Any, P], Feed[T]],
) -> Method[P, Generator[T, None, None], AsyncGenerator[T, None]]:
    return Method(plan, "follow")
