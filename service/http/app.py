"""The ASGI application: a Litestar app that any ASGI server can run."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

import structlog
from litestar import Litestar

from events.log.games import catalogue
from events.store import STORE_ERRORS
from service.http.cors import cors_config
from service.http.openapi.document import taken_schema_names
from service.http.problems import answer_failure
from service.http.request_log import RequestLogger
from service.http.root_path import RootPath
from service.http.routing import all_routes
from service.http.serving import handler_for
from service.http.stopping import set_on_stop_signal
from service.proof.keys import current_key
from service.runtime.services import Services
from service.runtime.settings import Settings


def create_app(settings: Settings) -> Litestar:
    """The application with all its routes, and one worker's `Services`."""
    services = Services(settings)

    @asynccontextmanager
    async def lifespan(_: Litestar) -> AsyncIterator[None]:
        _report_plug_ins()
        with suppress(*STORE_ERRORS):  # it starts without its store; /readyz tells
            await services.store.rebuild_index()
            await current_key(services.store)  # made now, so that the first backup has it
        with set_on_stop_signal(services.stopping):
            yield
        await services.close()

    app = Litestar(
        [handler_for(route, services) for route in all_routes()],
        cors_config=cors_config(settings.cors_origins),
        exception_handlers={Exception: partial(answer_failure, settings)},
        lifespan=[lifespan],
        logging_config=None,
        openapi_config=None,  # Litestar's own drops discriminators and `additionalProperties: false`
    )
    # Around the router too: Litestar's `middleware` sees no request that finds no route.
    app.asgi_handler = RequestLogger(app.asgi_handler)
    if settings.root_path:
        app.asgi_handler = RootPath(app.asgi_handler, settings.root_path)
    return app


def _report_plug_ins() -> None:
    log = structlog.get_logger()
    for broken in catalogue().broken:
        log.error("game_not_served", game=broken.name, source=broken.source, cause=broken.reason)
    for game, name in taken_schema_names():
        log.warning("schema_name_taken", game=game, name=name, detail="It is published with a `_` added.")
