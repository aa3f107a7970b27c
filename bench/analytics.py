"""`clashlog export` of ten times as many combats: its time, and its peak memory."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from msgspec import structs

from bench.rig import Row
from events.log.chain import GENESIS, seal
from events.log.files import export
from tests.support.games import GAMES
from tests.support.random_play import random_fight
from tests.support.service import CLASHLOG, ROOT, environment

FEW = 1000
DISTINCT = 50  # fights that are played; each log is one of them under an id of its own
PHASES = 6


def _write_logs(folder: Path, count: int) -> None:
    """The first tenth go into `few`, below `folder`."""
    fights = [random_fight(GAMES[n % len(GAMES)], n, phases=PHASES) for n in range(DISTINCT)]
    (folder / "few").mkdir(parents=True)
    for n in range(count):
        id, (commanded, opened, *rest) = f"{n:020x}", fights[n % DISTINCT].events
        commanded = structs.replace(commanded, input=structs.replace(commanded.input, id=id))
        records = seal([commanded, structs.replace(opened, id=id), *rest], GENESIS)
        file = (folder / "few" if n < count // 10 else folder) / f"{id}.jsonl"
        file.write_bytes(export.write(records, id, opened.ruleset))


# A child's peak memory counts its parent's at the fork, so it is started from a parent that is small.
_WEIGH = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def _seconds_and_megabytes(logs: Path, out: Path) -> tuple[float, float]:
    began = time.perf_counter()
    command = [sys.executable, "-c", _WEIGH, *CLASHLOG, "export", str(logs), "--out", str(out)]
    kilobytes = int(subprocess.check_output(command, cwd=ROOT, env=environment()))
    return time.perf_counter() - began, kilobytes / 1024


def run(few: int = FEW) -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        logs = Path(scratch, "logs")
        _write_logs(logs, few * 10)
        short, small = _seconds_and_megabytes(logs / "few", Path(scratch, "few"))
        long, large = _seconds_and_megabytes(logs, Path(scratch, "many"))
    what = f"Exporting {few * 10:,} combats to Parquet, against {few:,}"
    return [
        (f"{what}: time", f"{long / short:.1f}× ({long:.1f} against {short:.1f} s)", "at most 12×"),
        (
            f"{what}: peak memory",
            f"{large / small:.2f}× ({large:.0f} against {small:.0f} MB)",
            "at most 1.5×",
        ),
    ]
