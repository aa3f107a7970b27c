"""One open connection to the feed, and what is waiting to be sent on it."""

import asyncio
import time

from projections.state.combat import Seat
from service.auth.authenticator import Caller, Unauthorised
from service.combat.repository import LoadedCombat

MAX_BYTES_BEHIND = 1024 * 1024


class Reader:
    """`seat` is None for a game master's view. `until` is when its ticket expires, if it came with one."""

    def __init__(self, caller: Caller, seat: Seat | None, until: int | None) -> None:
        self.caller, self.seat, self.until = caller, seat, until
        self.dropped = asyncio.Event()
        self._waiting: list[bytes] = []
        self._behind = 0
        self._news = asyncio.Event()
        self._ended = False

    def barred_from(self, loaded: LoadedCombat) -> Unauthorised | None:
        if self.seat and loaded.combat.table.seats.get(self.seat.id) != self.seat:
            return Unauthorised("This seat has been revoked, or given a new token.")
        if self.until and self.until <= time.time():
            return Unauthorised("That ticket has expired.")
        return None

    def put(self, frames: bytes) -> None:
        """Never waits, so a slow reader holds up nobody. Dropped, it can come back where it left off."""
        if self._behind > MAX_BYTES_BEHIND:
            self.dropped.set()
        elif not self._ended:
            self._waiting.append(frames)
            self._behind += len(frames)
            self._news.set()

    def end(self, last_words: bytes = b"") -> None:
        self.put(last_words)
        self._ended = True

    def __aiter__(self) -> "Reader":
        return self

    async def __anext__(self) -> bytes:
        if self._ended and not self._waiting:
            raise StopAsyncIteration
        await self._news.wait()
        self._news.clear()
        frames, self._waiting, self._behind = self._waiting, [], 0
        return b"".join(frames)
