"""Simulation against the same duel over HTTP, on two cores, as a user times it, and against the release."""

import json
import resource
import subprocess
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from bench import parties
from bench.release import RELEASE, installed
from bench.rig import Line, Row, duel, first_choice, in_turns, service
from events.log.commands import Encounter
from events.reading import read
from rules.simulation.scenario import Scenario
from rules.simulation.tally import Plan
from service.simulation.process_pool import ProcessPool, cores_available
from service.simulation.tasks import counted, shares_of
from tests.support.service import CLASHLOG, clashlog

RUNS = 6000
HTTP_SECONDS = 4
MIXED_RUNS = 1000
OPEN_DRAWS = {"malleus": 4, "rogues": 1}  # the first seeds that draw parties of which either can win


def simulated_phases_a_second(cores: int) -> float:
    plan = Plan(baseline=Scenario(start=read(duel(), Encounter)), runs=RUNS, seed=1)
    began = time.perf_counter()
    with ProcessPool(shares_of(plan, cores)) as pool:
        *_, count = counted(plan, pool)
    return count.tally.baseline.phases / (time.perf_counter() - began)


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


def against_the_release(game: str, released: Path) -> Row:
    """The same command in both versions. A run of one fight shows what starting takes, which is taken off."""
    rng, wins = Random(OPEN_DRAWS[game]), {}
    west, east = (parties.party(game, 4, rng) for _ in range(2))

    def seconds(program: Sequence[str | Path], runs: int) -> float:
        flags = ["--runs", str(runs), "--seed", "1", "--cores", "1", "--json"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        report = subprocess.run([*program, "simulate", file, *flags], capture_output=True, check=True).stdout
        if runs == MIXED_RUNS:
            wins[program[0]] = json.loads(report)["baseline"]["sides"][0]["wins"]["count"]
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before

    def fights_a_second(program: Sequence[str | Path]) -> float:
        return (MIXED_RUNS - 1) / (seconds(program, MIXED_RUNS) - seconds(program, 1))

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "parties.json")
        file.write_text(json.dumps(parties.encounter(game, west, east)))
        now, then = in_turns(partial(fights_a_second, CLASHLOG), partial(fights_a_second, [released]))
    results = f"west wins {wins[CLASHLOG[0]]} against {wins[released]} of {MIXED_RUNS}"
    return (
        f"Simulation of a mixed four against four in `{game}` on one core, against {RELEASE}",
        f"{now / then:.2f}× ({now:,.0f} against {then:,.0f} fights a second); {results}",
        "1.4× or more",
    )


def run() -> list[Row]:
    released = installed()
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
        *(against_the_release(game, released) for game in parties.RELEASED_GAMES),
    ]
