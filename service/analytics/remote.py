"""The logs of a running service."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from time import sleep
from typing import TypeVar

import httpx
import msgspec
from msgspec import Struct

from events.log.files import export
from events.log.values import LOG_ID, is_campaign, kind_of
from events.refusal import Missing, Refusal
from service.analytics.sources import LogRef, Unreachable

T = TypeVar("T")

MAX_TRIES = 20
LONGEST_WAIT = 30

_BUSY = (httpx.codes.TOO_MANY_REQUESTS, httpx.codes.SERVICE_UNAVAILABLE)


class _Listed(Struct):
    id: str
    receipt: str
    seq: int
    copy_of: str | None = None


class _Page(Struct):
    items: list[_Listed]
    next: int | None


class _Problem(Struct):
    code: str
    detail: str


def from_service(client: httpx.Client, key: str) -> Iterator[LogRef]:
    """The logs of a running service: all of them, or for a game master's token those that it rules."""
    if LOG_ID.fullmatch(own := key.partition(".")[0]) and own != key:
        data = _get(client, _export_path(own))
        header, _ = export.stream(BytesIO(data))
        yield LogRef(f"{kind_of(own)} {own}", own, header.head, header.events, lambda: data)
        if is_campaign(own):
            yield from _each_once(client, _listed(client, f"/v1/campaigns/{own}/combats"))
        return
    yield from _each_once(client, _listed(client, "/v1/combats"))
    with suppress(Missing):  # release 0.1.0 has no campaigns
        yield from _each_once(client, _listed(client, "/v1/campaigns"))


def _each_once(client: httpx.Client, items: Iterable[_Listed]) -> Iterator[LogRef]:
    seen, copies = set(), []
    for item in items:
        if item.copy_of:
            copies.append(item)
        else:
            seen.add(item.id)
            yield _ref(client, item)
    # Copies come last and longest first, so that each combat counts once, and by its original if it can.
    for copy in sorted(copies, key=lambda copy: -copy.seq):
        if (ref := _ref(client, copy)).combat not in seen:
            seen.add(ref.combat)
            yield ref


def _listed(client: httpx.Client, path: str) -> Iterator[_Listed]:
    query = {"limit": 500}
    while True:
        page = _decoded(_get(client, path, query), _Page)
        yield from page.items
        if page.next is None:
            return
        query["after"] = page.next


def _ref(client: httpx.Client, item: _Listed) -> LogRef:
    in_log = item.copy_of or item.id
    if not (LOG_ID.fullmatch(item.id) and LOG_ID.fullmatch(in_log)):
        raise _not_clashlog()
    fetch = partial(_get, client, _export_path(item.id))
    return LogRef(f"{kind_of(item.id)} {item.id}", in_log, item.receipt, item.seq, fetch)


def _export_path(id: str) -> str:
    return f"/v1/{kind_of(id)}s/{id}/export"


def _get(client: httpx.Client, path: str, query: dict[str, int] | None = None) -> bytes:
    for attempt in range(1, MAX_TRIES + 1):
        try:
            answer = client.get(path, params=query)
        except httpx.HTTPError as error:
            raise Unreachable("no_answer", f"The service at --url does not answer: {error}") from None
        if answer.is_success:
            return answer.content
        if answer.status_code not in _BUSY:
            raise _refusal(answer)
        if attempt < MAX_TRIES:
            asked = answer.headers.get("Retry-After", "")
            sleep(min(int(asked) if re.fullmatch("[0-9]{1,9}", asked) else attempt, LONGEST_WAIT))
    raise Unreachable("busy", f"The service still answers {answer.status_code} after {MAX_TRIES} tries.")


def _refusal(answer: httpx.Response) -> Refusal:
    problem = _decoded(answer.content, _Problem)
    if answer.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
        return Unreachable(problem.code, f"The service refuses the key: {problem.detail}")
    kind = Missing if answer.status_code == httpx.codes.NOT_FOUND else Refusal
    return kind(problem.code, problem.detail)


def _decoded(data: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, UnicodeError):
        raise _not_clashlog() from None


def _not_clashlog() -> Unreachable:
    return Unreachable("not_clashlog", "What answers at --url does not look like a Clashlog service.")
