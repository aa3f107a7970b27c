"""What forking or importing a long log costs everyone else: another table's longest wait, and memory."""

import gzip
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

import httpx

from bench.rig import ENDLESS_DUEL, Line, Row, first_choice, service
from tests.support.service import Service

SIZES = (24_000, 240_000)  # events
HUGE_LINES = (127, 1270)  # MiB
PAUSE_SECONDS = 0.005
SAMPLE_SECONDS = 0.05


def _megabytes(running: Service) -> float:
    """Resident memory of the worker and of the Python processes that it started. Redis is left out."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss=,comm="], text=True)
    rows = (line.split(maxsplit=3) for line in listing.splitlines())
    ours = (rss for *ids, rss, program in rows if str(running.pid) in ids and "python" in program.lower())
    return sum(map(int, ours)) / 1024


def _play(line: Line, state: dict[str, Any]) -> dict[str, Any]:
    items = [first_choice(prompt) for prompt in state["prompts"]]
    return line(f"/{state['id']}/declarations", {"items": items})["state"]


def _meanwhile(running: Service, request: Callable[[], httpx.Response], status: int) -> str:
    """Make the request while another table plays."""
    line = Line(running)
    state = _play(line, line.begin(ENDLESS_DUEL))
    idle = _megabytes(running)
    with ThreadPoolExecutor(2) as pool:
        answer = pool.submit(request)

        def sizes() -> Iterator[float]:
            while not answer.done():
                yield _megabytes(running)
                time.sleep(SAMPLE_SECONDS)

        peak = pool.submit(max, sizes(), default=idle)
        longest = 0.0
        while not answer.done():
            started = time.perf_counter()
            state = _play(line, state)
            longest = max(longest, time.perf_counter() - started)
            time.sleep(PAUSE_SECONDS)
    assert answer.result().status_code == status, answer.result().text
    seconds = answer.result().elapsed.total_seconds()
    memory = f"{peak.result():.0f} MB at the peak, {idle:.0f} before"
    return f"{seconds:.1f} s; another table waits at most {longest * 1000:.0f} ms; {memory}"


@contextmanager
def _fresh_import(log: bytes) -> Iterator[tuple[Service, Callable[[], httpx.Response]]]:
    with service() as running, running.client() as api:
        yield running, partial(api.post, "/v1/imports", content=log, timeout=600)


def run() -> list[Row]:
    rows, target = [], "under 100 ms; bounded memory"
    with service() as running, running.client() as api:
        state = Line(running).begin(ENDLESS_DUEL)
        path = f"/v1/combats/{state['id']}"
        for size in SIZES:
            line = Line(running)
            while state["seq"] < size:
                state = _play(line, state)
            measured = _meanwhile(running, partial(api.post, f"{path}/fork"), 201)
            rows.append((f"Fork a log of {size:,} events", measured, target))
            with _fresh_import(gzip.compress(api.get(f"{path}/export").content, 1)) as started:
                rows.append((f"Import a log of {size:,} events", _meanwhile(*started, 200), target))
    for mebibytes in HUGE_LINES:
        with _fresh_import(gzip.compress(b"a" * 2**20) * mebibytes) as started:
            what = f"Refuse a gzip with one line of {mebibytes:,} MiB"
            rows.append((what, _meanwhile(*started, 400), "quick; bounded memory"))
    return rows
