"""A queue of the requests that write to one combat."""

import asyncio

from events.store import STORE_ERRORS


class WriteQueue:
    """Lets one request at a time write to a combat, inside `async with`.

    When the store fails one request, those that are waiting fail too, or each would wait out its own timeout.
    """

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._failures = 0
        self._failure = Exception()  # the latest

    async def __aenter__(self) -> None:
        failures_on_arrival = self._failures
        await self._lock.acquire()
        if self._failures > failures_on_arrival:
            self._lock.release()
            raise self._failure

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, STORE_ERRORS):
            self._failures += 1
            self._failure = error
        self._lock.release()
