"""The steps around a route's function: authorise, parse the query and body, and encode the answer."""

import re
from typing import Any
from urllib.parse import parse_qsl

from litestar import Request, Response
from litestar.handlers import HTTPRouteHandler
from litestar.response import Stream
from litestar.types import ASGIApp, Receive, Scope, Send

from events.log.files import export
from events.log.games import codec_of
from events.log.values import CAMPAIGN_ID, COMBAT_ID, is_campaign
from events.reading import read
from events.refusal import Forbidden, Malformed, Refusal
from service.auth.authenticator import Caller, Unauthorised, require_gm
from service.campaign.opening import open_booked
from service.campaign.upkeep import settle, share_seats
from service.combat.history import UnknownCombat
from service.http.answers import encode_answer
from service.http.bodies import as_batch, parse_object, read_bytes
from service.http.call import Call
from service.http.preferences import Headers, as_preferred
from service.http.routing import CAMPAIGN, COMBAT, IN_A_CAMPAIGN, Access, Query, Route
from service.runtime.overload import TooMany
from service.runtime.services import Services

BYTES = "application/octet-stream"


def handler_for(route: Route, services: Services) -> HTTPRouteHandler:
    """The Litestar handler that serves a route. A `GET` route also answers `HEAD`."""

    async def serve(scope: Any, receive: Receive, send: Send) -> None:
        call = Call(scope, receive, services)
        result = await _dispatch(route, call)
        if isinstance(result, Response):
            await _own_response(result, route, scope)(scope, receive, send)
        else:
            result, headers = as_preferred(result, call)
            await _send_json(send, route.status, encode_answer(result), headers)

    # Litestar runs an ASGI app that a handler returns. Its own `asgi` routes cannot have path parameters.
    async def handle() -> ASGIApp:
        return serve

    methods: Any = ["GET", "HEAD"] if route.method == "GET" else [route.method]
    path = re.sub(r"\{(\w+)\}", r"{\1:str}", route.path)
    return HTTPRouteHandler(path, http_method=methods, status_code=200)(handle)


async def _send_json(send: Any, status: int, body: bytes, headers: Headers) -> None:
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body)), *headers]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})


def _own_response(result: Response[Any], route: Route, scope: Scope) -> ASGIApp:
    """The `Response` that a route made, ready to be sent."""
    request: Request[Any, Any, Any] = Request(scope)
    if isinstance(result, Stream) and request.method == "HEAD":  # the server would read it to its end
        result = Stream((), headers=result.headers, media_type=result.media_type)
    as_bytes = route.media_type == export.MEDIA_TYPE and request.headers.get("Accept") == BYTES
    return result.to_asgi_response(None, request, media_type=BYTES if as_bytes else route.media_type)


async def _dispatch(route: Route, call: Call) -> object:
    if route.access is not Access.PUBLIC:
        try:
            await _authorise(route, call)
        except UnknownCombat:
            if route.if_gone and (first_answer := await route.if_gone(call)):
                return first_answer
            raise
    if call.has_combat and call.combat.table.booked_by:
        route = IN_A_CAMPAIGN.get(route.function, route)
    arguments: dict[str, object] = {}
    if route.query:
        arguments["query"] = _parse_query(call, route.query)
    elif route.documented:
        _parse_query(call, Query)  # refuses any parameter
    if route.method not in ("POST", "PATCH") or route.upload:
        return await route.function(call, **arguments)
    call.json = parse_object(await read_bytes(call.receive))
    single = route.batch and "items" not in call.json
    try:
        body = _parse_body(
            call, as_batch(call.json, route.body) if single else call.json, route.body or Query
        )
        if route.body:
            arguments["body"] = body
        return await route.function(call, **arguments)
    except Refusal as refusal:
        if single:
            refusal.outside("items[0]")
        raise


async def _bearer_caller(call: Call) -> Caller:
    scheme, _, token = (call.header("Authorization") or "").partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Unauthorised("Send a token: `Authorization: Bearer TOKEN`.")
    return await call.services.authenticator.identify(token.strip())


async def _authorise(route: Route, call: Call) -> None:
    """Identify and rate-limit the caller, check the route's access, and load the combat if it has one."""
    services, access = call.services, route.access
    caller = (await route.identify(call) if route.identify else None) or await _bearer_caller(call)
    call.set_caller(caller)
    if not services.throttle.allows(caller.digest):
        raise TooMany(
            "too_many_requests", f"A token may make {services.throttle.per_second} requests a second."
        )
    id = call.path["id"] if route.path.startswith((COMBAT, CAMPAIGN)) else None
    if caller.combat != id or caller.scope not in access.scopes:
        await services.authenticator.check_combat_token(caller)
    if caller.scope not in access.scopes:
        raise Forbidden("forbidden", f"This is for {access.who}.")
    if id is None:
        return
    of_campaign = route.path.startswith(CAMPAIGN)
    if caller.combat not in (None, id) and (of_campaign or not is_campaign(caller.combat)):
        raise Forbidden("other_combat", "That token belongs to another combat or campaign.")
    if not (CAMPAIGN_ID if of_campaign else COMBAT_ID).fullmatch(id):
        raise UnknownCombat(id, kind="campaign" if of_campaign else "combat")
    await services.authenticator.require_reach(caller, id)
    loaded = await (services.combats.cached(id) if route.cached else services.combats.current(id))
    call.set_combat(*await services.authenticator.admit(caller, loaded))
    if not access.seats:
        require_gm(call.seat)
    if of_campaign or call.combat.table.booked_by:
        await _catch_up(call, route)


async def _catch_up(call: Call, route: Route) -> None:
    """Finish what is due between a campaign and its fights, before either is read or written."""
    services, loaded = call.services, call.loaded
    if route.method == "DELETE" and route.path in (COMBAT, CAMPAIGN):
        return  # it must work on a full store, and sees to this itself
    if not loaded.combat.table.is_campaign:
        loaded = await share_seats(services, loaded)
    else:
        if call.seat is None:
            await open_booked(services, loaded)
        loaded = await settle(services, loaded)
    if loaded is not call.loaded:
        call.set_combat(*await services.authenticator.admit(call.caller, loaded))


def _parse_query(call: Call, shape: type[Query]) -> Query:
    query = call.scope["query_string"]
    try:
        pairs = parse_qsl(query.decode(), keep_blank_values=True, errors="strict") if query else []
    except UnicodeError:
        raise Malformed("malformed", "The query is not UTF-8 text.") from None
    return read(dict(pairs), shape, strict=False)


def _parse_body(call: Call, data: Any, shape: Any) -> Any:
    """The body as its declared type. On a combat's routes, the combat's game supplies the game's types."""
    hook = codec_of(call.combat.table.ruleset).hook if call.has_combat else None
    return read(data, shape, hook)
