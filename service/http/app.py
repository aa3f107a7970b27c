"""The ASGI application, to be served over a `Connection`."""

from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress
from typing import Any

from litestar import Litestar
from litestar._asgi.utils import is_valid_host
from litestar.exceptions import HTTPException
from litestar.types import ASGIApp
from litestar.utils import normalize_path
from redis.exceptions import RedisClusterException, RedisError

from service.http.cors import shared_with
from service.http.journal import journalled
from service.http.problems import answer_failure
from service.http.routing import all_routes
from service.http.serving import handler_for
from service.services import Services
from service.settings import Settings


def create_app(settings: Settings) -> ASGIApp:
    services = Services(settings)

    @asynccontextmanager
    async def lifespan(_: Litestar) -> AsyncIterator[None]:
        with suppress(RedisError, RedisClusterException):  # it starts without its store; /readyz tells
            await services.store.rebuild_index()
        yield
        await services.close()

    app = Litestar(
        [handler_for(route, services) for route in all_routes()],
        exception_handlers={Exception: answer_failure},
        lifespan=[lifespan],
        logging_config=None,
        openapi_config=None,  # Litestar's own drops discriminators and `additionalProperties: false`
    )
    return journalled(shared_with(settings.cors_origins, _with_a_short_way_for_commands(app)))


def _with_a_short_way_for_commands(app: Litestar) -> ASGIApp:
    """From Litestar's router straight to the route, since a command resumes through each layer at each wait.

    Whatever Litestar would turn away is handed to it, to be refused as ever.
    """
    find = app.asgi_router.handle_routing

    def dispatch(scope: Any, receive: Any, send: Any) -> Awaitable[None]:
        if scope.get("method") != "POST" or not scope["path"].startswith("/v1/combats"):
            return app(scope, receive, send)
        for name, value in scope["headers"]:
            if name == b"host" and not is_valid_host(value):
                return app(scope, receive, send)
        try:
            serve, _, path, parameters, template = find(normalize_path(scope["path"]), "POST")
        except HTTPException:
            return app(scope, receive, send)
        scope["path"], scope["path_params"], scope["path_template"] = path, parameters, template
        return serve(scope, receive, send)

    return dispatch
