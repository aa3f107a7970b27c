"""`clashlog export` of varied logs: against the released version, and of ten times as many."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

from bench.logs import varied_fights, write_log
from bench.release import RELEASE, installed
from bench.rig import Row
from service.simulation.process_pool import cores_available
from tests.support.service import CLASHLOG, environment

FEW = 150  # fights that are played; every further log is one of them under an id of its own
PHASES = 20

# A child's peak memory counts its parent's at the fork, so it is started from a parent that is small.
_WEIGH = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def _seconds_and_megabytes(program: Sequence[str | Path], logs: Sequence[Path]) -> tuple[float, float]:
    """The time from start to exit, and the peak memory of the largest process."""
    with tempfile.TemporaryDirectory() as out:
        began = time.perf_counter()
        command = [sys.executable, "-c", _WEIGH, *program, "export", *logs, "--out", out]
        kilobytes = int(subprocess.check_output(command, env=environment()))
        return time.perf_counter() - began, kilobytes / 1024


def run(few: int = FEW) -> list[Row]:
    release = [installed()]
    fights = list(islice(varied_fights(PHASES), few))
    with tempfile.TemporaryDirectory() as scratch:
        tenths = [Path(scratch, str(n)) for n in range(10)]
        for number, events in enumerate(islice(cycle(fights), few * 10)):
            write_log(tenths[number // few], number, events)
        short, small = _seconds_and_megabytes(CLASHLOG, tenths[:1])
        theirs, _ = _seconds_and_megabytes(release, tenths[:4])
        ours, _ = _seconds_and_megabytes(CLASHLOG, tenths[:4])
        long, large = _seconds_and_megabytes(CLASHLOG, tenths)
    events = 4 * sum(map(len, fights))
    what = f"Exporting {few * 10:,} combats to Parquet, against {few:,}"
    return [
        (
            f"Exporting {few * 4:,} combats to Parquet on {cores_available()} cores, against {RELEASE}",
            f"{theirs / ours:.1f}× ({events / ours:,.0f} against {events / theirs:,.0f} events a second)",
            "2.5× or more",
        ),
        (f"{what}: time", f"{long / short:.1f}× ({long:.1f} against {short:.1f} s)", "at most 12×"),
        (
            f"{what}: peak memory",
            f"{large / small:.2f}× ({large:.0f} against {small:.0f} MB)",
            "at most 1.5×",
        ),
    ]
