"""Simulation jobs in Redis, so that any worker can show or cancel what another one runs."""

from typing import Any

from events.store.key_names import job_keys

KEPT_SECONDS = 3600
LEASE_SECONDS = 20  # a job whose worker is silent for so long has been lost with it

# The field `ticket` holds the job's spec.
_CREATE = """
if redis.call('HSETNX', KEYS[1], 'ticket', ARGV[1]) == 0 then return 0 end
redis.call('HSET', KEYS[1], 'progress', ARGV[2])
redis.call('EXPIRE', KEYS[1], ARGV[3])
redis.call('SET', KEYS[2], 1, 'EX', ARGV[4])
return 1
"""
# The first ending stands, be it the worker's or a cancellation.
_UPDATE = """
if not redis.call('HGET', KEYS[1], 'ticket') or redis.call('HGET', KEYS[1], 'over') == '1' then return 0 end
redis.call('HSET', KEYS[1], 'progress', ARGV[1], 'over', ARGV[2])
redis.call('EXPIRE', KEYS[1], ARGV[3])
redis.call('SET', KEYS[2], 1, 'EX', ARGV[4])
return 1
"""


class JobRecords:
    """The stored jobs. Each has a fixed spec and its progress, and each write renews its worker's lease."""

    def __init__(self, redis: Any) -> None:
        self._redis = redis

    async def create(self, job: str, spec: bytes, progress: bytes) -> bool:
        """Add a job. False if it is there already."""
        return await self._run(_CREATE, job, spec, progress)

    async def update(self, job: str, progress: bytes, *, over: bool) -> bool:
        """Replace a job's progress. False if the job has ended, in which case nothing is written."""
        return await self._run(_UPDATE, job, progress, int(over))

    async def find(self, job: str) -> tuple[bytes, bytes] | None:
        """A job's spec and progress."""
        record, _ = job_keys(job)
        spec, progress = await self._redis.hmget(record, "ticket", "progress")
        return None if spec is None else (spec, progress)

    async def is_leased(self, job: str) -> bool:
        """Whether the job's worker has written within `LEASE_SECONDS`."""
        _, lease = job_keys(job)
        return bool(await self._redis.exists(lease))

    async def _run(self, script: str, job: str, *arguments: bytes | int) -> bool:
        keys = job_keys(job)
        return bool(await self._redis.eval(script, 2, *keys, *arguments, KEPT_SECONDS, LEASE_SECONDS))
