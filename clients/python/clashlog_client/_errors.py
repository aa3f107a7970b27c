"""The client's errors, and which one an answer stands for."""

import httpx

from clashlog_client.types import Json


class ClashlogError(Exception):
    """The service refused. `code` is stable, and the message is fit to show to a player."""

    def __init__(self, status: int, problem: Json) -> None:
        super().__init__(status, problem)
        self.status = status
        self.code: str = problem.get("code", "unexpected_answer")
        self.detail: str = problem.get("detail", f"The service answered with status {status}.")
        self.field: str | None = problem.get("field")
        self.rule: str | None = problem.get("rule")
        self.errors: list[Json] = problem.get("errors", [])
        self.retry_after = 0
        """The seconds that the service asked us to wait."""
        self.idempotency_key: str | None = None
        """Send the same command with this key, and it is carried out once at most."""

    def __str__(self) -> str:
        return self.detail


class Malformed(ClashlogError):
    """400, 413: the request cannot be read."""


class Unauthorized(ClashlogError):
    """401: the token is wrong, or has been revoked."""


class Forbidden(ClashlogError):
    """403: this token may not do that."""


class Missing(ClashlogError):
    """404: there is no such thing, or this token may not know of it."""


class WrongMoment(ClashlogError):
    """409: the prompt is stale, or the combat is not ready for this."""


class Illegal(ClashlogError):
    """422: not allowed. `rule` names the rule, where one refused."""


class Unavailable(ClashlogError):
    """No answer came (status 0), or the service is busy or away. A command may have been carried out."""


_BY_STATUS: dict[int, type[ClashlogError]] = {
    400: Malformed,
    401: Unauthorized,
    403: Forbidden,
    404: Missing,
    409: WrongMoment,
    413: Malformed,
    422: Illegal,
    429: Unavailable,
    502: Unavailable,
    503: Unavailable,
    504: Unavailable,
}


def media_type(response: httpx.Response) -> str:
    header: str = response.headers.get("Content-Type", "")
    return header.partition(";")[0]


def error_for(response: httpx.Response) -> ClashlogError:
    """The error for an answer that was not the one hoped for. It may be a proxy's, and hold no problem."""
    problem = response.json() if media_type(response) == "application/problem+json" else {}
    error = _BY_STATUS.get(response.status_code, ClashlogError)(response.status_code, problem)
    if (seconds := response.headers.get("Retry-After", "")).isdecimal():
        error.retry_after = int(seconds)
    return error
