"""The ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from litestar import Litestar
from litestar.types import ASGIApp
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
    return journalled(shared_with(settings.cors_origins, app))
