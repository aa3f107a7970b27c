"""Importing a log from elsewhere: verified first, then stored whole or not at all.

The log is never in memory as a whole. It goes through two temporary files, which have no names, so that a
worker that is killed leaves neither behind.
"""

import asyncio
import secrets
from collections.abc import AsyncIterable, AsyncIterator
from tempfile import TemporaryFile
from typing import Literal

from msgspec import Struct

from events.log.chain import GENESIS, Record
from events.log.files.spool import Spool
from events.log.values import COMBAT_ID_LENGTH
from events.refusal import Missing, WrongMoment
from events.signing.checkpoint import is_checkpoint_of
from events.store import IMPORTED_CHECKPOINT, OWNER, AppendRecord
from service.admin.import_check import check_upload, refusing_without_room
from service.auth.authenticator import digest_of
from service.auth.quotas import OverQuota, quotas_of, reserve_combat
from service.combat.handler import KeyReused, RequestIdentity
from service.combat.repository import LoadedCombat
from service.combat.unit_of_work import seeds_in
from service.runtime.services import Services

Outcome = Literal["imported", "extended", "unchanged"]

_PAGE_BYTES = 256 * 1024


class Imported(Struct, frozen=True):
    """The result of an import. `seq` and `receipt` are those of the file's last event."""

    id: str
    seq: int
    receipt: str
    outcome: Outcome


class Importer:
    """Imports uploaded logs. A worker verifies one at a time."""

    def __init__(self, services: Services) -> None:
        self._combats, self._store = services.combats, services.store
        self._one_at_a_time = asyncio.Lock()  # verifying keeps a core busy

    async def import_log(
        self, body: AsyncIterable[bytes], identity: RequestIdentity, owner: str | None
    ) -> Imported:
        """Verify an uploaded export, and store the events that the store lacks.

        If the combat is new here, it belongs to the `open` key whose id is `owner`.
        """
        with refusing_without_room(), TemporaryFile() as spool:
            with TemporaryFile() as upload:
                async for chunk in body:
                    upload.write(chunk)
                async with self._one_at_a_time:
                    header = await check_upload(upload, spool)
            log = await asyncio.to_thread(Spool, spool)
            id = await self._id_for(header.combat, identity.caller.owner)
            note = header.checkpoint or ""
            kept = {IMPORTED_CHECKPOINT: note} if is_checkpoint_of(note, header.head) else {}
            outcome = None
            while outcome is None:
                outcome = await self._store_what_is_new(id, log, identity, owner, kept)
        return Imported(id, header.events, header.head, outcome)

    async def _id_for(self, in_log: str, tenant: str | None) -> str:
        """The id to store a log under.

        An `open` key has ids of its own. With the log's, it could find out whether someone else holds that
        combat, or take the place of one that is archived.
        """
        if tenant is None or await self._store.index.owner_of(in_log) == tenant:
            return in_log
        return in_log[:-COMBAT_ID_LENGTH] + digest_of(f"import/{tenant}/{in_log}")[:COMBAT_ID_LENGTH]

    async def _store_what_is_new(
        self, id: str, log: Spool, identity: RequestIdentity, owner: str | None, kept: dict[str, str]
    ) -> Outcome | None:
        """Append the events that the store lacks. None if another import of this combat got in first.

        `kept` is stored among the combat's secrets.
        """
        last = _record(log, len(log))  # its hash stands for the whole log, however the file was saved
        if identity.record and (earlier := await self._store.find_append(id, identity.record)):
            if earlier.digest != last.hash:
                raise KeyReused
            return "imported" if earlier.first == 1 else "extended"
        loaded = await self._stored_prefix(id, log)
        if loaded and owner not in (None, loaded.owner):
            raise WrongMoment("other_owner", f"Combat `{id}` is here already, and is not that key's.")
        known = loaded.combat.seq if loaded else 0
        if known >= len(log):
            await self._store.wait_for_replicas(id)  # An earlier try may have failed for want of them.
            return "unchanged"
        await self._require_quota(id, loaded.owner if loaded else owner, len(log))
        first_secrets = {"ticket_key": secrets.token_hex(), **({OWNER: owner} if owner else {})}
        stored = await self._store.append(
            id,
            loaded.head if loaded else GENESIS,
            [last],
            earlier=_pages(log, last.seq - 1),
            ticket_key=loaded.ticket_key if loaded else "",
            request=(identity.record, AppendRecord(last.hash, known + 1, last.seq, ""))
            if identity.record
            else None,
            secrets=kept if loaded else kept | first_secrets,
        )
        if stored is not True:
            return None
        return "extended" if loaded else "imported"

    async def _require_quota(self, id: str, owner: str | None, events: int) -> None:
        quotas = await quotas_of(self._store, owner)
        if quotas.events and events > quotas.events:
            raise OverQuota(f"{quotas.events:,} events in a log, and this has {events:,}", "Keep the file")
        await reserve_combat(self._store, id, owner, quotas)

    async def _stored_prefix(self, id: str, log: Spool) -> LoadedCombat | None:
        """The combat as the store has it, if it does. Refuses unless the rest of the log may follow it."""
        try:
            loaded = await self._combats.current(id)
        except Missing:
            return None
        shared = min(loaded.combat.seq, len(log))
        ours = await self._store.read(id, shared, shared)
        if not ours or ours[0].hash != _record(log, shared).hash:
            raise WrongMoment(
                "other_history", f"There is a combat `{id}` here already, with another history."
            )
        if shared < len(log) and seeds_in(loaded.secrets):
            detail = f"Combat `{id}` is played on this service, so an import cannot add to it."
            raise WrongMoment("played_here", detail)
        return loaded


def _record(log: Spool, seq: int) -> Record:
    entry = log[seq - 1]
    assert entry.data, "only a full log is imported"
    return Record(seq, entry.hash, entry.data)


async def _pages(log: Spool, last: int) -> AsyncIterator[list[Record]]:
    page: list[Record] = []
    size = 0
    for seq in range(1, last + 1):
        page.append(_record(log, seq))
        size += len(page[-1].data)
        if size >= _PAGE_BYTES or seq == last:
            yield page
            page, size = [], 0
