"""A command in a fight of 100, with a short answer and with a whole one."""

import json
import time
from random import Random
from statistics import median
from typing import Any, NamedTuple

from bench.parties import encounter, party
from bench.rig import Line, Row, first_choice, service

FIGHTERS, PHASES = 100, 3
IN_A_ROW = 10  # of one kind, so that a request does not pay for the pause while the other kind was parsed


class Cost(NamedTuple):
    """An answer's bytes, and the milliseconds from sending its command until it was received and parsed."""

    size: float
    received: float
    parsed: float


def _declare(line: Line, path: str, prompt: dict[str, Any]) -> Cost:
    body, began = first_choice(prompt), time.perf_counter()
    answer = line.raw(f"{path}/declarations", body)
    received = time.perf_counter()
    json.loads(answer)
    return Cost(len(answer), (received - began) * 1000, (time.perf_counter() - began) * 1000)


def _compared(short: float, whole: float) -> str:
    return f"{short / whole:.2f}× ({short:.1f} against {whole:.1f} ms)"


def run() -> list[Row]:
    """The game master declares for each fighter, asking for the two kinds of answer in turn."""
    rng = Random(1)
    sides = (party("malleus", FIGHTERS // 2, rng) for _ in range(2))
    taken: list[list[Cost]] = [[], []]
    with service() as running:
        lines = Line(running), Line(running, {"Prefer": "return=minimal"})
        path = f"/{lines[0].begin(encounter('malleus', *sides))['id']}"
        for phase in range(PHASES):
            for number, prompt in enumerate(lines[0](path)["prompts"]):
                kind = (number // IN_A_ROW + phase) % 2
                taken[kind].append(_declare(lines[kind], path, prompt))
    whole, short = (Cost(*map(median, zip(*costs, strict=True))) for costs in taken)
    what = f"A minimal answer in a fight of {FIGHTERS}, against a whole one"
    return [
        (f"{what}: size", f"{short.size:,.0f} against {whole.size:,.0f} bytes", "under 1 KB"),
        (f"{what}: until it is received", _compared(short.received, whole.received), "at most 0.5×"),
        (f"{what}: until it is parsed", _compared(short.parsed, whole.parsed), "at most 0.5×"),
    ]
