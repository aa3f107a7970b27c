"""Requests as values, which either transport can send."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast
from uuid import uuid4

import httpx

from clashlog_client._errors import error_for, media_type
from clashlog_client.types import Json

T = TypeVar("T")


@dataclass
class Call(Generic[T]):
    """One request, whose answer is a `T`. Every try of a command carries the same key."""

    method: str
    path: str
    body: object = None
    query: Mapping[str, Any] = field(default_factory=dict)
    idempotency_key: str | None = None

    def __post_init__(self) -> None:
        if self.method.upper() != "GET":
            self.idempotency_key = self.idempotency_key or str(uuid4())

    def request(self, http: httpx.Client | httpx.AsyncClient, timeout: float) -> httpx.Request:
        # `as` is a keyword of Python's, so it may be written `as_`.
        query = {name.removesuffix("_"): value for name, value in self.query.items() if value is not None}
        content, json = (self.body, None) if isinstance(self.body, bytes) else (None, self.body)
        return http.build_request(
            self.method,
            httpx.URL(self.path).copy_merge_params(query),
            headers={"Idempotency-Key": self.idempotency_key} if self.idempotency_key else {},
            content=content,
            json=json,
            timeout=timeout,
        )

    def answer(self, response: httpx.Response) -> T:
        """The parsed JSON of a response, or else its bytes. A refusal is raised."""
        if not response.is_success:
            raise error_for(response)
        return cast(T, response.json() if media_type(response) == "application/json" else response.content)


class Pages:
    """A walk through a paged route. `next` fetches the coming page, and is None after the last."""

    def __init__(self, path: str, query: Mapping[str, Any]) -> None:
        self._path, self._query = path, query
        self.next: Call[Json] | None = Call("GET", path, query=query)

    def turn(self, page: Json) -> list[Json]:
        """Move past a page, and return its items."""
        after = page.get("next")
        self.next = None if after is None else Call("GET", self._path, query={**self._query, "after": after})
        return list(page["items"])
