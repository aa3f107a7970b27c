"""One worker's simulations: a short queue, played one at a time in processes of the lowest priority."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import IO, TypeVar

import structlog

from events.refusal import Illegal
from events.store import LEASE_SECONDS, STORE_ERRORS
from rules.simulation.precision import Count
from rules.simulation.report import report
from rules.simulation.tally import Plan
from service.runtime.overload import TooMany
from service.runtime.services import Services
from service.simulation.job_store import LOST, JobSpec, JobStore, Progress
from service.simulation.process_pool import ProcessPool, ProcessPoolLost, Task, cores_available
from service.simulation.tasks import shares_of

MAX_JOBS = 16
MAX_JOBS_OF_A_CALLER = 4
MAX_SECONDS = 300
MAX_EXPORTS = 4
MAX_EXPORT_SECONDS = 60

T = TypeVar("T")


class Jobs:
    """Runs one worker's simulation jobs and exports of single runs, within limits on both."""

    def __init__(self, services: Services) -> None:
        self.job_store = JobStore(services.store.jobs)
        self._owners: dict[str, str] = {}  # of the unfinished jobs, by id
        self._tasks: set[asyncio.Task[None]] = set()
        self._turn = asyncio.Lock()
        self._exports = asyncio.Semaphore(MAX_EXPORTS)
        self._closing = False
        services.on_shutdown.push_async_callback(self._close)

    async def submit(self, job: str, spec: JobSpec, plan: Plan) -> None:
        """Queue a job unless it exists already, or refuse it if too many are under way."""
        if job in self._owners:
            return
        owners = list(self._owners.values())
        if len(owners) >= MAX_JOBS or owners.count(spec.owner) >= MAX_JOBS_OF_A_CALLER:
            raise TooMany("too_many_simulations", "Too many simulations are under way. Wait, or cancel one.")
        self._owners[job] = spec.owner
        created = False
        try:
            created = await self.job_store.create(job, spec)
        finally:
            if not created:
                del self._owners[job]
        if created:
            task = asyncio.create_task(self._run_job(job, plan))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def export(self, task: Task[bytes], file: IO[bytes]) -> None:
        """Write to `file` what the task yields."""
        if self._exports.locked():
            raise TooMany("too_many_exports", "Too many runs are being exported. Try again in a moment.")
        async with self._exports, _running_pool([task]) as pool:
            deadline = time.monotonic() + MAX_EXPORT_SECONDS
            while pool.busy:
                if time.monotonic() > deadline:
                    detail = f"The run took over {MAX_EXPORT_SECONDS} s to write. Lower `max_rounds`."
                    raise Illegal("run_too_long", detail)
                file.writelines(await asyncio.to_thread(pool.collect))

    async def _run_job(self, job: str, plan: Plan) -> None:
        ending = Progress("failed", error=LOST)
        try:
            if await self._await_turn(job):
                try:
                    ending = await self._play(job, plan)
                finally:
                    self._turn.release()
        except Exception as error:
            structlog.get_logger().error("simulation_failed", simulation=job, exc_info=error)
            cause = str(error) if isinstance(error, ProcessPoolLost) else "The service's log has the cause."
            ending = Progress("failed", error=cause)
        finally:
            del self._owners[job]
        await self._post_progress(job, ending)

    async def _await_turn(self, job: str) -> bool:
        """Wait for the job's turn, renewing its lease meanwhile. False if it was cancelled first."""
        turn = asyncio.ensure_future(self._turn.acquire())
        while not turn.done():
            await asyncio.wait([turn], timeout=LEASE_SECONDS / 20)
            if not turn.done() and not await self._post_progress(job, Progress("queued")) and turn.cancel():
                return False
        return True

    async def _play(self, job: str, plan: Plan) -> Progress:
        count, deadline = Count(plan), time.monotonic() + MAX_SECONDS
        tally = count.tally
        async with _running_pool(shares_of(plan, cores_available())) as pool:
            while not count.complete:
                if not await self._post_progress(job, Progress("running", tally.runs, goal=count.goal)):
                    return Progress("failed", tally.runs, error=LOST)  # stands only if it was not cancelled
                if time.monotonic() > deadline:
                    less = "a wider `precision`, or fewer" if plan.precision else "fewer `runs` or"
                    error = f"It was stopped after {MAX_SECONDS} s. Ask for {less} `max_rounds`."
                    return Progress("failed", tally.runs, error=error)
                for batches in await asyncio.to_thread(pool.collect):
                    count.add(batches)
        return Progress("done", tally.runs, await asyncio.to_thread(report, plan, tally), goal=count.goal)

    async def _post_progress(self, job: str, progress: Progress) -> bool:
        """Store a job's progress, and return whether it should go on."""
        with suppress(*STORE_ERRORS):  # the store may be back before the lease runs out
            if not await self.job_store.update(job, progress):
                return False
        return not self._closing

    async def _close(self) -> None:
        self._closing = True
        await asyncio.gather(*self._tasks)


@asynccontextmanager
async def _running_pool(tasks: Sequence[Task[T]]) -> AsyncIterator[ProcessPool[T]]:
    """A started process pool. It is started and stopped in a thread, since both block."""
    pool = ProcessPool(tasks, background=True)
    try:
        yield await asyncio.to_thread(pool.start)
    finally:
        await asyncio.to_thread(pool.stop)
