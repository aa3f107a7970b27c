"""What other tenants cost an `open` key: listing, searching and opening, beside 1,000 of them and ten."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median

import httpx

from bench.rig import MANY_TURNS, Row, duel, in_turns, service

OTHERS = (1000, 10)
OWN_COMBATS = 10
REQUESTS = 30


def _new_key(api: httpx.Client) -> dict[str, str]:
    """The headers of a new `open` key. It has quotas, so that checking them is measured too."""
    request = {"name": "A table", "scope": "open", "quotas": {"combats": 10_000, "events": 10_000}}
    token = api.post("/v1/keys", json=request).raise_for_status().json()["token"]
    return {"Authorization": f"Bearer {token}"}


@contextmanager
def _among(others: int) -> Iterator[httpx.Client]:
    """A tenant's client. Its combats are the oldest, so a walk through everyone's would find them last."""
    with service() as running, running.client() as api:
        own = _new_key(api)
        for key in [own] * OWN_COMBATS + [_new_key(api) for _ in range(others)]:
            api.post("/v1/combats", json=duel(), headers=key).raise_for_status()
        api.headers.update(own)
        assert len(api.get("/v1/combats").json()["items"]) == OWN_COMBATS
        yield api


def _timer(request: Callable[[httpx.Client], httpx.Response], api: httpx.Client) -> Callable[[], float]:
    def once() -> float:
        started = time.perf_counter()
        request(api).raise_for_status()
        return (time.perf_counter() - started) * 1000

    return lambda: median(once() for _ in range(REQUESTS))


def run() -> list[Row]:
    requests: dict[str, Callable[[httpx.Client], httpx.Response]] = {
        "Listing": lambda api: api.get("/v1/combats"),
        "A search that finds nothing": lambda api: api.get("/v1/combats", params={"q": "dragon"}),
        "Opening a fight": lambda api: api.post("/v1/combats", json=duel()),
    }
    rows = []
    with _among(OTHERS[0]) as crowded, _among(OTHERS[1]) as quiet:
        for name, request in requests.items():
            many, few = in_turns(_timer(request, crowded), _timer(request, quiet), turns=MANY_TURNS)
            what = f"{name}, with {OTHERS[0]:,} other tenants against {OTHERS[1]}"
            rows.append((what, f"{many / few:.2f}× ({many:.1f} against {few:.1f} ms)", "at most 1.3×"))
    return rows
