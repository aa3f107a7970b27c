"""Whether work grows with a combat's history, and how fast a history is folded from cold."""

import json
import tempfile
import time
from collections import defaultdict
from statistics import median
from typing import Any

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from redis import Redis

from bench.rig import ENDLESS_DUEL, MANY_TURNS, Line, Row, first_choice, in_turns, service
from events.store import keys_of
from service.runtime.local.folder import DataFolder

LONG, SHORT = 100_000, 100
SAMPLES = 300
BEYOND_THE_CACHE = 500  # events


def _grown(line: Line, events: int) -> dict[str, Any]:
    state = line.begin(ENDLESS_DUEL)
    while state["seq"] < events:
        items = [first_choice(prompt) for prompt in state["prompts"]]
        state = line(f"/{state['id']}/declarations", {"items": items})["state"]
    return state


def _phase_and_undo(line: Line, state: dict[str, Any], times: dict[str, list[float]]) -> dict[str, Any]:
    """Play a phase, read the state and undo the phase; then play it again, so that the fight moves on."""

    def timed(what: str, route: str, body: object = None) -> Any:
        started = time.perf_counter()
        answer = line.raw(f"/{state['id']}{route}", body)
        times[what].append(time.perf_counter() - started)
        return json.loads(answer)

    for prompt in state["prompts"][:-1]:
        line(f"/{state['id']}/declarations", first_choice(prompt))
    timed("A command", "/declarations", first_choice(state["prompts"][-1]))
    timed("A state read", "")
    prompts = timed("A one-phase undo", "/undo", {"to": state["seq"]})["state"]["prompts"]
    after: dict[str, Any] = line(f"/{state['id']}/declarations", {"items": [*map(first_choice, prompts)]})[
        "state"
    ]
    return after


class Tally(Aggregate):
    def __init__(self) -> None:
        self.total = 0

    @event("Rolled")
    def roll(self, combatant: str, purpose: str, faces: list[int]) -> None:
        self.total += sum(faces)


def _library_rate(application: Application[Any], tally: Tally) -> float:
    started = time.perf_counter()
    rebuilt: Tally = application.repository.get(tally.id)
    return rebuilt.version / (time.perf_counter() - started)


def _our_rate(line: Line, redis: Redis, state: dict[str, Any]) -> float:
    """The worker itself rebuilds a state that is too old for its cache."""
    redis.unlink(keys_of(state["id"]).snapshots)
    started = time.perf_counter()
    seq: int = line(f"/{state['id']}?at={state['seq'] - BEYOND_THE_CACHE}")["seq"]
    return seq / (time.perf_counter() - started)


def run() -> list[Row]:
    with service() as running, tempfile.TemporaryDirectory() as folder:
        line = Line(running)
        long = _grown(line, LONG)
        long_times: dict[str, list[float]] = defaultdict(list)
        short_times: dict[str, list[float]] = defaultdict(list)
        for _ in range(SAMPLES):
            _phase_and_undo(line, _grown(line, SHORT), short_times)
            long = _phase_and_undo(line, long, long_times)

        env = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{folder}/events.db"}
        application: Application[Any] = Application(env=env)
        tally = Tally()
        for _ in range(LONG):
            tally.roll("a", "attack", [12])
        application.save(tally)
        with Redis.from_url(DataFolder(running.data_dir).redis_url) as redis:
            ours, theirs = in_turns(
                lambda: _our_rate(line, redis, long),
                lambda: _library_rate(application, tally),
                turns=MANY_TURNS,
            )

    rows = []
    for what in long_times:
        slow, fast = median(long_times[what]) * 1000, median(short_times[what]) * 1000
        measured = f"{slow / fast:.2f}× ({slow:.2f} against {fast:.2f} ms)"
        rows.append((f"{what}, {LONG:,} events against {SHORT}", measured, "at most 1.3×"))
    measured = f"{ours / theirs:.1f}× ({ours:,.0f} against {theirs:,.0f} events a second)"
    return [*rows, ("Cold rebuild, against `eventsourcing` on SQLite", measured, "4× or more")]
