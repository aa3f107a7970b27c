"""Simulation jobs as Redis holds them, so that any worker can show or cancel what another one runs."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from events import commands as c
from events.refusal import Missing
from events.values import COMBAT_ID, Json, Value
from rules.simulation.report import Report

KEPT_SECONDS = 3600
LEASE_SECONDS = 20  # a job whose worker is silent for so long has been lost with it
MOST_RUNS = 100_000
MOST_ROUNDS = 200

JobStatus = Literal["queued", "running", "done", "cancelled", "failed"]


class Variant(Value, frozen=True, kw_only=True):
    """Another `encounter`; or `options` and `items` as in a correction; or both."""

    encounter: c.Encounter | None = None
    options: Json = {}
    items: Annotated[tuple[c.Change, ...], Meta(max_length=c.MOST_COMBATANTS)] = ()


class SimulationRequest(Value, frozen=True, kw_only=True):
    """Give an `encounter`, or the id of a live `combat`. `policy` plays all who have no bot of their own."""

    encounter: c.Encounter | None = None
    combat: Annotated[str, Meta(pattern=rf"^{COMBAT_ID.pattern}$(?!\n)")] | None = None
    runs: Annotated[int, Meta(ge=1, le=MOST_RUNS)] = 1000
    seed: Annotated[int, Meta(ge=0, le=2**53 - 1)] | None = None
    max_rounds: Annotated[int, Meta(ge=1, le=MOST_ROUNDS)] = 100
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

# The first ending stands, be it the worker's or a cancellation. Answers whether the job is still wanted.
_POST = """
if not redis.call('HGET', KEYS[1], 'ticket') or redis.call('HGET', KEYS[1], 'over') == '1' then return 0 end
redis.call('HSET', KEYS[1], 'progress', ARGV[1], 'over', ARGV[2])
redis.call('EXPIRE', KEYS[1], ARGV[3])
redis.call('SET', KEYS[2], 1, 'EX', ARGV[4])
return 1
"""
_PIN = """
if redis.call('HSETNX', KEYS[1], 'ticket', ARGV[1]) == 0 then return 0 end
redis.call('HSET', KEYS[1], 'progress', ARGV[2])
redis.call('EXPIRE', KEYS[1], ARGV[3])
redis.call('SET', KEYS[2], 1, 'EX', ARGV[4])
return 1
"""


def keys_of(job: str) -> tuple[str, str]:
    """The job and its worker's lease, in one cluster slot."""
    return f"clashlog:simulation:{{{job}}}", f"clashlog:simulation:{{{job}}}:lease"


def unknown(job: str) -> Missing:
    return Missing("unknown_simulation", f"There is no simulation `{job}`. Each is kept for an hour.")


class Board:
    def __init__(self, redis: Any) -> None:
        self._redis = redis

    async def pin(self, job: str, ticket: Ticket) -> bool:
        """False if the job is there already."""
        queued = msgspec.json.encode(Progress("queued"))
        return await self._run(_PIN, job, msgspec.json.encode(ticket), queued)

    async def post(self, job: str, progress: Progress) -> bool:
        """False if the job has ended, in which case nothing is written."""
        return await self._run(_POST, job, msgspec.json.encode(progress), int(progress.over))

    async def find(self, job: str) -> tuple[Ticket, Progress] | None:
        record, lease = keys_of(job)
        ticket, posted = await self._redis.hmget(record, "ticket", "progress")
        if ticket is None:
            return None
        progress = msgspec.json.decode(posted, type=Progress)
        if not progress.over and not await self._redis.exists(lease):
            await self.post(job, Progress("failed", progress.done, error=LOST))
            return await self.find(job)
        return msgspec.json.decode(ticket, type=Ticket), progress

    async def _run(self, script: str, job: str, *arguments: bytes | int) -> bool:
        return bool(await self._redis.eval(script, 2, *keys_of(job), *arguments, KEPT_SECONDS, LEASE_SECONDS))
