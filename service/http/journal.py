"""One log line for each request. It holds no header, query or body, and so never a token."""

import asyncio
import re
import time
from itertools import count
from secrets import token_hex
from typing import Any

import structlog
from litestar.types import ASGIApp

from events.values import COMBAT_ID
from service.metrics import count_request

_SAFE_ID = re.compile(rb"[\w.-]{1,64}")
_COMBAT_PATH = re.compile(f"/v1/combats/({COMBAT_ID.pattern})(?:/|$)")


def journalled(app: ASGIApp) -> ASGIApp:
    journal = _Journal()

    async def serve(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        request_id, started, status = journal.id_of(scope), time.perf_counter(), 0

        def send_with_id(message: Any) -> Any:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id)]
            return send(message)

        try:
            await app(scope, receive, send_with_id)
        finally:
            journal.note(scope, request_id, status, time.perf_counter() - started)

    return serve


class _Journal:
    """Writes up the requests that end in one turn of the event loop together, once their answers are out."""

    def __init__(self) -> None:
        self._log = structlog.get_logger().bind()
        self._worker, self._numbers = token_hex(6).encode(), count(1)
        self._ended: list[tuple[Any, bytes, int, float]] = []

    def id_of(self, scope: Any) -> bytes:
        for name, value in scope["headers"]:
            if name == b"x-request-id" and _SAFE_ID.fullmatch(value):
                return bytes(value)
        return b"%b-%x" % (self._worker, next(self._numbers))

    def note(self, scope: Any, request_id: bytes, status: int, seconds: float) -> None:
        if not self._ended:
            asyncio.get_running_loop().call_soon(self._write)
        self._ended.append((scope, request_id, status, seconds))

    def _write(self) -> None:
        ended, self._ended = self._ended, []
        for scope, request_id, status, seconds in ended:
            # The route's pattern, not the path: a token pasted into a URL must not reach the log.
            route = scope.get("path_template") or "unknown"
            combat = _COMBAT_PATH.match(scope["path"])
            count_request(scope["method"], route, status, seconds)
            self._log.info(
                "request",
                request_id=request_id.decode(),
                method=scope["method"],
                route=route,
                combat=combat and combat[1],
                status=status,
                ms=round(seconds * 1000, 1),
            )
