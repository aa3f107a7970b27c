"""Reads and writes rosters in a process of their own.

In a thread, the work would compete with every command for the interpreter. And a workbook of a few hundred
bytes can make calamine ask for more memory than there is, which ends the process that it runs in.

Importing takes far longer than most rosters do, so each process is forked from one that has done it.
"""

import asyncio
import multiprocessing
import os
import resource
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from events.refusal import Refusal
from service.roster.errors import too_large
from service.roster.limits import MAX_CPU_SECONDS, MAX_MEMORY_BYTES
from service.simulation.process_pool import ProcessPool, ProcessPoolLost

T = TypeVar("T")

_AT_ONCE = 2
_NICENESS = 2  # behind play, but someone is waiting for the answer


class _Refused(NamedTuple):
    """A refusal on its way between processes. An exception with keyword arguments cannot be pickled."""

    kind: type[Refusal]
    attributes: dict[str, Any]


class RosterProcesses:
    """One worker's turns at starting such a process."""

    def __init__(self, _services: object) -> None:
        self._turns = asyncio.Semaphore(_AT_ONCE)
        multiprocessing.set_forkserver_preload([__name__, "service.roster.preload"])

    async def run(self, work: Callable[[], T]) -> T:
        """What `work` returns, or the refusal that it raises. It must be picklable."""
        async with self._turns:
            result: T | _Refused = await asyncio.to_thread(_run, work)
        if isinstance(result, _Refused):
            refusal = result.kind.__new__(result.kind)
            vars(refusal).update(result.attributes)
            raise refusal
        return result


def _run(work: Callable[[], Any]) -> Any:
    task = partial(_within_limits, work)
    try:
        with ProcessPool([task], background=True, niceness=_NICENESS, start_method="forkserver") as pool:
            return pool.collect(timeout=None)[0]
    except ProcessPoolLost:
        raise too_large(
            "This file takes too much memory or time. Delete any cells that lie far from the roster, or save "
            "it as CSV."
        ) from None


def _within_limits(work: Callable[[], object]) -> Iterator[object]:
    limits = {
        resource.RLIMIT_DATA: MAX_MEMORY_BYTES,
        resource.RLIMIT_CPU: MAX_CPU_SECONDS,
        resource.RLIMIT_CORE: 0,
    }
    for kind, most in limits.items():
        with suppress(ValueError):  # the service's own limit is lower
            resource.setrlimit(kind, (most, most))
    _silence_native_code()
    try:
        yield work()
    except Refusal as refusal:
        yield _Refused(type(refusal), vars(refusal))


def _silence_native_code() -> None:
    """Keep the plain text that calamine writes as it aborts out of the JSON log. Tracebacks still show."""
    native = sys.stderr.fileno()
    sys.stderr = os.fdopen(os.dup(native), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), native)
