"""The tasks that simulation processes run: a share of a plan's runs, or one run as a log."""

import secrets
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial

from events.log.chain import GENESIS, seal
from events.log.files import export
from events.log.values import GM
from rules.simulation.precision import Batch, Count
from rules.simulation.scenario import Scenario, events_of_run, seed_of_run
from rules.simulation.tally import Plan, Runner, Tally
from service.simulation.process_pool import ProcessPool, Task

_REPORT_EVERY = 0.2  # seconds
_LARGEST_BATCH = 10  # runs
_FEWEST_BATCHES = 100  # so that a few long runs still keep every core busy
_PAGE = 1000  # events


def shares_of(plan: Plan, cores: int) -> list[Task[list[Batch]]]:
    """A plan's runs in batches, dealt out to one task for each core. Each task yields them as it goes."""
    size = max(1, min(_LARGEST_BATCH, plan.runs // _FEWEST_BATCHES))
    firsts = range(1, plan.runs + 1, size)
    return [partial(_play, plan, firsts[core::cores], size) for core in range(min(cores, len(firsts)))]


def counted(plan: Plan, pool: ProcessPool[list[Batch]]) -> Iterator[Count]:
    """The count of what a pool plays, each time that it may have grown. The last is complete."""
    count = Count(plan)
    while not count.complete:
        for batches in pool.collect():
            count.add(batches)
        yield count


def _play(plan: Plan, firsts: range, size: int) -> Iterator[list[Batch]]:
    runner, batches, due = Runner(plan), [], time.monotonic() + _REPORT_EVERY
    for first in firsts:
        tally = Tally()
        for run in range(first, min(first + size, plan.runs + 1)):
            runner.play(run, tally)
        batches.append((first, tally))
        if time.monotonic() >= due:
            yield batches
            batches, due = [], time.monotonic() + _REPORT_EVERY
    yield batches


def log_of_run(scenario: Scenario, seed: int, run: int, head: str = GENESIS) -> Iterator[bytes]:
    """An export's header, then the lines of the run's own events, a page at a time.

    For a run from a live combat, that combat's lines up to `head` belong between the two.
    """
    id = secrets.token_hex(10)
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    events = events_of_run(scenario, seed_of_run(seed, run), id, now)
    records = seal(events, head)
    last = records[-1]
    header = export.Header(combat=id, ruleset=scenario.ruleset, view=GM, events=last.seq, head=last.hash)
    yield export.header_line(header)
    for first in range(0, len(records), _PAGE):
        yield b"".join(export.line_of(record, shown=True) for record in records[first : first + _PAGE])
