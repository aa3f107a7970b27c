"""Processes that each run one generator and send back what it yields.

A pool from the standard library cannot stop a task under way, and its workers outlive a parent that is
killed. These stop at once, and end when their parent does.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Generic, Self, TypeVar

T = TypeVar("T")
Task = Callable[[], Iterator[T]]

_LOWEST_PRIORITY = 19


class ProcessPoolLost(Exception):
    """A process of the pool died before it had finished its task."""

    def __init__(self) -> None:
        super().__init__("A simulation process ended before its work did.")


def cores_available() -> int:
    """The number of cores that this process may use. macOS has no affinity, so there it is all of them."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class ProcessPool(Generic[T]):
    """One process for each task.

    In the `background` they inherit no socket or thread, and by default yield to all other work.
    `start_method` is multiprocessing's, and one for the background must not be `fork`.
    """

    def __init__(
        self,
        tasks: Sequence[Task[T]],
        *,
        background: bool = False,
        niceness: int = _LOWEST_PRIORITY,
        start_method: str | None = None,
    ) -> None:
        self._tasks, self._background, self._niceness = tasks, background, niceness
        self._start_method = start_method or ("spawn" if background else None)
        self._processes: list[BaseProcess] = []
        self._pipes: list[Connection] = []

    def start(self) -> Self:
        context: Any = multiprocessing.get_context(self._start_method)
        for task in self._tasks:
            ours, theirs = context.Pipe(duplex=False)
            with theirs:
                process = context.Process(target=_work, args=(task, theirs), daemon=True)
                process.start()
            self._processes.append(process)
            self._pipes.append(ours)
            if self._background:
                with suppress(ProcessLookupError):
                    os.setpriority(os.PRIO_PROCESS, process.pid, self._niceness)
        return self

    def stop(self) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.join()
        for pipe in self._pipes:
            pipe.close()

    __enter__ = start

    def __exit__(self, *error: object) -> None:
        self.stop()

    @property
    def busy(self) -> bool:
        return bool(self._pipes)

    def collect(self, timeout: float | None = 0.2) -> list[T]:
        """What has been yielded since last time, waiting at most `timeout` seconds for the first of it."""
        yielded = []
        for pipe in wait(self._pipes, timeout):
            assert isinstance(pipe, Connection)
            try:
                value = pipe.recv()
            except (EOFError, OSError):
                raise ProcessPoolLost from None
            if value is None:
                self._pipes.remove(pipe)
                pipe.close()
            else:
                yielded.append(value)
        return yielded


def become_a_worker() -> None:
    """Set up a child process to compute, and to end when its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(50_000)  # a fight makes thousands of small objects, and nearly all are freed by count


def _work(task: Task[Any], pipe: Connection) -> None:
    become_a_worker()
    with suppress(BrokenPipeError):
        for value in task():
            pipe.send(value)
        pipe.send(None)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
