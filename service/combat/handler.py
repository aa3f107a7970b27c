"""A request goes round once: load, decide, append, answer. Nothing is answered before it is stored."""

import secrets
from collections.abc import Awaitable, Callable, Iterable
from functools import lru_cache

from msgspec import Struct

from events.log.base import Event
from events.log.chain import GENESIS
from events.log.games import vocabulary_of
from events.log.table import Forked, Opened, SeatAdded, SeatReissued
from events.log.values import COMBAT_ID_LENGTH, GM
from events.refusal import Illegal, Refusal, WrongMoment
from events.store import Answered
from projections.state.combat import AnyCombat, Seat
from projections.state.snapshot import freeze, is_due
from service.auth.authenticator import Caller, Doorkeeper, digest_of, holder, token_field
from service.combat.queue import Turns
from service.combat.repository import CACHED_COMBATS, Combats, Live
from service.combat.snapshots import make_room
from service.combat.unit_of_work import Batch

_ISSUING = frozenset((Opened, Forked, SeatAdded, SeatReissued))

# Decides a request's commands. It is run again if another worker got in first, so it has no other effect.
Plan = Callable[[Batch], Awaitable[object]]


class KeyReused(Illegal):
    def __init__(self) -> None:
        detail = "That Idempotency-Key was used for another request."
        super().__init__("idempotency_key_reused", detail, field="Idempotency-Key")


class Order(Struct, frozen=True):
    """Who asks; and, if the request may be repeated, its idempotency key and a digest of what it asks."""

    caller: Caller
    key: str | None = None
    digest: str = ""

    @property
    def record(self) -> str | None:
        return digest_of(f"{self.caller.digest}/{self.key}")[:32] if self.key else None

    def new_combat_id(self) -> str:
        """A repeated opening must find the combat that it opened."""
        random = self.caller.derive("combat", self.key) if self.key else secrets.token_hex()
        return random[:COMBAT_ID_LENGTH]


class Done(Struct, frozen=True):
    """`tokens` are those that the events call for, by seat id or `gm`."""

    combat: AnyCombat
    events: list[Event]
    receipt: str
    seat: Seat | None
    tokens: dict[str, str]


class Commander:
    def __init__(self, combats: Combats, doorkeeper: Doorkeeper) -> None:
        self._combats = combats
        self._store = combats.store
        self._doorkeeper = doorkeeper
        # Forgetting a queue in use is safe: the append checks the head, as it does between workers.
        self._turns_at = lru_cache(CACHED_COMBATS)(lambda id: Turns())

    async def execute(self, id: str, order: Order, plan: Plan) -> Done:
        """Takes one combat's requests in turn. If another worker wins, catches up and decides again."""
        async with self._turns_at(id).take():
            live = await self._combats.cached(id)
            while True:
                live, seat = await self._doorkeeper.admit(order.caller, live)
                try:
                    batch = Batch(self._combats, live if live.has_seed else await self._writable(live), seat)
                    await batch.follow(plan)
                except Refusal:
                    # A repeat of a success is often illegal by now, and the cache may be behind.
                    if repeat := await self._repeat(id, order, seat):
                        return repeat
                    stale, live = live, await self._combats.current(id)
                    if (live.head, live.ticket_key) == (stale.head, stale.ticket_key):
                        raise
                    continue
                if done := await self._append(id, order, batch):
                    return done
                live = await self._combats.current(id)

    async def create(self, id: str, order: Order, plan: Plan) -> Done:
        """Begin the log of a new combat."""
        # First, though the append would tell too: a repeat needs no room in Redis, and no fork's whole log.
        if repeat := await self._repeat(id, order, None):
            return repeat
        batch = Batch(self._combats, None, None)
        await batch.follow(plan)
        batch.new_secrets["ticket_key"] = secrets.token_hex()
        done = await self._append(id, order, batch)
        if done is None:
            raise WrongMoment("combat_exists", f"There is a combat `{id}` already.")
        return done

    async def _writable(self, live: Live) -> Live:
        live = await self._combats.with_fresh_secrets(live)
        if not live.has_seed:
            raise WrongMoment("read_only", "An imported combat is read-only. Fork it to play on.")
        return live

    async def _append(self, id: str, order: Order, batch: Batch) -> Done | None:
        combat, base, (events, records) = batch.combat, batch.live, batch.sealed()
        head, new_secrets, nonce, tokens = records[-1].hash, batch.new_secrets, "", {}
        if holders := _holders(events):
            nonce = secrets.token_hex(16)
            minted = _mint(id, order.caller, nonce, holders)
            new_secrets |= {token_field(token): held_by for held_by, token in minted.items()}
            tokens = _by_seat(minted)
        record = order.record
        snapshot = b""
        if base is None or is_due(combat, base.combat.seq):
            snapshot = freeze(combat, head)
        if base and snapshot:
            await make_room(self._store, id, snapshot, combat.seq)
        stored = await self._store.append(
            id,
            base.head if base else GENESIS,
            records,
            earlier=batch.inherited,
            ticket_key=base.ticket_key if base else "",
            request=(record, Answered(order.digest, events[0].seq, combat.seq, nonce)) if record else None,
            secrets=new_secrets,
            snapshot=snapshot,
        )
        if isinstance(stored, Answered):
            return await self._answer_again(id, order, batch.seat, stored)
        if not stored:
            return None
        self._combats.remember(
            base.followed_by(combat, head, new_secrets) if base else Live(combat, head, new_secrets)
        )
        return Done(combat, events, head, batch.seat, tokens)

    async def _repeat(self, id: str, order: Order, seat: Seat | None) -> Done | None:
        answered = await self._store.answered(id, order.record) if order.record else None
        return await self._answer_again(id, order, seat, answered) if answered else None

    async def _answer_again(self, id: str, order: Order, seat: Seat | None, answered: Answered) -> Done:
        if answered.digest != order.digest:
            raise KeyReused
        combat, receipt = await self._combats.load(id, answered.last)
        decode = vocabulary_of(combat.table.ruleset).decode
        pages = self._store.pages(id, answered.first, answered.last)
        events = [decode(record.data) async for page in pages for record in page]
        tokens = _by_seat(_mint(id, order.caller, answered.nonce, _holders(events)))
        return Done(combat, events, receipt, seat, tokens)


def _holders(events: Iterable[Event]) -> list[str]:
    """Whom these events call for a token for."""
    return [
        holder(event.seat, event.seq) if isinstance(event, SeatAdded | SeatReissued) else GM
        for event in events
        if type(event) in _ISSUING
    ]


def _mint(id: str, caller: Caller, nonce: str, holders: list[str]) -> dict[str, str]:
    """Tokens follow from the caller's own and a stored nonce, so a repeat gets the same ones."""
    return {held_by: f"{id}.{caller.derive('token', nonce, held_by)[:40]}" for held_by in holders}


def _by_seat(minted: dict[str, str]) -> dict[str, str]:
    return {held_by.partition(":")[0]: token for held_by, token in minted.items()}
