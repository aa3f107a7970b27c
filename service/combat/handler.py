"""The command path: load the combat, decide the commands, append their events, and only then answer."""

import secrets
from collections.abc import Awaitable, Callable, Iterable
from functools import lru_cache

from msgspec import Struct

from events.log.base import Event
from events.log.chain import GENESIS
from events.log.games import codec_of
from events.log.table import Forked, GmTokenReissued, Opened, SeatAdded, SeatReissued
from events.log.values import COMBAT_ID_LENGTH
from events.refusal import Illegal, Refusal, WrongMoment
from events.store import OWNER, AppendRecord
from projections.state.combat import AnyCombat, Seat
from projections.state.snapshot import encode_snapshot, is_due
from service.auth.authenticator import Authenticator, Caller, digest_of, gm_holder, holder, token_field
from service.auth.quotas import quotas_of, reserve_combat
from service.combat.queue import WriteQueue
from service.combat.repository import CACHED_COMBATS, CombatRepository, LoadedCombat
from service.combat.snapshots import make_room
from service.combat.unit_of_work import UnitOfWork

_TOKEN_ISSUING_EVENTS = frozenset((Opened, Forked, GmTokenReissued, SeatAdded, SeatReissued))

# Decides a request's commands. It is run again if another worker appends first: no side effects.
Plan = Callable[[UnitOfWork], Awaitable[object]]


class KeyReused(Illegal):
    """An idempotency key came again with a different request."""

    def __init__(self) -> None:
        detail = "That Idempotency-Key was used for another request."
        super().__init__("idempotency_key_reused", detail, field="Idempotency-Key")


class RequestIdentity(Struct, frozen=True):
    """The caller of a request and, if it has an idempotency key, that key and the request's digest."""

    caller: Caller
    key: str | None = None
    digest: str = ""

    @property
    def record(self) -> str | None:
        """The name of the request's idempotency record, or None if it has no key."""
        return digest_of(f"{self.caller.digest}/{self.key}")[:32] if self.key else None

    def new_combat_id(self) -> str:
        """An id for a new combat: random, or derived from the idempotency key so that a retry finds it."""
        random = self.caller.derive("combat", self.key) if self.key else secrets.token_hex()
        return random[:COMBAT_ID_LENGTH]


class CommandResult(Struct, frozen=True):
    """What a stored request produced. `tokens` are the new bearer tokens, by seat id or `gm`."""

    combat: AnyCombat
    events: list[Event]
    receipt: str
    seat: Seat | None
    tokens: dict[str, str]


class CommandHandler:
    """Runs requests that write to a combat, each atomically and at most once per idempotency key."""

    def __init__(self, combats: CombatRepository, authenticator: Authenticator) -> None:
        self._combats = combats
        self._store = combats.store
        self._authenticator = authenticator
        # Forgetting a queue in use is safe: the append checks the head, as it does between workers.
        self._queue_of = lru_cache(CACHED_COMBATS)(lambda id: WriteQueue())

    async def execute(self, id: str, identity: RequestIdentity, plan: Plan) -> CommandResult:
        """Run `plan` on a combat and append its events.

        A worker runs one combat's requests one at a time. If another worker appends first, the combat is
        reloaded and the plan runs again.
        """
        async with self._queue_of(id):
            loaded = await self._combats.cached(id)
            while True:
                loaded, seat = await self._authenticator.admit(identity.caller, loaded)
                try:
                    work = UnitOfWork(
                        self._combats, loaded if loaded.has_seed else await self._writable(loaded), seat
                    )
                    work.quota = (await quotas_of(self._store, loaded.owner)).events
                    await work.run_plan(plan)
                except Refusal:
                    # A retry of a stored request is often illegal by now, or the cached state may be stale.
                    if repeat := await self._replayed_result(id, identity, seat):
                        return repeat
                    stale, loaded = loaded, await self._combats.current(id)
                    if (loaded.head, loaded.ticket_key) == (stale.head, stale.ticket_key):
                        raise
                    continue
                if result := await self._append(id, identity, work):
                    return result
                loaded = await self._combats.current(id)

    async def create(
        self, id: str, identity: RequestIdentity, plan: Plan, *, owner: str | None = None
    ) -> CommandResult:
        """Run `plan` to create a combat, and store its first events. `owner` is the id of an `open` key."""
        # The append would detect a retry too, but only after using room in Redis and copying a fork's log.
        if repeat := await self._replayed_result(id, identity, None):
            return repeat
        work, quotas = UnitOfWork(self._combats, None, None), await quotas_of(self._store, owner)
        work.quota = quotas.events
        await work.run_plan(plan)
        await reserve_combat(self._store, id, owner, quotas)
        if owner:
            work.new_secrets[OWNER] = owner
        work.new_secrets["ticket_key"] = secrets.token_hex()
        result = await self._append(id, identity, work)
        if result is None:
            raise WrongMoment("combat_exists", f"There is a combat `{id}` already.")
        return result

    async def _writable(self, loaded: LoadedCombat) -> LoadedCombat:
        loaded = await self._combats.with_fresh_secrets(loaded)
        if not loaded.has_seed:
            raise WrongMoment("read_only", "An imported combat is read-only. Fork it to play on.")
        return loaded

    async def _append(self, id: str, identity: RequestIdentity, work: UnitOfWork) -> CommandResult | None:
        """Store the work's events. None if the log has changed since the combat was loaded."""
        combat, base, (events, records) = work.combat, work.loaded, work.sealed()
        head, new_secrets, nonce, tokens = records[-1].hash, work.new_secrets, "", {}
        if holders := _token_holders(events):
            nonce = secrets.token_hex(16)
            minted = _mint_tokens(id, identity.caller, nonce, holders)
            new_secrets |= {token_field(token): held_by for held_by, token in minted.items()}
            tokens = _by_seat(minted)
        record = identity.record
        snapshot = b""
        if base is None or is_due(combat, base.combat.seq):
            snapshot = encode_snapshot(combat, head)
        if base and snapshot:
            await make_room(self._store, id, snapshot, combat.seq)
        stored = await self._store.append(
            id,
            base.head if base else GENESIS,
            records,
            earlier=work.inherited,
            ticket_key=base.ticket_key if base else "",
            request=(record, AppendRecord(identity.digest, events[0].seq, combat.seq, nonce))
            if record
            else None,
            secrets=new_secrets,
            snapshot=snapshot,
        )
        if isinstance(stored, AppendRecord):
            return await self._result_from_record(id, identity, work.seat, stored)
        if not stored:
            return None
        self._combats.remember(
            base.followed_by(combat, records, new_secrets)
            if base
            else LoadedCombat(id, combat, head, new_secrets)
        )
        return CommandResult(combat, events, head, work.seat, tokens)

    async def _replayed_result(
        self, id: str, identity: RequestIdentity, seat: Seat | None
    ) -> CommandResult | None:
        """The original result if this request is a retry, otherwise None."""
        record = await self._store.find_append(id, identity.record) if identity.record else None
        return await self._result_from_record(id, identity, seat, record) if record else None

    async def _result_from_record(
        self, id: str, identity: RequestIdentity, seat: Seat | None, record: AppendRecord
    ) -> CommandResult:
        if record.digest != identity.digest:
            raise KeyReused
        combat, receipt = await self._combats.load(id, record.last)
        decode = codec_of(combat.table.ruleset).decode
        pages = self._store.pages(id, record.first, record.last)
        events = [decode(record.data) async for page in pages for record in page]
        tokens = _by_seat(_mint_tokens(id, identity.caller, record.nonce, _token_holders(events)))
        return CommandResult(combat, events, receipt, seat, tokens)


def _token_holders(events: Iterable[Event]) -> list[str]:
    """The holders (seats or the game master) to whom these events issue a token."""
    return [_holder_of(event) for event in events if type(event) in _TOKEN_ISSUING_EVENTS]


def _holder_of(event: Event) -> str:
    if isinstance(event, SeatAdded | SeatReissued):
        return holder(event.seat, event.seq)
    return gm_holder(event.seq if isinstance(event, GmTokenReissued) else 0)


def _mint_tokens(id: str, caller: Caller, nonce: str, holders: list[str]) -> dict[str, str]:
    """A token for each holder, derived from the caller's token and a nonce so that a retry gets the same."""
    return {held_by: f"{id}.{caller.derive('token', nonce, held_by)[:40]}" for held_by in holders}


def _by_seat(minted: dict[str, str]) -> dict[str, str]:
    return {held_by.partition(":")[0]: token for held_by, token in minted.items()}
