"""One log line for each request. It holds no header, query or body, and so never a token."""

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
    log = structlog.get_logger().bind()
    worker, numbers = token_hex(6).encode(), count(1)

    async def journal(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        given = next((value for name, value in scope["headers"] if name == b"x-request-id"), b"")
        request_id = given if _SAFE_ID.fullmatch(given) else b"%b-%x" % (worker, next(numbers))
        started, status = time.perf_counter(), 0

        def send_with_id(message: Any) -> Any:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id)]
            return send(message)

        try:
            await app(scope, receive, send_with_id)
        finally:
            seconds = time.perf_counter() - started
            # The route's pattern, not the path: a token pasted into a URL must not reach the log.
            route = scope.get("path_template") or "unknown"
            combat = _COMBAT_PATH.match(scope["path"])
            count_request(scope["method"], route, status, seconds)
            log.info(
                "request",
                request_id=request_id.decode(),
                method=scope["method"],
                route=route,
                combat=combat and combat[1],
                status=status,
                ms=round(seconds * 1000, 1),
            )

    return journal
