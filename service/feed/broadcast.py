"""One combat's feed in one worker. New events are read once, and written out once for each seat."""

import asyncio
import time
from contextlib import suppress
from functools import cache

import structlog

from events.log.base import Event
from events.refusal import Missing
from events.store import STORE_ERRORS, Wakeups
from projections.state.combat import Seat
from service.auth.authenticator import Unauthorised
from service.combat.repository import CombatRepository, LoadedCombat
from service.feed import frames
from service.feed.reader import Reader

# After so long with no wake-up it looks anyway, in case one was lost, and sends a heartbeat.
QUIET_SECONDS = 10.0


class Broadcast:
    """Every reader in `readers` has been given all that it may see, up to `live`."""

    def __init__(self, combats: CombatRepository, wakeups: Wakeups, loaded: LoadedCombat) -> None:
        self.loaded = loaded
        self.readers: set[Reader] = set()
        self._combats, self._wakeups = combats, wakeups
        self._turn = asyncio.Lock()
        self._spoke = time.monotonic()
        self._stopped = False
        self._task = asyncio.create_task(self._run())

    def stop(self) -> None:
        self._stopped = True  # a cancellation that lands inside a Redis call can be swallowed
        self._task.cancel()
        self._wakeups.forget(self.loaded.id)

    async def catch_up(self) -> None:
        async with self._turn:
            was, loaded = self.loaded, await self._combats.current(self.loaded.id)
            if was.ticket_key not in ("", loaded.ticket_key):
                self._end(b"")  # it was removed and imported again, so each reader must be let in anew
            run = await self._run_between(was, loaded)
            await self._show_out(loaded)
            self.loaded = loaded
            if run is None:
                self._end(frames.RESET)
            elif run:
                self._tell(run)

    async def _run(self) -> None:
        bell = asyncio.Event()
        while not self._stopped:
            try:
                self._wakeups.listen(self.loaded.id, bell)
                await self._wait_for(bell)
                await self.catch_up()
            except Missing as gone:
                self._end(frames.end(gone))
            except Exception as error:
                # Hang up, so that readers know that they are not live, and may reach a worker that is.
                trace = {} if isinstance(error, (*STORE_ERRORS, OSError)) else {"exc_info": error}
                structlog.get_logger().warning("feed_failed", cause=type(error).__name__, **trace)
                self._end(b"")
                await asyncio.sleep(1)
            if time.monotonic() >= self._spoke + QUIET_SECONDS:
                self._spoke, heartbeat = time.monotonic(), frames.heartbeat(self.loaded)
                for reader in self.readers:
                    reader.put(heartbeat)

    async def _wait_for(self, bell: asyncio.Event) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._spoke + QUIET_SECONDS - time.monotonic()):
                await bell.wait()
        bell.clear()

    async def _run_between(self, was: LoadedCombat, loaded: LoadedCombat) -> list[Event] | None:
        """None if `live` does not follow from `was`, as after a failover that lost writes."""
        if loaded.head == was.head:
            return []
        if not await holds(self._combats, loaded, was.combat.seq, was.head):
            return None
        return [event async for page in self._combats.events(loaded, was.combat.seq + 1) for event in page]

    async def _show_out(self, loaded: LoadedCombat) -> None:
        """Before anything new is told, so that a revoked reader hears none of it."""
        in_use = {reader.caller.digest for reader in self.readers if reader.caller.scope == "read"}
        revoked = await self._combats.store.access_keys.missing_among(in_use)
        for reader in list(self.readers):
            refusal = Unauthorised() if reader.caller.digest in revoked else reader.barred_from(loaded)
            if refusal:
                self.readers.remove(reader)
                reader.end(frames.end(refusal))

    def _tell(self, run: list[Event]) -> None:
        @cache
        def told_to(seat: Seat | None) -> bytes:
            return frames.events(self.loaded, seat, run) + frames.state(self.loaded, seat)

        self._spoke = time.monotonic()
        for reader in self.readers:
            reader.put(told_to(reader.seat))

    def _end(self, last_words: bytes) -> None:
        while self.readers:
            self.readers.pop().end(last_words)


async def holds(combats: CombatRepository, loaded: LoadedCombat, seq: int, receipt: str | None) -> bool:
    """Whether the log up to `live` reaches `seq`, and has this hash there."""
    if seq > loaded.combat.seq:
        return False
    if not receipt or not seq:
        return True
    if seq == loaded.combat.seq:
        return receipt == loaded.head
    return [record.hash for record in await combats.store.read(loaded.id, seq, seq)] == [receipt]
