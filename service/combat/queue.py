"""A queue of the requests that write to one combat."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from events.store import STORE_ERRORS


class WriteQueue:
    """Lets one request at a time write to a combat.

    When the store fails one request, those that are waiting fail too, or each would wait out its own timeout.
    """

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._failures = 0
        self._failure = Exception()  # the latest

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        failures_on_arrival = self._failures
        async with self._lock:
            if self._failures > failures_on_arrival:
                raise self._failure
            try:
                yield
            except STORE_ERRORS as error:
                self._failures += 1
                self._failure = error
                raise
