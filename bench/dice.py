"""How soon `POST /v1/dice` answers, and what a flood of costly expressions does to it and to play."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median

import httpx

from bench.rig import ENDLESS_DUEL, Line, Row, first_choice, service
from tests.support.service import Service

USUAL = ("4d6dl1", "10d10cs>=7", "8d6!", "2d20kh1")
FLOODERS = 16
SAMPLES = 100


def _milliseconds(action: Callable[[int], object], samples: int = SAMPLES) -> list[float]:
    times = []
    for number in range(samples):
        started = time.perf_counter()
        action(number)
        times.append((time.perf_counter() - started) * 1000)
    return times


def _ask(api: httpx.Client, expression: str, number: int, *statuses: int) -> None:
    """Ask for odds. The added `number` makes each question new, so that no cache answers it."""
    response = api.post("/v1/dice", json={"expression": f"{expression}+{number}"})
    assert response.status_code in statuses, response.text


@contextmanager
def _flood(running: Service) -> Iterator[None]:
    stop = threading.Event()

    def ask_on(number: int) -> None:
        with running.client() as api:
            while not stop.wait(0.05):
                _ask(api, "500d6kh250", number := number + FLOODERS, 422, 429)

    threads = [threading.Thread(target=ask_on, args=(first,)) for first in range(FLOODERS)]
    for thread in threads:
        thread.start()
    try:
        time.sleep(1)
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def run() -> list[Row]:
    with service() as running, running.client() as api:
        line = Line(running)
        state = line.begin(ENDLESS_DUEL)

        def play(_: int) -> None:
            nonlocal state
            items = [first_choice(prompt) for prompt in state["prompts"]]
            state = line(f"/{state['id']}/declarations", {"items": items})["state"]

        def usual(number: int) -> None:
            _ask(api, USUAL[number % len(USUAL)], number, 200)

        [first] = _milliseconds(usual, 1)
        asked, played = median(_milliseconds(usual)), median(_milliseconds(play))
        refused = max(_milliseconds(lambda number: _ask(api, "500d6kh250", number, 422), 5))
        with _flood(running):
            asked_in_flood, played_in_flood = median(_milliseconds(usual)), median(_milliseconds(play))
    flood = f"while {FLOODERS} clients ask for costly odds"
    return [
        ("The odds of a usual expression", f"{asked:.0f} ms; the very first, {first:.0f} ms", "50 ms"),
        ("The slowest refusal of `500d6kh250`", f"{refused:.0f} ms", "1 s"),
        (f"The odds of a usual expression, {flood}", f"{asked_in_flood:.0f} ms", "50 ms"),
        (f"A phase {flood}, against none", f"{played_in_flood / played:.2f}×", "at most 2×"),
    ]
