"""When a request is sent again, and how soon."""

import math
import random
from types import TracebackType

import httpx

from clashlog_client._errors import ClashlogError, Unavailable

FIRST_PAUSE = 0.25
LONGEST_PAUSE = 5.0
_NO_ANSWER = (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError, httpx.ProxyError)


class Retries:
    """A context for each try of one request. It swallows a failure that is worth another try."""

    def __init__(self, limit: float = math.inf, idempotency_key: str | None = None) -> None:
        self._left, self._key = limit, idempotency_key
        self.start_over()

    def start_over(self) -> None:
        """Go back to the shortest pause."""
        self._backoff, self._retry_after = FIRST_PAUSE, 0

    def pause(self) -> float:
        """The seconds until the next try: longer each time, and not in step with other clients."""
        seconds = self._retry_after + self._backoff * random.uniform(0.5, 1)
        self._backoff, self._retry_after = min(2 * self._backoff, LONGEST_PAUSE), 0
        return seconds

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        if isinstance(error, _NO_ANSWER):
            silence = Unavailable(0, {"code": "no_answer", "detail": "The service did not answer."})
            if not self._allows_another(silence):
                raise silence from error
            return True
        return isinstance(error, ClashlogError) and self._allows_another(error)

    def _allows_another(self, error: ClashlogError) -> bool:
        error.idempotency_key, self._retry_after = self._key, error.retry_after
        self._left -= 1
        return isinstance(error, Unavailable) and self._left >= 0
