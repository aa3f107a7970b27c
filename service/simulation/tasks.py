"""The tasks that simulation processes run: a share of a plan's runs, or one run as a log."""

import secrets
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial

from events.log.chain import GENESIS, seal
from events.log.commands import Encounter
from events.log.files import export
from events.log.values import GM
from rules.simulation.scenario import Scenario, events_of_run, seed_of_run
from rules.simulation.tally import Plan, Runner, Tally
from service.simulation.process_pool import Task

_REPORT_EVERY = 0.2  # seconds
_PAGE = 1000  # events


def shares_of(plan: Plan, cores: int) -> list[Task[Tally]]:
    """A plan's runs divided into one task for each core. Each task yields tallies as it goes."""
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


def log_of_run(scenario: Scenario, seed: int, run: int, head: str = GENESIS) -> Iterator[bytes]:
    """An export's header, then the lines of the run's own events, a page at a time.

    For a run from a live combat, that combat's lines up to `head` belong between the two.
    """
    id, start = secrets.token_hex(10), scenario.start
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    events = events_of_run(scenario, seed_of_run(seed, run), id, now)
    records = seal(events, head)
    ruleset = start.ruleset if isinstance(start, Encounter) else start.combat.table.ruleset
    last = records[-1]
    header = export.Header(combat=id, ruleset=ruleset, view=GM, events=last.seq, head=last.hash)
    yield export.header_line(header)
    for first in range(0, len(records), _PAGE):
        yield b"".join(export.line_of(record, shown=True) for record in records[first : first + _PAGE])
