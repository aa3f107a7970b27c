"""Idempotency records for the few requests that append to no log. Each is kept for a day."""

from typing import Any, NamedTuple

from redis.exceptions import NoPermissionError

from events.store.key_names import outcome_key, unprefixed_outcome_key

KEPT_SECONDS = 24 * 3600


class OutcomeRecord(NamedTuple):
    """The idempotency record of a request with no log: its id, and the outcome that a retry gets."""

    request: str
    outcome: bytes


class OutcomeRecords:
    """The stored outcomes of requests, by request id."""

    def __init__(self, redis: Any) -> None:
        self._redis = redis
        self._may_read_unprefixed = True

    async def find(self, request: str) -> bytes | None:
        """The outcome that is recorded for a request."""
        outcome: bytes | None = await self._redis.get(outcome_key(request))
        return outcome or await self._find_unprefixed(request)

    async def keep(self, record: OutcomeRecord) -> bytes:
        """Record an outcome unless the request has one, and return the one that stands."""
        earlier = await self.find(record.request) or await self._redis.set(
            outcome_key(record.request), record.outcome, ex=KEPT_SECONDS, nx=True, get=True
        )
        return earlier or record.outcome

    async def _find_unprefixed(self, request: str) -> bytes | None:
        if not self._may_read_unprefixed:
            return None
        try:
            outcome: bytes | None = await self._redis.get(unprefixed_outcome_key(request))
        except NoPermissionError:
            self._may_read_unprefixed = False  # Asking again would only fill the server's ACL log.
            return None
        return outcome
