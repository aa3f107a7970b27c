"""One match with many moves behind it, against boardgame.io."""

from contextlib import ExitStack

from bench.rig import ENDLESS_DUEL, Line, Row, duels_a_second, first_choice, in_turns, service
from bench.rival import compared, rivals

MOVES_BEHIND = 2000


def run() -> list[Row]:
    with ExitStack() as running:
        measures = rivals(running, 1, MOVES_BEHIND)
        ours = running.enter_context(service())
        line = Line(ours)
        state = line.begin(ENDLESS_DUEL)
        for _ in range(MOVES_BEHIND):
            state = line(f"/{state['id']}/declarations", first_choice(state["prompts"][0]))["state"]
        rate, on_files, in_memory = in_turns(lambda: duels_a_second(ours, 1, state["id"]), *measures)
    what = f"One match with {MOVES_BEHIND:,} moves behind it, against boardgame.io"
    return [
        (f"{what} on flat files", compared(rate, on_files), "5× or more"),
        (f"{what} in memory", compared(rate, in_memory), "none"),
    ]
