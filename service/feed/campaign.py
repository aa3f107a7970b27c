"""One reader's feed of a campaign and its fights.

The logs have no common order, so the reader has a place in each, and is brought forward at its own pace.
A fight is taken up where the campaign's log first tells the reader of it.
"""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Sequence
from contextlib import suppress

from events.log.base import Event
from events.log.campaign import FightBooked, FightStarted
from events.log.values import Json
from events.refusal import Missing
from projections.state.combat import Seat
from projections.views.visibility import viewer_at
from rules.campaign.seats import seat_in_fight
from service.auth.authenticator import Unauthorised, is_open_to_seats
from service.campaign.fights import fight_of
from service.campaign.upkeep import settle, share_seats
from service.combat.repository import LoadedCombat
from service.combat.teller import Teller
from service.feed import broadcast, frames
from service.feed.cursor import MAX_FIGHTS, Cursor, Place
from service.feed.subscriber import Subscriber
from service.runtime.services import Services

CLOSED_FIGHTS_KEPT = 3  # a closed fight can still be renamed, linked to its next, or erased


class CampaignFeed:
    """The frames for a subscriber that was admitted to `campaign`, from `cursor` on.

    Without a cursor, and after a reset, it begins at the start, or at the present if `history` is false.
    """

    def __init__(
        self,
        services: Services,
        subscriber: Subscriber,
        campaign: LoadedCombat,
        cursor: Cursor | None,
        *,
        history: bool,
    ) -> None:
        self._services, self._combats = services, services.combats
        self._subscriber, self._seat = subscriber, subscriber.seat
        self._campaign, self._history = campaign, history
        self._cursor, self._is_new = cursor or Cursor({campaign.id: Place()}), cursor is None
        self._shown: dict[str, LoadedCombat] = {}  # by log: the last state that this connection sent
        self._woken = asyncio.Event()
        self._wakeups: dict[str, _Wakeup] = {}

    async def frames(self) -> AsyncGenerator[bytes, None]:
        yield frames.OPENING
        try:
            while True:
                next_beat = time.monotonic() + broadcast.QUIET_SECONDS
                while time.monotonic() < next_beat:
                    async for chunk in self._step():
                        yield chunk
                    with suppress(TimeoutError):
                        async with asyncio.timeout(next_beat - time.monotonic()):
                            await self._woken.wait()
                yield frames.heartbeat(self._campaign)
                # A wake-up may have been lost, or a worker may have died before it told the campaign.
                await settle(self._services, self._campaign)
                for wakeup in self._wakeups.values():
                    wakeup.set()
        except (Unauthorised, Missing) as refusal:
            yield frames.end(refusal)
        finally:
            self._listen_to([])

    async def _step(self) -> AsyncIterator[bytes]:
        """What is new in the fights, and then in the campaign, as far as the next fight to take up."""
        self._woken.clear()
        # Read before the fights, so that a fight's last events come before its settling.
        campaign = self._campaign = await self._admitted()
        self._seat = self._seat and campaign.combat.table.seats[self._seat.id]
        if is_stale := await self._is_stale(campaign, self._seat):
            self._cursor, self._shown = Cursor({campaign.id: Place()}), {}
        if (is_stale or self._is_new) and not self._history:
            await self._skip_to_the_present()
        self._is_new = False
        if is_stale:
            yield frames.at(self._cursor, "reset", detail=frames.STARTS_AGAIN)
        self._listen_to(list(self._cursor.places))
        has_news = self._has_news(campaign)
        for id in self._cursor.fights:
            if self._wakeups[id].take() or has_news:
                async for chunk in self._fight_news(id):
                    yield chunk
        if has_news:
            async for chunk in self._campaign_news():
                yield chunk

    async def _admitted(self) -> LoadedCombat:
        """The campaign as it stands, or a refusal if the subscriber may no longer follow it."""
        authenticator, caller = self._services.authenticator, self._subscriber.caller
        campaign, _ = await authenticator.admit(caller, await self._combats.current(self._campaign.id))
        if refusal := self._subscriber.refusal_at(campaign):
            raise refusal
        if self._campaign.ticket_key not in ("", campaign.ticket_key):
            raise Unauthorised("The campaign has been removed and imported again.")
        if caller.key and not await authenticator.key_with(caller.digest):
            raise Unauthorised
        return campaign

    async def _is_stale(self, log: LoadedCombat, seat: Seat | None) -> bool:
        """Whether the reader's copy of a log is of another history, or was filtered for other combatants."""
        place = self._cursor.places[log.id]
        if place.seq and place.recast != _recast(seat):
            return True
        return not await broadcast.log_matches(self._combats, log, place.seq, place.receipt)

    def _has_news(self, log: LoadedCombat) -> bool:
        shown = self._shown.get(log.id)
        return shown is None or (shown.head, shown.next) != (log.head, log.next)

    async def _skip_to_the_present(self) -> None:
        ledger = self._campaign.combat.table.ledger
        self._reach(self._campaign, self._seat)
        known = [id for id, booking in ledger.unsettled.items() if booking.started or not self._seat]
        for id in filter(None, [*known, ledger.present][-MAX_FIGHTS:]):
            if fight := await self._fight(id):
                self._reach(fight, self._seat_in(fight))
            else:
                self._cursor.places[id] = Place()

    async def _campaign_news(self) -> AsyncIterator[bytes]:
        campaign, places = self._campaign, self._cursor.places
        async for page in self._unsent(campaign, self._seat):
            for event, sent in page:
                if fight := await self._fight_to_take_up(event):
                    for chunk in self._make_room():
                        yield chunk
                    places[fight] = Place()
                places[campaign.id] = Place(event.seq, _recast(self._seat))
                yield frames.event_at(self._cursor, sent)
                if fight:
                    self._woken.set()
                    return
        yield self._state(campaign, self._seat)

    async def _fight_to_take_up(self, event: Event) -> str | None:
        if not isinstance(event, FightBooked | FightStarted) or event.fight in self._cursor.places:
            return None
        if isinstance(event, FightStarted) and not self._seat:
            # The game master had it from its booking, unless that was skipped or crowded out.
            fight = await self._fight(event.fight)
            return fight.id if fight and not fight.combat.table.closed else None
        return event.fight

    def _make_room(self) -> list[bytes]:
        """Stop following the older closed fights, and the oldest open one if there are too many."""
        shown = self._shown
        over = [id for id in self._cursor.fights if id not in shown or shown[id].combat.table.closed]
        for id in over[:-CLOSED_FIGHTS_KEPT]:
            self._let_go(id)
        if len(self._cursor.fights) < MAX_FIGHTS:
            return []
        if over:
            self._let_go(over[-CLOSED_FIGHTS_KEPT:][0])
            return []
        detail = f"This feed follows {MAX_FIGHTS} fights at most. Follow this one on its own."
        return [self._gone(self._cursor.fights[0], "too_many_fights", detail)]

    async def _fight_news(self, id: str) -> AsyncIterator[bytes]:
        fight, places = await self._fight(id), self._cursor.places
        if fight is None:
            if places[id].seq:  # otherwise it may be booked and not open yet
                yield self._gone(id, "unknown_combat", "This fight has been erased or archived.")
            return
        if not self._has_news(fight):
            return
        await self._admitted()  # after the fight was read, so that nothing follows a revocation
        seat = self._seat_in(fight)
        if await self._is_stale(fight, seat):
            places[id] = Place()
            yield frames.at(self._cursor, "combat_reset", combat=id, detail=frames.STARTS_AGAIN)
        async for page in self._unsent(fight, seat):
            chunk = []
            for event, sent in page:
                places[id] = Place(event.seq, _recast(seat))
                chunk.append(frames.at(self._cursor, "combat_event", combat=id, event=sent))
            yield b"".join(chunk)
        yield self._state(fight, seat)

    async def _unsent(
        self, log: LoadedCombat, seat: Seat | None
    ) -> AsyncIterator[Iterable[tuple[Event, Event | Json]]]:
        """Pages of the events after the reader's place that it may see, each paired with what to send."""
        after, shown = self._cursor.places[log.id].seq, self._shown.get(log.id)
        earlier = shown.combat if shown and shown.combat.seq == after else None
        viewer, teller = viewer_at(log.combat, seat), Teller(self._combats, log, *filter(None, [earlier]))
        async for page in self._combats.events(log, after + 1):
            seen = viewer.among(page)
            sent: Sequence[Event | Json] = await teller.tell(seat, seen) if self._subscriber.told else seen
            yield zip(seen, sent, strict=True)

    async def _fight(self, id: str) -> LoadedCombat | None:
        """A fight of the campaign, if the reader may see it. A cursor can name any."""
        fight = await fight_of(self._services, self._campaign, id)
        if fight is None or (self._seat and not is_open_to_seats(fight.combat)):
            return None
        return await share_seats(self._services, fight) if self._seat else fight

    def _seat_in(self, fight: LoadedCombat) -> Seat | None:
        return self._seat and seat_in_fight(fight.combat, self._seat)

    def _reach(self, log: LoadedCombat, seat: Seat | None) -> None:
        self._cursor.places[log.id] = Place(log.combat.seq, _recast(seat), log.head)

    def _state(self, log: LoadedCombat, seat: Seat | None) -> bytes:
        self._reach(log, seat)
        self._shown[log.id] = log
        return frames.state_at(self._cursor, log, seat)

    def _gone(self, id: str, code: str, detail: str) -> bytes:
        self._let_go(id)
        return frames.at(self._cursor, "combat_gone", combat=id, code=code, detail=detail)

    def _let_go(self, id: str) -> None:
        del self._cursor.places[id]
        self._shown.pop(id, None)

    def _listen_to(self, ids: list[str]) -> None:
        wakeups = self._services.store.wakeups
        for id in self._wakeups.keys() - ids:
            wakeups.forget(id, self._wakeups.pop(id))
        for id in ids:
            wakeups.listen(id, self._wakeups.setdefault(id, _Wakeup(self._woken)))


class _Wakeup(asyncio.Event):
    """One log's wake-up, which also sets the one that its feed waits on."""

    def __init__(self, feed: asyncio.Event) -> None:
        super().__init__()
        self._feed = feed

    def set(self) -> None:
        super().set()
        self._feed.set()

    def take(self) -> bool:
        """Whether it was set. It is then cleared."""
        was_set = self.is_set()
        self.clear()
        return was_set


def _recast(seat: Seat | None) -> int:
    return seat.recast if seat else 0
