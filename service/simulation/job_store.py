"""Simulation jobs as Redis holds them, so that any worker can show or cancel what another one runs."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from events.log import commands as c
from events.log.values import COMBAT_ID, Json, Value
from events.refusal import Missing
from events.store import JobRecords
from rules.simulation.report import Report

MAX_RUNS = 100_000
MAX_ROUNDS = 200

JobStatus = Literal["queued", "running", "done", "cancelled", "failed"]


class Variant(Value, frozen=True, kw_only=True):
    """Another `encounter`; or `options` and `items` as in a correction; or both."""

    encounter: c.Encounter | None = None
    options: Json = {}
    items: Annotated[tuple[c.Change, ...], Meta(max_length=c.MAX_COMBATANTS)] = ()


class SimulationRequest(Value, frozen=True, kw_only=True):
    """Give an `encounter`, or the id of a live `combat`. `policy` plays all who have no bot of their own."""

    encounter: c.Encounter | None = None
    combat: Annotated[str, Meta(pattern=rf"^{COMBAT_ID.pattern}$(?!\n)")] | None = None
    runs: Annotated[int, Meta(ge=1, le=MAX_RUNS)] = 1000
    seed: Annotated[int, Meta(ge=0, le=2**53 - 1)] | None = None
    max_rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] = 100
    policy: c.Policy = "sensible"
    compare: Variant | None = None


class Ticket(Struct, frozen=True, kw_only=True):
    """All that is needed to play any run again. `seq` is where the live combat stood."""

    request: SimulationRequest
    seed: int
    seq: int | None
    owner: str


class Progress(Struct, frozen=True):
    status: JobStatus
    done: int = 0
    result: Report | None = None
    error: str | None = None

    @property
    def over(self) -> bool:
        return self.status not in ("queued", "running")


LOST = "The worker that ran it has stopped. Start it again."


def unknown(job: str) -> Missing:
    return Missing("unknown_simulation", f"There is no simulation `{job}`. Each is kept for an hour.")


class JobStore:
    def __init__(self, records: JobRecords) -> None:
        self._records = records

    async def pin(self, job: str, ticket: Ticket) -> bool:
        """False if the job is there already."""
        queued = msgspec.json.encode(Progress("queued"))
        return await self._records.create(job, msgspec.json.encode(ticket), queued)

    async def post(self, job: str, progress: Progress) -> bool:
        """False if the job has ended, in which case nothing is written."""
        return await self._records.update(job, msgspec.json.encode(progress), over=progress.over)

    async def find(self, job: str) -> tuple[Ticket, Progress] | None:
        found = await self._records.find(job)
        if found is None:
            return None
        ticket, posted = found
        progress = msgspec.json.decode(posted, type=Progress)
        if not progress.over and not await self._records.is_leased(job):
            await self.post(job, Progress("failed", progress.done, error=LOST))
            return await self.find(job)
        return msgspec.json.decode(ticket, type=Ticket), progress
