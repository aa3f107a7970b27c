"""What one seat can cost its table: long disputes, and a log that is filled to its limit."""

import time
from collections.abc import Callable

import httpx

from bench.rig import ENDLESS_DUEL, Row, first_choice, service
from rules.commands.table import MAX_DISPUTES
from service.combat.limits import MAX_EVENTS, MAX_SEAT_EVENTS
from tests.support.combat import Combat, ok

NOTE = "x" * 2000


def _duel(api: httpx.Client) -> Combat:
    return Combat(api, **ENDLESS_DUEL)


def _play_phase(fight: Combat, token: str | None = None, *, standing: bool = False) -> httpx.Response:
    items = [first_choice(prompt) | {"standing": standing} for prompt in fight.state()["prompts"]]
    response: httpx.Response = fight.post("declarations", token, items=items)
    return response


def _disputes(api: httpx.Client, count: int) -> Row:
    fight = _duel(api)
    spectator = fight.seat()["token"]
    for _ in range(count):
        ok(fight.post("disputes", spectator, round=1, note=NOTE))
    while fight.state()["round"] == 1:
        ok(_play_phase(fight))
    state, round, listed = (len(fight.get(route).content) / 1000 for route in ("", "rounds/1", "disputes"))
    measured = f"a state {state:,.0f} kB; `rounds/1` {round:,.0f} kB; `GET disputes` {listed:,.0f} kB"
    return f"A spectator opens {count} disputes of {len(NOTE):,} characters", measured, "20 in a state"


def _until_refused(send: Callable[[], httpx.Response]) -> str:
    while (response := send()).is_success:
        pass
    return str(response.json()["code"])


def _full_log(api: httpx.Client) -> list[Row]:
    fight = _duel(api)
    seat = fight.seat("a", "b")
    dispute = ok(fight.post("disputes", round=1, note="Hm"))
    # Standing orders are the quickest way to fill a log.
    code = _until_refused(lambda: _play_phase(fight, seat["token"], standing=True))
    added = fight.state()["seq"] - dispute["seq"]
    assert _until_refused(lambda: _play_phase(fight, standing=True)) == "log_full"

    times = []
    for method, route, body in (
        ("POST", f"seats/{seat['id']}/reissue", None),
        ("DELETE", f"seats/{seat['id']}", None),
        ("POST", f"disputes/{dispute['id']}/ruling", {"verdict": "stands"}),
        ("POST", "close", None),
    ):
        started = time.perf_counter()
        ok(fight.request(method, route, json=body))
        times.append((time.perf_counter() - started) * 1000)
    return [
        ("One seat tries to fill the log", f"`{code}` after {added:,} events", f"about {MAX_SEAT_EVENTS:,}"),
        (
            f"Reissue, revoke, rule and close in a log of {MAX_EVENTS:,} events",
            f"all work, the slowest in {max(times):.0f} ms; the log ends at {fight.state()['seq']:,}",
            "all work",
        ),
    ]


def run() -> list[Row]:
    with service() as running, running.client() as api:
        return [_disputes(api, MAX_DISPUTES // 10), _disputes(api, MAX_DISPUTES), *_full_log(api)]
