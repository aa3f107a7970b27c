"""What a crew is given to do: shares of a plan's runs, or one run as a log."""

import secrets
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial

from events import export
from events.chain import GENESIS, Record, seal
from events.commands import Encounter
from rules.simulation.scenario import Scenario, events_of_run, seed_of_run
from rules.simulation.tally import Plan, Runner, Tally
from service.simulation.crew import Task

_REPORT_EVERY = 0.2  # seconds


def shares_of(plan: Plan, cores: int) -> list[Task[Tally]]:
    size = min(cores, plan.runs)
    return [partial(_play, plan, range(first, plan.runs + 1, size)) for first in range(1, size + 1)]


def _play(plan: Plan, runs: range) -> Iterator[Tally]:
    runner, tally, due = Runner(plan), Tally(), time.monotonic() + _REPORT_EVERY
    for run in runs:
        runner.play(run, tally)
        if time.monotonic() >= due:
            yield tally
            tally, due = Tally(), time.monotonic() + _REPORT_EVERY
    yield tally


def log_of_run(scenario: Scenario, seed: int, run: int, history: Sequence[Record] = ()) -> Iterator[bytes]:
    """A whole export. `history` is the live combat's log up to the scenario's moment, if any."""
    id, start = secrets.token_hex(10), scenario.start
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    events = events_of_run(scenario, seed_of_run(seed, run), id, now)
    records = [*history, *seal(events, history[-1].hash if history else GENESIS)]
    ruleset = start.ruleset if isinstance(start, Encounter) else start.combat.table.ruleset
    yield export.write(records, id, ruleset)
