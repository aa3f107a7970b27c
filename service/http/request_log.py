"""One log line for each request. It holds no header, query or body, and so never a token."""

import re
import time
from http import HTTPMethod
from itertools import count
from secrets import token_hex
from typing import Any

import structlog
from litestar.enums import ScopeType
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from events.log.values import LOG_ID
from service.runtime.metrics import count_request

# Other methods are logged as `unknown`, or callers could create any number of metric series.
_METHODS = frozenset(HTTPMethod)
_SAFE_ID = re.compile(rb"[\w.-]{1,64}")
_COMBAT_PATH = re.compile(f"/v1/(?:combats|campaigns)/({LOG_ID.pattern})(?:/|$)")


class RequestLogger:
    """ASGI middleware that gives each request an `X-Request-ID`, and logs and counts it when it ends."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._log = structlog.get_logger().bind()
        self._worker, self._numbers = token_hex(6).encode(), count(1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != ScopeType.HTTP:
            return await self._app(scope, receive, send)
        request_id, started, status = self._id_of(scope), time.perf_counter(), 0

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id)]
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        finally:
            self._write(scope, request_id, status, time.perf_counter() - started)

    def _id_of(self, scope: Scope) -> bytes:
        for name, value in scope["headers"]:
            if name == b"x-request-id" and _SAFE_ID.fullmatch(value):
                return value
        return b"%b-%x" % (self._worker, next(self._numbers))

    def _write(self, scope: Any, request_id: bytes, status: int, seconds: float) -> None:
        # The route's pattern, not the path: a token pasted into a URL must not reach the log.
        route = scope.get("path_template") or "unknown"
        combat = _COMBAT_PATH.match(scope["path"])
        method = scope["method"] if scope["method"] in _METHODS else "unknown"
        count_request(method, route, status, seconds)
        self._log.info(
            "request",
            request_id=request_id.decode(),
            method=method,
            route=route,
            combat=combat and combat[1],
            status=status,
            ms=round(seconds * 1000, 1),
        )
