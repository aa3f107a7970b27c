"""What one table can make the service spend by undoing, and how long commands wait for a silent Redis."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from typing import Any

from redis import Redis

from bench.rig import ENDLESS_DUEL, MANY_TURNS, Line, Row, first_choice, in_turns, service
from events.store import keys_of
from events.store.connection import TIMEOUT_SECONDS
from service.combat.snapshots import MAX_BYTES
from service.runtime.local.folder import DataFolder
from tests.support.service import Service

LONG_UNDO = 550  # events
LONG_UNDOS, SHORT_UNDOS, QUEUED_COMMANDS = 20, 1000, 20
SCALES = (1, 10)


def _play(line: Line, state: dict[str, Any], events: int) -> dict[str, Any]:
    """The state after phases that add at least so many events."""
    until = state["seq"] + events
    while state["seq"] < until:
        items = [first_choice(prompt) for prompt in state["prompts"]]
        state = line(f"/{state['id']}/declarations", {"items": items})["state"]
    return state


def _undo(line: Line, to: dict[str, Any]) -> dict[str, Any]:
    state: dict[str, Any] = line(f"/{to['id']}/undo", {"to": to["seq"]})["state"]
    return state


def _read_a_fork(line: Line, redis: Redis, state: dict[str, Any]) -> float:
    """The seconds that a new fork takes to give a state from just before it branched off."""
    fork = line(f"/{state['id']}/fork", {})["id"]
    redis.unlink(keys_of(fork).snapshots)
    started = time.perf_counter()
    line(f"/{fork}?at={state['seq'] - 1}")
    seconds = time.perf_counter() - started
    redis.unlink(*keys_of(fork))
    return seconds


def _long_undos(line: Line, redis: Redis, undos: int) -> Row:
    undone = line.begin(ENDLESS_DUEL)
    for _ in range(undos):
        _play(line, undone, LONG_UNDO)
        undone = _undo(line, undone)
    plain = _play(line, line.begin(ENDLESS_DUEL), undone["seq"])
    reads = (partial(_read_a_fork, line, redis, state) for state in (undone, plain))
    slow, fast = in_turns(*reads, turns=MANY_TURNS)
    what = f"Reading a fork after {undos} undos of {LONG_UNDO} events, against a log as long with none"
    return what, f"{slow / fast:.2f}× ({slow * 1000:.0f} against {fast * 1000:.0f} ms)", "at most 2×"


def _short_undos(line: Line, redis: Redis) -> list[Row]:
    """Each undo takes back a declaration, and every fourth follows a phase. Sizes are the peak so far."""
    state, peaks = line.begin(ENDLESS_DUEL), [0]
    for number in range(SHORT_UNDOS * max(SCALES)):
        if number % 4 == 0:
            state = _play(line, state, 1)
        line(f"/{state['id']}/declarations", first_choice(state["prompts"][0]))
        state = _undo(line, state)
        peaks.append(max(peaks[-1], redis.memory_usage(keys_of(state["id"]).snapshots, samples=0)))
    rows = []
    for undos in (SHORT_UNDOS * scale for scale in SCALES):
        whole, half = peaks[undos] / 2**20, peaks[undos // 2] / 2**20
        measured = f"{whole / half:.1f}× ({whole:.1f} against {half:.1f} MiB)"
        target = f"about 2×, and {MAX_BYTES // 2**20} MiB at most"
        rows.append((f"Snapshots after {undos:,} undos, against half as many", measured, target))
    return rows


def _stall(running: Service, redis: Redis, commands: int) -> Row:
    """Half go to one combat that the worker has cached, and half to combats that it must look up."""
    cached = Line(running).begin(ENDLESS_DUEL)["id"]

    def seconds_to_503(number: int) -> float:
        time.sleep(number / commands)  # they arrive over a second
        path = f"/v1/combats/{cached if number % 2 else f'{number:020}'}/advance"
        with closing(HTTPConnection("127.0.0.1", running.port)) as connection:
            started = time.perf_counter()
            connection.request("POST", path, b"{}", {"Authorization": f"Bearer {running.key}"})
            assert connection.getresponse().status == 503
            return time.perf_counter() - started

    redis.client_pause(3 * TIMEOUT_SECONDS * 1000)
    with ThreadPoolExecutor(commands) as threads:
        slowest = max(threads.map(seconds_to_503, range(commands)))
    redis.ping()  # answered when the pause ends
    what = f"The slowest 503 of {commands} commands to a silent Redis, against one timeout"
    return (
        what,
        f"{slowest / TIMEOUT_SECONDS:.2f}× ({slowest:.2f} against {TIMEOUT_SECONDS} s)",
        "at most 1.1×",
    )


def run() -> list[Row]:
    with (
        service() as running,
        Redis.from_url(DataFolder(running.data_dir).redis_url, socket_timeout=None) as redis,
    ):
        line = Line(running)
        return [
            *(_long_undos(line, redis, LONG_UNDOS * scale) for scale in SCALES),
            *_short_undos(line, redis),
            *(_stall(running, redis, QUEUED_COMMANDS * scale) for scale in SCALES),
        ]
