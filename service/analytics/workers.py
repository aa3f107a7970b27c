"""Reads many logs on several cores, and hands over what is made of each in the order of the logs."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from typing import NamedTuple, TypeVar

from events.log.files.export import Log
from events.refusal import Refusal
from service.analytics.sources import LogRef, Unreachable, full_log
from service.simulation.process_pool import become_a_worker, cores_available

T = TypeVar("T")

MAX_WORKERS = 8  # one process fetches for them and writes, and cannot keep more of them busy
EVENTS_AHEAD = 20_000  # fetched in advance, so that the workers have work while a part is written


class _Refused(NamedTuple):
    """A refusal in a form that can pass between processes."""

    code: str
    detail: str


def read_logs(refs: Sequence[LogRef], make: Callable[[Log], T]) -> Generator[tuple[LogRef, T | Refusal]]:
    """What `make` returns for each log, or why the log is refused. `make` runs in another process."""
    workers = max(1, min(cores_available(), MAX_WORKERS, len(refs)))
    # Not `fork`: a child crashes on freeing a DuckDB connection, whose threads it has not inherited.
    pool = ProcessPoolExecutor(workers, get_context("forkserver"), become_a_worker)
    begun: deque[tuple[LogRef, Future[T | _Refused]]] = deque()
    ahead = 0
    try:
        for ref in refs:
            begun.append((ref, _begin(pool, ref, make)))
            ahead += ref.events
            while ahead > EVENTS_AHEAD and len(begun) > workers:
                oldest, future = begun.popleft()
                ahead -= oldest.events
                yield oldest, _result(future)
        for ref, future in begun:
            yield ref, _result(future)
    except BrokenProcessPool:
        detail = "A process that was reading logs ended before its work did. Memory may have run out."
        raise Refusal("worker_lost", detail) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _begin(pool: ProcessPoolExecutor, ref: LogRef, make: Callable[[Log], T]) -> Future[T | _Refused]:
    try:
        return pool.submit(_read, ref.fetch(), ref.combat, make)
    except Unreachable:
        raise
    except Refusal as refusal:
        refused: Future[T | _Refused] = Future()
        refused.set_result(_Refused(refusal.code, refusal.detail))
        return refused


def _read(data: bytes, combat: str, make: Callable[[Log], T]) -> T | _Refused:
    try:
        return make(full_log(data, combat))
    except Refusal as refusal:
        return _Refused(refusal.code, refusal.detail)


def _result(future: Future[T | _Refused]) -> T | Refusal:
    made = future.result()
    return Refusal(*made) if isinstance(made, _Refused) else made
