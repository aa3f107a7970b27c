"""Simulation jobs as Redis holds them, so that any worker can show or cancel what another one runs."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from events.log import commands as c
from events.log.values import COMBAT_ID, Json, Value
from events.refusal import Missing
from events.store import JobRecords
from rules.simulation.precision import most_runs
from rules.simulation.report import Report

MAX_RUNS = 100_000
MAX_ROUNDS = 200

JobStatus = Literal["queued", "running", "done", "cancelled", "failed"]


class Variant(Value, frozen=True, kw_only=True):
    """What to compare with: another `encounter`; or `options` and `items` as in a correction; or both."""

    encounter: c.Encounter | None = None
    options: Json = {}
    items: Annotated[tuple[c.Change, ...], Meta(max_length=c.MAX_COMBATANTS)] = ()


class SimulationRequest(Value, frozen=True, kw_only=True):
    """A request to simulate an `encounter`, or a live `combat` by its id.

    `policy` plays all who have no bot of their own. It plays 1,000 `runs` unless told otherwise. With a
    `precision` it plays until each side's rate of wins is known to that many points, and `runs` is a limit.
    """

    encounter: c.Encounter | None = None
    combat: Annotated[str, Meta(pattern=rf"^{COMBAT_ID.pattern}$(?!\n)")] | None = None
    runs: Annotated[int, Meta(ge=1, le=MAX_RUNS)] | None = None
    precision: Annotated[float, Meta(ge=0.5, le=25)] | None = None
    seed: Annotated[int, Meta(ge=0, le=2**53 - 1)] | None = None
    max_rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] = 100
    policy: c.Policy = "sensible"
    compare: Variant | None = None

    @property
    def most_runs(self) -> int:
        return most_runs(self.runs, self.precision)


class JobSpec(Struct, frozen=True, kw_only=True):
    """All that is needed to play any of a job's runs again. `seq` is where the live combat stood."""

    request: SimulationRequest
    seed: int
    seq: int | None
    owner: str


class Progress(Struct, frozen=True):
    """A job's status, the number of runs `done` of its `goal`, and its result or error once it has ended."""

    status: JobStatus
    done: int = 0
    result: Report | None = None
    error: str | None = None
    goal: int | None = None

    @property
    def over(self) -> bool:
        return self.status not in ("queued", "running")


LOST = "The service was stopped while this ran. Start it again."


def unknown(job: str) -> Missing:
    """The refusal for a job that does not exist, or that the caller may not see."""
    return Missing("unknown_simulation", f"There is no simulation `{job}`. Each is kept for an hour.")


class JobStore:
    """The jobs in Redis, as typed values."""

    def __init__(self, records: JobRecords) -> None:
        self._records = records

    async def create(self, job: str, spec: JobSpec) -> bool:
        """Store a new job as queued. False if it is there already."""
        queued = msgspec.json.encode(Progress("queued"))
        return await self._records.create(job, msgspec.json.encode(spec), queued)

    async def update(self, job: str, progress: Progress) -> bool:
        """Store a job's progress. False if the job has ended, in which case nothing is written."""
        return await self._records.update(job, msgspec.json.encode(progress), over=progress.over)

    async def find(self, job: str) -> tuple[JobSpec, Progress] | None:
        """A job's spec and progress, or None. A job whose worker's lease has run out is marked as failed."""
        found = await self._records.find(job)
        if found is None:
            return None
        spec, stored = found
        progress = msgspec.json.decode(stored, type=Progress)
        if not progress.over and not await self._records.is_leased(job):
            await self.update(job, Progress("failed", progress.done, error=LOST))
            return await self.find(job)
        return msgspec.json.decode(spec, type=JobSpec), progress
