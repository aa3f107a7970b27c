"""A command in a fight of 100, with a short answer and with a whole one."""

import time
from random import Random
from statistics import median

from bench.parties import encounter, party
from bench.rig import Line, Row, first_choice, service

FIGHTERS, PHASES = 100, 3


def run() -> list[Row]:
    """The game master declares for each fighter, asking for the two kinds of answer in turn."""
    rng = Random(1)
    sides = (party("malleus", FIGHTERS // 2, rng) for _ in range(2))
    taken: list[list[tuple[float, int]]] = [[], []]
    with service() as running:
        lines = Line(running), Line(running, {"Prefer": "return=minimal"})
        path = f"/{lines[0].begin(encounter('malleus', *sides))['id']}"
        for phase in range(PHASES):
            for number, prompt in enumerate(lines[0](path)["prompts"], phase):
                began = time.perf_counter()
                size = len(lines[number % 2].raw(f"{path}/declarations", first_choice(prompt)))
                taken[number % 2].append((time.perf_counter() - began, size))
    (slow, large), (fast, small) = (map(median, zip(*samples, strict=True)) for samples in taken)
    return [
        (
            f"A command in a fight of {FIGHTERS} with `Prefer: return=minimal`, against without",
            f"{small:,.0f} against {large:,.0f} bytes; "
            f"{fast / slow:.2f}× the time ({fast * 1000:.1f} against {slow * 1000:.1f} ms)",
            "under 1 KB; at most 0.5×",
        )
    ]
