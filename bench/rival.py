"""Commands a second against boardgame.io's moves a second."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from bench.rig import ENDLESS_DUEL, HERE, SECONDS, Line, Row, duels_a_second, first_choice, in_turns, service
from tests.support.service import free_port

MOVES_BEHIND = 2000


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


def _compare(what: str, target: str, matches: int, behind: int) -> list[Row]:
    with ExitStack() as running:
        rivals = [_rival(running, matches, behind, on_disk=on_disk) for on_disk in (True, False)]
        ours, combat = running.enter_context(service()), ""
        if behind:
            line = Line(ours)
            state = line.begin(ENDLESS_DUEL)
            combat = state["id"]
            for _ in range(behind):
                state = line(f"/{combat}/declarations", first_choice(state["prompts"][0]))["state"]
        rate, *theirs = in_turns(lambda: duels_a_second(ours, matches, combat), *rivals)
    return [
        (
            f"{what}, against boardgame.io {kept}",
            f"{rate / other:.1f}× ({rate:,.0f} against {other:,.0f})",
            aim,
        )
        for kept, other, aim in zip(("on flat files", "in memory"), theirs, (target, "none"), strict=True)
    ]


def run() -> list[Row]:
    subprocess.run(["npm", "ci", "--silent"], cwd=HERE / "boardgame", check=True)
    return [
        *_compare("32 matches", "ahead", 32, 0),
        *_compare(f"One match with {MOVES_BEHIND:,} moves behind it", "5× or more", 1, MOVES_BEHIND),
    ]
