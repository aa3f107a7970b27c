"""Idempotency records for the few requests that append to no log. Each is kept for a day."""

from typing import Any, NamedTuple

from redis.exceptions import NoPermissionError

from events.store.key_names import once_key, unprefixed_once_key

KEPT_SECONDS = 24 * 3600


class OnceRecord(NamedTuple):
    """What to remember of a request: its id, and the outcome that a repeat must get."""

    request: str
    outcome: bytes


class OnceRecords:
    def __init__(self, redis: Any) -> None:
        self._redis = redis
        self._may_read_unprefixed = True

    async def find(self, request: str) -> bytes | None:
        """The outcome that is recorded for a request."""
        outcome: bytes | None = await self._redis.get(once_key(request))
        return outcome or await self._find_unprefixed(request)

    async def keep(self, record: OnceRecord) -> bytes:
        """Record an outcome unless the request has one, and return the one that stands."""
        earlier = await self.find(record.request) or await self._redis.set(
            once_key(record.request), record.outcome, ex=KEPT_SECONDS, nx=True, get=True
        )
        return earlier or record.outcome

    async def _find_unprefixed(self, request: str) -> bytes | None:
        if not self._may_read_unprefixed:
            return None
        try:
            outcome: bytes | None = await self._redis.get(unprefixed_once_key(request))
        except NoPermissionError:
            self._may_read_unprefixed = False  # Asking again would only fill the server's ACL log.
            return None
        return outcome
