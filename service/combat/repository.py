"""Loading combats: present states from a bounded cache, and earlier ones from snapshots and the log."""

from collections import OrderedDict
from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

from msgspec import Struct, structs

from events.log.base import Event
from events.log.chain import Record
from events.log.games import codec_of
from events.store import NEXT, OWNER, PAGE, Store
from projections.state.combat import AnyCombat
from service.combat.history import StateHistory
from service.combat.tail import NO_TAIL, Tail

CACHED_COMBATS = 1000
RECENT_STATES = 8  # of a running fight; the usual undo goes back no further, and so needs no reading
_UNLOGGED_SECRETS = ("ticket_key", NEXT)  # those that can change without an event


class NextLink(NamedTuple):
    """The fight that follows another. `started` is kept only for a campaign's, whose seats wait for it."""

    id: str
    started: bool


class LoadedCombat(Struct, frozen=True):
    """A combat's state and secrets at the event whose hash is `head`. A command makes a new one.

    `id` is what it is stored under. Only an `open` key's import has another id in its log.
    """

    id: str
    combat: AnyCombat
    head: str
    secrets: dict[str, str]
    recent: tuple[AnyCombat, ...] = ()
    tail: Tail = NO_TAIL

    @property
    def owner(self) -> str | None:
        """The id of the `open` key that the combat belongs to."""
        return self.secrets.get(OWNER)

    @property
    def next(self) -> NextLink | None:
        """The latest fight that was opened to follow this one."""
        if NEXT not in self.secrets:
            return None
        _, id, *started = self.secrets[NEXT].split()
        return NextLink(id, bool(started))

    @property
    def ticket_key(self) -> str:
        """The key that signs feed tickets. It also differs once the log is removed and imported again."""
        return self.secrets.get("ticket_key", "")

    @property
    def has_seed(self) -> bool:
        """Whether the current dice seed is stored. An imported combat has none, and is read-only."""
        return f"seed:{self.combat.table.epoch.commitment}" in self.secrets

    def belongs_to(self, campaign: "LoadedCombat") -> bool:
        """Whether this is a fight of the campaign, or a fork of one. An import may falsely claim so."""
        return self.combat.table.campaign == campaign.id and self.owner in (None, campaign.owner)

    def followed_by(
        self, combat: AnyCombat, records: Sequence[Record], new_secrets: dict[str, str]
    ) -> "LoadedCombat":
        """This combat after more records, which led to the given state."""
        secrets = self.secrets | new_secrets if new_secrets else self.secrets
        head = records[-1].hash
        # Most cached fights are over, and their past would only take up memory.
        if combat.status != "running":
            return LoadedCombat(self.id, combat, head, secrets)
        recent = (self.combat, *self.recent[: RECENT_STATES - 1])
        return LoadedCombat(self.id, combat, head, secrets, recent, self.tail.followed_by(records))


class CombatRepository:
    """Loads combats from the store, and caches the most recently used."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._cache: OrderedDict[str, LoadedCombat] = OrderedDict()

    def remember(self, loaded: LoadedCombat) -> LoadedCombat:
        id = loaded.id
        self._cache[id] = loaded
        self._cache.move_to_end(id)
        if len(self._cache) > CACHED_COMBATS:
            self._cache.popitem(last=False)
        return loaded

    def forget(self, id: str) -> None:
        self._cache.pop(id, None)

    async def cached(self, id: str) -> LoadedCombat:
        """The cached state, which may be stale. Only for deciding a command, whose append checks the head."""
        return self._cache.get(id) or await self.current(id)

    async def current(self, id: str) -> LoadedCombat:
        """The present state, confirmed against the stream."""
        if loaded := self._cache.get(id):
            # A page, not just the head: the same read catches up with other workers.
            page, secrets = await self.store.read_with_secrets(id, loaded.combat.seq, *_UNLOGGED_SECRETS)
            known = {field: loaded.secrets[field] for field in _UNLOGGED_SECRETS if field in loaded.secrets}
            if page and page[0].hash == loaded.head and len(page) < PAGE and secrets == known:
                if len(page) == 1:
                    return loaded
                stored = [record.data for record in page[1:]]
                combat = await self.history(loaded).fold(loaded.combat, stored, page[-1].seq)
                return self.remember(loaded.followed_by(combat, page[1:], {}))
            self.forget(id)  # far behind; or erased, or a history that a failover lost
        combat, head = await self.load(id)
        return self.remember(LoadedCombat(id, combat, head, await self.store.secrets(id)))

    async def with_fresh_secrets(self, loaded: LoadedCombat) -> LoadedCombat:
        """The combat with its secrets read again: another worker may have added a token or a seed."""
        return self.remember(structs.replace(loaded, secrets=await self.store.secrets(loaded.id)))

    def history(self, loaded: LoadedCombat, *known: AnyCombat) -> StateHistory:
        """A history of the combat, which looks up many earlier states more cheaply than `state_at`.

        It need not rebuild the `known` states of the same log.
        """
        return StateHistory(self.store, loaded.id, (loaded.combat, *loaded.recent, *known), loaded.tail)

    async def state_at(self, loaded: LoadedCombat, seq: int) -> AnyCombat:
        return await self.history(loaded).at(seq)

    async def events(
        self, loaded: LoadedCombat, first: int, last: int | None = None
    ) -> AsyncIterator[list[Event]]:
        """Pages of the events from `first` to `last`, and never past the loaded state."""
        decode = codec_of(loaded.combat.table.ruleset).decode
        last = loaded.combat.seq if last is None else min(last, loaded.combat.seq)
        if kept := loaded.tail.between(first, last):
            yield [decode(record.data) for record in kept]
            return
        async for page in self.store.pages(loaded.id, first, last):
            yield [decode(record.data) for record in page]

    async def hash_at(self, loaded: LoadedCombat, seq: int) -> str:
        """The log's hash at a seq, or "" if the store no longer has that event."""
        if seq == loaded.combat.seq:
            return loaded.head
        records = loaded.tail.between(seq, seq) or await self.store.read(loaded.id, seq, seq)
        return records[0].hash if records else ""

    async def load(self, id: str, seq: int | None = None) -> tuple[AnyCombat, str]:
        """The state and the hash at `seq`, or at the end, without the cache. No state is older than seq 2."""
        return await StateHistory(self.store, id).load(seq)
