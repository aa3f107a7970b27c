"""Serving under a path, behind a proxy that may pass that path on or strip it."""

from litestar.enums import ScopeType
from litestar.response.redirect import ASGIRedirectResponse
from litestar.types import ASGIApp, Receive, Scope, Send


class RootPath:
    """ASGI middleware that takes `root` off the path of each request that has it."""

    def __init__(self, app: ASGIApp, root: str) -> None:
        self._app, self._root = app, root

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == ScopeType.HTTP:
            if scope["path"] == self._root:  # the page's addresses are relative, and need the slash
                return await ASGIRedirectResponse(f"{self._root}/", status_code=307)(scope, receive, send)
            if scope["path"].startswith(f"{self._root}/"):
                scope["path"] = scope["path"].removeprefix(self._root)
        return await self._app(scope, receive, send)
