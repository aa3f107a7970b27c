"""Which other sites' pages may call the API. It wraps the whole application, so errors are covered too.

Tokens travel in a header and never in a cookie, so no answer allows credentials.
"""

import re
from collections.abc import Iterable
from typing import Any

from litestar.types import ASGIApp

_ALLOW = b"access-control-allow-origin"
_EXPOSED = (b"access-control-expose-headers", b"Content-Disposition, Retry-After, X-Request-ID")
_PREFLIGHT = (
    (b"access-control-allow-methods", b"GET, POST, DELETE"),
    (
        b"access-control-allow-headers",
        b"Authorization, Cache-Control, Content-Type, Idempotency-Key, Last-Event-ID, X-Request-ID",
    ),
    (b"access-control-max-age", b"7200"),
)
_DEFAULT_PORT = re.compile(r"^(http://.*):80$|^(https://.*):443$")


def shared_with(origins: Iterable[str], app: ASGIApp) -> ASGIApp:
    allowed = {_as_browsers_send(origin) for origin in origins}
    if not allowed:
        return app

    async def share(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            await app(scope, receive, send)
            return
        asked = dict(scope["headers"])
        origin = b"*" if b"*" in allowed else asked.get(b"origin")
        added = [(b"vary", b"Origin")]
        if origin in allowed:
            added += [(_ALLOW, origin), _EXPOSED]
            if scope["method"] == "OPTIONS" and b"access-control-request-method" in asked:
                await send({"type": "http.response.start", "status": 204, "headers": [*added, *_PREFLIGHT]})
                await send({"type": "http.response.body"})
                return

        async def send_shared(message: Any) -> None:
            # A public file is open to every origin already, and a browser refuses the header twice.
            if message["type"] == "http.response.start" and _ALLOW not in dict(message["headers"]):
                message["headers"] = [*message["headers"], *added]
            await send(message)

        await app(scope, receive, send_shared)

    return share


def _as_browsers_send(origin: str) -> bytes:
    return _DEFAULT_PORT.sub(r"\1\2", origin.lower()).encode()
