"""The store's errors, and a sentence for each that says its cause."""

from redis import exceptions

# For `except` and `isinstance`: the client's two families of errors have no common base.
STORE_ERRORS = (exceptions.RedisError, exceptions.RedisClusterException)

# Redis answered, and said no: it is full or read-only, for example.
CommandRefused = exceptions.ResponseError


class BadUrl(ValueError):
    """The Redis URL is malformed, or has an option that the store cannot work with."""


class NotReplicated(exceptions.RedisError):
    """The master has the write, but too few replicas confirmed it in time."""


class UnfitServer(exceptions.RedisError):
    """Redis answers, but its version, mode or ACL would make requests fail. The message says which."""


_CAUSES: dict[type[Exception], str] = {
    NotReplicated: "Too few of the store's replicas confirmed the write.",
    exceptions.OutOfMemoryError: "The store's memory is full.",
    exceptions.ReadOnlyError: "The store is read-only.",
    exceptions.AuthenticationError: "The store refused the service's password.",
    exceptions.NoPermissionError: "The store's ACL denies the service a command.",
}


def cause_of(error: Exception) -> str:
    """A sentence that says why the store failed. It holds no address or data, so any caller may see it."""
    if isinstance(error, UnfitServer):
        return str(error)
    if "MISCONF" in str(error):  # Redis refuses writes since it could not save the last ones.
        return "The store cannot write to its disk, which may be full."
    causes = (cause for kind, cause in _CAUSES.items() if isinstance(error, kind))
    return next(causes, "The store did not answer.")
