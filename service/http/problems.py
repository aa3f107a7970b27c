"""Refusals and failures as RFC 9457 problems."""

from http import HTTPStatus
from typing import Any

import msgspec
import structlog
from litestar import Request, Response
from litestar.exceptions import HTTPException
from msgspec import Struct

from events.refusal import Forbidden, Illegal, Malformed, Missing, Refusal, WrongMoment
from events.store import STORE_ERRORS, cause_of
from service.auth.authenticator import Unauthorised
from service.roster.errors import RosterRemark, RowsRefused
from service.runtime.local.diagnosis import is_disk_full
from service.runtime.overload import TooLarge, TooMany
from service.runtime.settings import Settings

MEDIA_TYPE = "application/problem+json"


_STATUS: dict[type[Refusal], int] = {
    Malformed: 400,
    Unauthorised: 401,
    Forbidden: 403,
    Missing: 404,
    WrongMoment: 409,
    TooLarge: 413,
    Illegal: 422,
    TooMany: 429,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}
_REWORDED = {413: "Request Entity Too Large", 422: "Unprocessable Entity"}  # by Python 3.13


class Problem(Struct, frozen=True, omit_defaults=True):
    """An error, as an RFC 9457 problem.

    `code` is stable, so programs can rely on it. `field` is the path of the value that was wrong, and `rule`
    is the id of the game rule that refused the request. `errors` lists what is wrong in a roster's rows.
    """

    type: str
    title: str
    status: int
    code: str
    detail: str
    field: str | None = None
    rule: str | None = None
    errors: list[RosterRemark] = []


def phrase_of(status: int) -> str:
    """The name of an HTTP status, the same under every version of Python."""
    return _REWORDED.get(status) or HTTPStatus(status).phrase


def answer_failure(settings: Settings, request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    """The problem response for any exception that a request raised."""
    headers: dict[str, str] = {}
    if isinstance(error, Refusal):
        status, refusal = next(_STATUS[kind] for kind in type(error).__mro__ if kind in _STATUS), error
    elif isinstance(error, STORE_ERRORS):
        # The private Redis exits when it cannot write, so its error is only a lost connection.
        disk_full = settings.private_store and is_disk_full(settings.private_store)
        cause = "The store's disk is full." if disk_full else cause_of(error)
        structlog.get_logger().warning("store_away", cause=type(error).__name__, detail=cause)
        detail = f"{cause} Try again, with the same Idempotency-Key if there was one."
        status, refusal = 503, Refusal("store_away", detail)
    elif isinstance(error, HTTPException) and error.status_code < 500:
        status, headers = error.status_code, error.headers or {}
        phrase = phrase_of(status)
        detail = f"{phrase}: {request.scope.get('method')} {request.scope['path']}. The routes are at /docs."
        refusal = Refusal(phrase.lower().replace(" ", "_"), detail)
    else:
        structlog.get_logger().error("failed", exc_info=error)
        status, refusal = 500, Refusal("internal_error", "The service failed. Its log has the cause.")
    problem = Problem(
        type="about:blank",
        title=phrase_of(status),
        status=status,
        code=refusal.code,
        detail=refusal.detail,
        field=refusal.field,
        rule=refusal.rule,
        errors=refusal.errors if isinstance(refusal, RowsRefused) else [],
    )
    headers |= _HEADERS.get(status, {})
    return Response(msgspec.json.encode(problem), status_code=status, media_type=MEDIA_TYPE, headers=headers)
