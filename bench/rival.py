"""Commands a second against boardgame.io's moves a second."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from bench.rig import HERE, SECONDS, Row, duels_a_second, in_turns, service
from tests.support.service import free_port

MATCHES = 32
TURNS = 5


@contextmanager
def _node(script: str, *arguments: object) -> Iterator[subprocess.Popen[str]]:
    """Running, once it has printed a line."""
    command = ["node", script, *map(str, arguments)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=HERE / "boardgame", stdin=pipe, stdout=pipe, text=True) as process:
        try:
            assert process.stdout and process.stdout.readline()  # noqa: PT018
            yield process
        finally:
            process.kill()


def _rival(running: ExitStack, matches: int, behind: int, *, on_disk: bool) -> Callable[[], float]:
    port = free_port()
    folder = [running.enter_context(tempfile.TemporaryDirectory())] if on_disk else []
    running.enter_context(_node("server.cjs", port, *folder))
    players = running.enter_context(_node("players.cjs", port, matches, behind))

    def measure() -> float:
        print(SECONDS, file=players.stdin, flush=True)
        return float(next(players.stdout or iter("")))

    return measure


def rivals(running: ExitStack, matches: int, behind: int) -> list[Callable[[], float]]:
    """Functions that measure boardgame.io's moves a second: on flat files, and in memory."""
    subprocess.run(["npm", "ci", "--silent"], cwd=HERE / "boardgame", check=True)
    return [_rival(running, matches, behind, on_disk=on_disk) for on_disk in (True, False)]


def compared(ours: float, theirs: float) -> str:
    return f"{ours / theirs:.2f}× ({ours:,.0f} against {theirs:,.0f})"


def run() -> list[Row]:
    with ExitStack() as running:
        measures = rivals(running, MATCHES, 0)
        services = [running.enter_context(service(workers=workers)) for workers in (1, 2)]
        one, two, on_files, in_memory = in_turns(
            *(partial(duels_a_second, ours, MATCHES) for ours in services), *measures, turns=TURNS
        )
    what = f"{MATCHES} matches"
    return [
        (f"{what}, against boardgame.io on flat files", compared(one, on_files), "ahead"),
        (f"{what}, against boardgame.io in memory", compared(one, in_memory), "none"),
        (f"{what} on two workers, against boardgame.io in memory", compared(two, in_memory), "0.8× or more"),
    ]
