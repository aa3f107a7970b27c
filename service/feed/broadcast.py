"""One combat's feed in one worker. New events are read once, and written out once for each seat."""

import asyncio
import time

import structlog

from events.log.base import Event
from events.refusal import Missing
from events.store import STORE_ERRORS
from projections.state.combat import Seat
from service.auth.authenticator import Unauthorised
from service.combat.repository import CombatRepository, LoadedCombat
from service.combat.teller import Teller
from service.feed import frames
from service.feed.subscriber import Subscriber
from service.runtime.services import Services

# After so long with no wake-up it looks anyway, in case one was lost, and sends a heartbeat.
# Two heartbeats fit in the ten seconds within which the table page must notice a dead connection.
QUIET_SECONDS = 4.0


class Broadcast:
    """Sends a combat's new events to its `subscribers`, who each have all they may see up to `loaded`."""

    def __init__(self, services: Services, loaded: LoadedCombat) -> None:
        self.loaded = loaded
        self.subscribers: set[Subscriber] = set()
        self._combats, self._wakeups = services.combats, services.store.wakeups
        self._authenticator = services.authenticator
        # Its campaign too, where a token may be revoked.
        self._watched = [id for id in (loaded.id, loaded.combat.table.campaign) if id]
        self._wakeup = asyncio.Event()
        self._lock = asyncio.Lock()
        self._last_sent = time.monotonic()
        self._stopped = False
        self._task = asyncio.create_task(self._run())

    def stop(self) -> None:
        self._stopped = True  # a cancellation that lands inside a Redis call can be swallowed
        self._task.cancel()
        for id in self._watched:
            self._wakeups.forget(id, self._wakeup)

    async def catch_up(self) -> None:
        """Read the events after `loaded`, and send them to the subscribers."""
        async with self._lock:
            previous, loaded = self.loaded, await self._combats.current(self.loaded.id)
            if previous.ticket_key not in ("", loaded.ticket_key):
                self._end(b"")  # it was removed and imported again, so each subscriber must be let in anew
            events = await self._events_between(previous, loaded)
            await self._drop_revoked(loaded)
            told: dict[Seat | None, bytes] = {}
            # Others may subscribe during each wait, and they too must be checked and told.
            while events and (untold := {it.seat for it in self.subscribers if it.told} - told.keys()):
                teller = Teller(self._combats, loaded, previous.combat)
                for seat in untold:
                    told[seat] = frames.told(await teller.tell(seat, events))
                await self._drop_revoked(loaded)
            self.loaded = loaded
            if events is None:
                self._end(frames.RESET)
            elif events or loaded.next != previous.next:
                self._send(events, told)

    async def _run(self) -> None:
        while not self._stopped:
            try:
                for id in self._watched:
                    self._wakeups.listen(id, self._wakeup)
                await self._wait_for(self._wakeup)
                await self.catch_up()
            except Missing as gone:
                self._end(frames.end(gone))
            except Exception as error:
                # Hang up, so that subscribers know that they are not live, and may reach a worker that is.
                trace = {} if isinstance(error, (*STORE_ERRORS, OSError)) else {"exc_info": error}
                structlog.get_logger().warning("feed_failed", cause=type(error).__name__, **trace)
                self._end(b"")
                await asyncio.sleep(1)
            if time.monotonic() >= self._last_sent + QUIET_SECONDS:
                self._last_sent, heartbeat = time.monotonic(), frames.heartbeat(self.loaded)
                for subscriber in self.subscribers:
                    subscriber.put(heartbeat)

    async def _wait_for(self, wakeup: asyncio.Event) -> None:
        quiet = self._last_sent + QUIET_SECONDS - time.monotonic()
        timer = asyncio.get_running_loop().call_later(quiet, wakeup.set)
        await wakeup.wait()
        timer.cancel()
        wakeup.clear()

    async def _events_between(self, previous: LoadedCombat, loaded: LoadedCombat) -> list[Event] | None:
        """The events between two states. None if they are of different histories, as after a failover."""
        if loaded.head == previous.head:
            return []
        if not await log_matches(self._combats, loaded, previous.combat.seq, previous.head):
            return None
        return [
            event async for page in self._combats.events(loaded, previous.combat.seq + 1) for event in page
        ]

    async def _drop_revoked(self, loaded: LoadedCombat) -> None:
        """End the feeds of revoked or changed seats. It runs before new events are sent, so they get none."""
        in_use = {subscriber.caller.digest for subscriber in self.subscribers if subscriber.caller.key}
        revoked = await self._combats.store.access_keys.missing_among(in_use)
        revoked |= await self._revoked_in_campaign(loaded)
        for subscriber in list(self.subscribers):
            refusal = Unauthorised() if subscriber.caller.digest in revoked else subscriber.refusal_at(loaded)
            if refusal:
                self.subscribers.remove(subscriber)
                subscriber.end(frames.end(refusal))
            elif subscriber.is_recast_at(loaded):
                self.subscribers.remove(subscriber)
                subscriber.end(frames.RECAST)

    async def _revoked_in_campaign(self, loaded: LoadedCombat) -> set[str]:
        """The digests of those subscribers' tokens that a campaign gave out and has ended."""
        revoked = set()
        callers = {it.caller.digest: it.caller for it in self.subscribers}
        for digest, caller in callers.items():
            try:
                if caller.combat != loaded.id:
                    await self._authenticator.check_combat_token(caller)
            except Unauthorised:
                revoked.add(digest)
        return revoked

    def _send(self, events: list[Event], told: dict[Seat | None, bytes]) -> None:
        self._last_sent = time.monotonic()
        written: dict[tuple[Seat | None, bool], bytes] = {}
        for subscriber in self.subscribers:
            seat, is_told = key = subscriber.seat, subscriber.told
            if key not in written:
                news = told.get(seat, b"") if is_told else frames.events(self.loaded, seat, events)
                written[key] = news + frames.state(self.loaded, seat)
            subscriber.put(written[key])

    def _end(self, last_frame: bytes) -> None:
        while self.subscribers:
            self.subscribers.pop().end(last_frame)


async def log_matches(combats: CombatRepository, loaded: LoadedCombat, seq: int, receipt: str | None) -> bool:
    """Whether the log reaches `seq`, and its hash there starts with `receipt` if that is given."""
    if seq > loaded.combat.seq:
        return False
    return not receipt or not seq or (await combats.hash_at(loaded, seq)).startswith(receipt)
