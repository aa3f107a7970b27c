"""Simulation against the same duel over HTTP, on one core and on two, and as a user times it."""

import json
import tempfile
import time
from pathlib import Path
from typing import Any

from bench.rig import Line, Row, duel, first_choice, in_turns, service
from events.log.commands import Encounter
from events.reading import read
from rules.simulation.scenario import Scenario
from rules.simulation.tally import Plan, Tally
from service.simulation.process_pool import ProcessPool, cores_available
from service.simulation.tasks import shares_of
from tests.support.service import clashlog

RUNS = 6000
HTTP_SECONDS = 4


def simulated_phases_a_second(cores: int) -> float:
    plan = Plan(baseline=Scenario(start=read(duel(), Encounter)), runs=RUNS, seed=1)
    tally, began = Tally(), time.perf_counter()
    with ProcessPool(shares_of(plan, cores)) as pool:
        while pool.busy:
            tally.add(*pool.collect())
    return tally.baseline.phases / (time.perf_counter() - began)


def http_phases_a_second(line: Line) -> float:
    """Whole duels, opening and all, each fighter declaring in a request of his own as players do."""
    phases, began = 0, time.perf_counter()
    while time.perf_counter() - began < HTTP_SECONDS:
        state: dict[str, Any] = line.begin(duel())
        while state["status"] == "running":
            for prompt in state["prompts"]:
                state = line(f"/{state['id']}/declarations", first_choice(prompt))["state"]
            phases += 1
    return phases / (time.perf_counter() - began)


def seconds_for_1000_duels() -> float:
    """The command from start to exit, on all cores."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "duel.json")
        file.write_text(json.dumps(duel()))
        began = time.perf_counter()
        clashlog("simulate", file, "--runs", 1000, "--seed", 1).check_returncode()
        return time.perf_counter() - began


def run() -> list[Row]:
    with service() as running:
        line = Line(running)
        http, one, two, seconds = in_turns(
            lambda: http_phases_a_second(line),
            lambda: simulated_phases_a_second(1),
            lambda: simulated_phases_a_second(2),
            seconds_for_1000_duels,
        )
    return [
        (
            "Simulation on one core, against the same duel over HTTP",
            f"{one / http:.1f}× ({one:,.0f} against {http:,.0f} phases a second)",
            "10× or more",
        ),
        ("Simulation on two cores, against one", f"{two / one:.2f}×", "1.7× or more"),
        (f"`clashlog simulate`, 1,000 duels on {cores_available()} cores", f"{seconds:.1f} s", "about 2 s"),
    ]
