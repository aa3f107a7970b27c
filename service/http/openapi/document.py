"""The OpenAPI document, made from the routes and from the very types that read and write their bodies."""

import inspect
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from events.log.base import Event
from events.log.codec import SHARED_EVENTS
from events.log.files import export
from events.log.games import codec_of, game_names
from events.log.values import Json
from projections.game import projection_of
from projections.views.shapes import FighterView
from service.http import problems
from service.http.openapi.schema_names import REF, name_in, named_schemas, reserved_names
from service.http.preferences import MINIMAL, SHORTENED
from service.http.routing import COMBAT, IN_A_CAMPAIGN, Access, Route, all_routes
from service.http.serving import BYTES

_ENVELOPE = ["seq", "time", "round", "phase", "actor"]
_TOLD = {"sentence": {"type": "string"}, "voided": {"type": "boolean"}}  # what `told=true` adds to an event
_FILE = {"type": "string", "format": "binary"}
_PREFER = {
    "name": "Prefer",
    "in": "header",
    "description": f"With `{MINIMAL}`, the answer lacks `state` and `events`, whatever its schema says.",
    "schema": {"type": "string"},
}

_ABOUT = """\
An event-sourced combat service for tabletop role-playing games.

Every `/v1` call carries `Authorization: Bearer TOKEN`. Every POST, PATCH and DELETE takes an \
`Idempotency-Key`: sent again with it, a request is answered as before and not carried out twice. \
Refusals are `application/problem+json`."""


def _families(game: str) -> dict[str, Sequence[Any]]:
    """A game's own types, by the name of the schema that stands for any of their kind."""
    codec = codec_of(game)
    return {
        "AnyManeuver": codec.maneuvers,
        "AnySheet": [codec.sheet],
        "AnyOptions": [codec.options],
        Event.__name__: codec.events,
        FighterView.__name__: [projection_of(game).fighter_view],
    }


def _shared_types() -> list[Any]:
    """The types of the service itself: its problems, its events, and what its routes take and give."""
    routes = [route for route in all_routes() if route.documented] + [*IN_A_CAMPAIGN.values()]
    shared = [problems.Problem, *SHARED_EVENTS]
    shared += [
        kind for r in routes for kind in (r.body, r.query, r.answer, *r.other_answers) if kind is not None
    ]
    return shared


def taken_schema_names() -> list[tuple[str, str]]:
    """Each game and `schema_names` entry that asks for the name of one of the service's own schemas."""
    reserved = reserved_names(_shared_types())
    wanted = ((game, name) for game in game_names() for name in codec_of(game).schema_names.values())
    return [(game, name) for game, name in wanted if name in reserved]


@cache
def document() -> Json:
    """The OpenAPI 3.1 document of all documented routes, with every game's types."""
    routes = [route for route in all_routes() if route.documented]
    families: defaultdict[str, list[Any]] = defaultdict(list, {Event.__name__: [*SHARED_EVENTS]})
    by_game: defaultdict[str, list[Any]] = defaultdict(list)
    for game in game_names():
        for name, kinds in _families(game).items():
            families[name] += kinds
            by_game[game] += kinds
    schemas, components = named_schemas(
        _shared_types(), by_game, lambda kind: {"$ref": REF.format(name=kind.__name__)}
    )
    for name, family in families.items():
        components[name] = {"anyOf": [schemas[kind] for kind in dict.fromkeys(family)]}
    for kind in set(families[Event.__name__]):
        _resolved(schemas[kind], components)["required"] += _ENVELOPE
        _resolved(schemas[kind], components)["properties"] |= _TOLD
    paths: Json = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, schemas, components)
    for query in {route.query for route in routes if route.query}:
        components.pop(name_in(schemas[query]["$ref"]), None)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Clashlog", "version": version("clashlog"), "description": _ABOUT},
        "paths": paths,
        "components": {
            "schemas": dict(sorted(components.items())),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _resolved(schema: Json, components: Json) -> Json:
    resolved: Json = components[name_in(schema["$ref"])] if "$ref" in schema else schema
    return resolved


def _operation(route: Route, schemas: dict[Any, Json], components: Json) -> Json:
    summary, _, rest = (inspect.getdoc(route.function) or "").partition("\n\n")
    public = route.access is Access.PUBLIC
    success: Json = {"description": problems.phrase_of(route.status)}
    if route.status != HTTPStatus.NO_CONTENT:
        success["content"] = _answer(route, schemas)
    problem = {problems.MEDIA_TYPE: {"schema": schemas[problems.Problem]}}
    operation: Json = {
        "operationId": route.function.__name__,
        "tags": [route.function.__module__.rpartition(".")[2]],
        "summary": summary,
        "description": rest if public else f"{rest}\n\nFor {route.access.who}.".strip(),
        "security": [] if public else [{"token": []}],
        "parameters": _parameters(route, schemas, components),
        "responses": {
            str(route.status): success,
            **{str(s): {"description": problems.phrase_of(s), "content": problem} for s in _failures(route)},
        },
    }
    if route.upload:
        operation["requestBody"] = {"required": True, "content": {BYTES: {"schema": _FILE}}}
    elif route.body:
        schema, required = _body(route, schemas[route.body], components)
        if (in_a_campaign := IN_A_CAMPAIGN.get(route.function, route).body) is not route.body:
            schema = {"anyOf": [schema, schemas[in_a_campaign]]}
        operation["requestBody"] = {"required": required, "content": {"application/json": {"schema": schema}}}
    return operation


def _answer(route: Route, schemas: dict[Any, Json]) -> Json:
    answers = [schemas.get(kind, {}) for kind in (route.answer, *route.other_answers)]
    content: Json = {route.media_type: {"schema": {"anyOf": answers} if answers[1:] else answers[0]}}
    if route.media_type == export.MEDIA_TYPE:  # which generators do not know
        content[BYTES] = {"schema": _FILE}
    return content


def _failures(route: Route) -> list[int]:
    if route.access is Access.PUBLIC and not route.path.startswith(COMBAT):
        return [400, 503]
    return [400, 401, 403, 404, 409, *([413] if route.method == "POST" else []), 422, 429, 503]


def _parameters(route: Route, schemas: dict[Any, Json], components: Json) -> list[Json]:
    text = {"type": "string"}
    names = re.findall(r"\{(\w+)\}", route.path)
    parameters = [{"name": name, "in": "path", "required": True, "schema": text} for name in names]
    if route.query:
        query = _resolved(schemas[route.query], components)
        for name, schema in query["properties"].items():
            # An absent parameter is not a null one.
            kinds = [kind for kind in schema.get("anyOf", [schema]) if kind != {"type": "null"}]
            schema = kinds[0] if len(kinds) == 1 else {"anyOf": kinds}
            parameters.append(
                {"name": name, "in": "query", "required": name in query["required"], "schema": schema}
            )
    if route.method != "GET":
        parameters.append(
            {"name": "Idempotency-Key", "in": "header", "schema": text | {"minLength": 1, "maxLength": 255}}
        )
    if any(isinstance(it, type) and issubclass(it, SHORTENED) for it in (route.answer, *route.other_answers)):
        parameters.append(_PREFER)
    return parameters


def _body(route: Route, schema: Json, components: Json) -> tuple[Json, bool]:
    """The body's schema, and whether there must be one."""
    body = _resolved(schema, components)
    required = [field for field in body.get("required", ()) if field != "command"]
    if "required" in body:
        body["required"] = required  # the route says which command it is
    if not route.batch:
        return schema, bool(required)
    item = _resolved(body["properties"]["items"]["items"], components)
    own = {field: kind for field, kind in body["properties"].items() if field not in ("items", "command")}
    single = item | {
        "title": f"One{item['title']}",
        "properties": item["properties"] | own,
        "required": [*item["required"], *(field for field in required if field != "items")],
    }
    return {"anyOf": [single, schema]}, True
