"""`clashlog export` of varied logs: against the released version, and of ten times as many."""

import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from bench.logs import varied_fights, write_log
from bench.release import RELEASE, installed
from bench.rig import Row, in_turns
from service.simulation.process_pool import cores_available
from tests.support.service import CLASHLOG, environment

FEW = 150  # fights that are played; every further log is one of them under an id of its own
PHASES = 20
_BETWEEN_SAMPLES = 0.2  # seconds

Program = Sequence[str | Path]


@contextmanager
def _exporting(program: Program, logs: Sequence[Path]) -> Iterator[subprocess.Popen[bytes]]:
    """An export in a process group of its own. The block ends when the export has."""
    settings = environment({"PYTHONDONTWRITEBYTECODE": ""})  # or each start would compile the source
    with tempfile.TemporaryDirectory() as out:
        command = [*program, "export", *logs, "--out", out]
        with subprocess.Popen(command, env=settings, stdout=subprocess.DEVNULL, process_group=0) as export:
            yield export
    assert export.returncode == 0


def _seconds(program: Program, logs: Sequence[Path]) -> float:
    with _exporting(program, logs) as export:
        began = time.perf_counter()
        export.wait()
        return time.perf_counter() - began


def _seconds_and_megabytes(logs: Sequence[Path]) -> tuple[float, float]:
    """Our time from start to exit, and the peak memory of all our processes together."""
    with _exporting(CLASHLOG, logs) as export:
        began, peak = time.perf_counter(), 0.0
        while export.poll() is None:
            peak = max(peak, _megabytes_of_group(export.pid))
            time.sleep(_BETWEEN_SAMPLES)
        return time.perf_counter() - began, peak


def _megabytes_of_group(id: int) -> float:
    listing = subprocess.check_output(["ps", "-A", "-o", "pgid=,rss="], text=True)
    return sum(int(rss) for group, rss in map(str.split, listing.splitlines()) if int(group) == id) / 1024


def run(few: int = FEW) -> list[Row]:
    release = [installed()]
    fights = list(islice(varied_fights(PHASES), few))
    with tempfile.TemporaryDirectory() as scratch:
        tenths = [Path(scratch, str(n)) for n in range(10)]
        for number, events in enumerate(islice(cycle(fights), few * 10)):
            write_log(tenths[number // few], number, events)
        theirs, ours = in_turns(*(partial(_seconds, it, tenths[:4]) for it in (release, CLASHLOG)))
        short, small = _seconds_and_megabytes(tenths[:1])
        long, large = _seconds_and_megabytes(tenths)
    events = 4 * sum(map(len, fights))
    what = f"Exporting {few * 10:,} combats to Parquet, against {few:,}"
    return [
        (
            f"Exporting {few * 4:,} combats to Parquet on {cores_available()} cores, against {RELEASE}",
            f"{theirs / ours:.2f}× ({events / ours:,.0f} against {events / theirs:,.0f} events a second)",
            "2.5× or more",
        ),
        (f"{what}: time", f"{long / short:.1f}× ({long:.1f} against {short:.1f} s)", "at most 12×"),
        (
            f"{what}: peak memory",
            f"{large / small:.2f}× ({large:.0f} against {small:.0f} MB)",
            "at most 1.5×",
        ),
    ]
