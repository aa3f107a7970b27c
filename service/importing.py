"""Taking in a log from elsewhere: verified first, then stored whole in one append."""

import asyncio
import secrets
from typing import Literal

from msgspec import Struct

from events import export
from events.chain import GENESIS, Record
from events.jsonlines import damaged
from events.refusal import Illegal, Missing, WrongMoment
from events.store import Answered
from events.values import COMBAT_ID, COMBAT_ID_LENGTH
from rules.verification import verify
from service.batch import seeds_in
from service.commanding import KeyReused, Order
from service.services import Services

MOST_BYTES = 128 * 2**20  # unzipped

Outcome = Literal["imported", "extended", "unchanged"]


class Imported(Struct, frozen=True):
    """`seq` and `receipt` are those of the file's last event."""

    id: str
    seq: int
    receipt: str
    outcome: Outcome


class Importer:
    def __init__(self, services: Services) -> None:
        self._combats, self._store = services.combats, services.store
        self._one_at_a_time = (
            asyncio.Lock()
        )  # a log is held in memory several times over while it is verified

    async def take(self, data: bytes, order: Order) -> Imported:
        async with self._one_at_a_time:
            id, records = await asyncio.to_thread(_verified, data)
        outcome = None
        while outcome is None:
            outcome = await self._store_what_is_new(id, records, order)
        return Imported(id, records[-1].seq, records[-1].hash, outcome)

    async def _store_what_is_new(self, id: str, records: list[Record], order: Order) -> Outcome | None:
        """None if another import of this combat got in first."""
        head = records[-1].hash  # it stands for the whole log, however the file was saved
        if order.record and (earlier := await self._store.answered(id, order.record)):
            if earlier.digest != head:
                raise KeyReused
            return "imported" if earlier.first == 1 else "extended"
        known = await self._already_here(id, records)
        if known == len(records):
            return "unchanged"
        stored = await self._store.append(
            id,
            records[known - 1].hash if known else GENESIS,
            records[known:],
            request=(order.record, Answered(head, known + 1, len(records), "")) if order.record else None,
            secrets=None if known else {"ticket_key": secrets.token_hex()},
        )
        if stored is not True:
            return None
        return "extended" if known else "imported"

    async def _already_here(self, id: str, records: list[Record]) -> int:
        """How many of the records the store has. Refuses unless the rest may follow them."""
        try:
            live = await self._combats.current(id)
        except Missing:
            return 0
        shared = min(live.combat.seq, len(records))
        ours = await self._store.read(id, shared, shared)
        if not ours or ours[0].hash != records[shared - 1].hash:
            raise WrongMoment(
                "other_history", f"There is a combat `{id}` here already, with another history."
            )
        if shared < len(records) and seeds_in(live.secrets):
            detail = f"Combat `{id}` is played on this service, so an import cannot add to it."
            raise WrongMoment("played_here", detail)
        return shared


def _verified(data: bytes) -> tuple[str, list[Record]]:
    header, entries = export.scan(data, MOST_BYTES)
    report = verify(header, entries)
    if fault := report.checks.chain.fault:
        raise damaged(fault.line, fault.why)
    if report.withheld:
        raise Illegal("partial_log", "This is a seat's export. Only the game master's can be imported.")
    if fault := report.first_fault:
        raise Illegal("unsound_log", f"Line {fault.line}: {fault.why}")
    if not COMBAT_ID.fullmatch(header.combat):
        raise Illegal("bad_combat_id", f"Line 1: a combat's id is {COMBAT_ID_LENGTH} hexadecimal digits.")
    return header.combat, [Record(entry.seq, entry.hash, entry.data) for entry in entries if entry.data]
