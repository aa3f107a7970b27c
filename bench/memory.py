"""A worker's memory as combats pile up."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

from bench.rig import Line, Row, duel, service
from tests.support.service import Service

FEW, MANY = 2000, 20_000
CONNECTIONS = 8


def _megabytes_after(running: Service, combats: int) -> float:
    def open_some(_: int) -> None:
        line = Line(running)
        for _ in range(combats // CONNECTIONS):
            line.begin(duel())

    with ThreadPoolExecutor(CONNECTIONS) as pool:
        list(pool.map(open_some, range(CONNECTIONS)))
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(running.pid)])) / 1024


def run() -> list[Row]:
    with service() as running:
        few = _megabytes_after(running, FEW)
        many = _megabytes_after(running, MANY - FEW)
    measured = f"{many / few:.2f}× ({many:.0f} against {few:.0f} MB)"
    return [(f"A worker's memory after {MANY:,} combats, against {FEW:,}", measured, "at most 1.3×")]
