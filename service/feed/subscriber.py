"""One open connection to the feed, and what is waiting to be sent on it."""

import asyncio
import time

from events.log.values import is_campaign
from projections.state.combat import Seat
from service.auth.authenticator import Caller, Unauthorised
from service.combat.repository import LoadedCombat

MAX_BYTES_BEHIND = 1024 * 1024


class Subscriber:
    """One feed's caller and queue of frames. Iterate over it to take the frames.

    `seat` is None for a game master's view. `until` is when its ticket expires, if it came with one.
    `gm_issued` is the combat's own as of when it was let in, if it came with the game master's token.
    With `told`, its events come with their sentences.
    """

    def __init__(
        self,
        caller: Caller,
        seat: Seat | None,
        until: int | None,
        gm_issued: int | None = None,
        *,
        told: bool = False,
    ) -> None:
        self.caller, self.seat, self.until = caller, seat, until
        self.gm_issued, self.told = gm_issued, told
        self.dropped = asyncio.Event()
        self._waiting: list[bytes] = []
        self._queued_bytes = 0
        self._has_frames = asyncio.Event()
        self._ended = False

    def refusal_at(self, loaded: LoadedCombat) -> Unauthorised | None:
        """Why the subscriber may no longer follow the combat in this state, or None if it may."""
        table = loaded.combat.table
        if self.gm_issued not in (None, table.gm_issued):
            return Unauthorised("The game master's token has been replaced.")
        # A campaign answers for its own tokens, whose seats a closed fight may lack.
        if (
            self.seat
            and (table.is_campaign or not is_campaign(self.caller.combat))
            and (self.seat.id not in table.seats or table.seats[self.seat.id].issued != self.seat.issued)
        ):
            return Unauthorised("This seat has been revoked, or given a new token.")
        if self.until and self.until <= time.time():
            return Unauthorised("That ticket has expired.")
        return None

    def is_recast_at(self, loaded: LoadedCombat) -> bool:
        """Whether its seat has other combatants in this state, and so sees another past than it was sent."""
        seats = loaded.combat.table.seats
        return self.seat is not None and seats.get(self.seat.id, self.seat).recast != self.seat.recast

    def put(self, frames: bytes) -> None:
        """Queue frames, or drop the subscriber if it is too far behind. It can reconnect where it left off.

        This never waits, so a slow subscriber holds up nobody.
        """
        if self._queued_bytes > MAX_BYTES_BEHIND:
            self.dropped.set()
        elif not self._ended:
            self._waiting.append(frames)
            self._queued_bytes += len(frames)
            self._has_frames.set()

    def end(self, last_frame: bytes = b"") -> None:
        self.put(last_frame)
        self._ended = True

    def __aiter__(self) -> "Subscriber":
        return self

    async def __anext__(self) -> bytes:
        if self._ended and not self._waiting:
            raise StopAsyncIteration
        await self._has_frames.wait()
        self._has_frames.clear()
        frames, self._waiting, self._queued_bytes = self._waiting, [], 0
        return b"".join(frames)
