"""What its past costs a campaign: listing its fights and opening one, with 1,000 of them and with ten."""

import time
from collections.abc import Callable
from functools import partial

from bench.rig import Row, in_turns, service
from tests.support.campaign import Campaign
from tests.support.combat import ok

FIGHTS = (1000, 10)
TURNS = 25  # an opening adds a fight, so each turn has a small campaign of its own
PAGE = 10


def _open_and_close(campaign: Campaign) -> float:
    """The milliseconds that the opening took."""
    started = time.perf_counter()
    fight = campaign.fight(start=False)
    taken = time.perf_counter() - started
    ok(fight.post("close"))
    return taken * 1000


def _list(campaign: Campaign) -> float:
    started = time.perf_counter()
    page = ok(campaign.get("combats", limit=PAGE))
    taken = time.perf_counter() - started
    assert len(page["items"]) == PAGE
    return taken * 1000


def run() -> list[Row]:
    with service() as running, running.client() as api:

        def with_fights(count: int) -> Campaign:
            campaign = Campaign(api)
            campaign.seat("astrid")
            for _ in range(count):
                _open_and_close(campaign)
            return campaign

        def row(what: str, measure: Callable[[Campaign], float]) -> Row:
            unused = iter(short)
            many, few = in_turns(partial(measure, long), lambda: measure(next(unused)), turns=TURNS)
            what = f"{what}, with {FIGHTS[0]:,} fights in the campaign against {FIGHTS[1]}"
            return what, f"{many / few:.2f}× ({many:.1f} against {few:.1f} ms)", "at most 1.3×"

        long, short = with_fights(FIGHTS[0]), [with_fights(FIGHTS[1]) for _ in range(TURNS)]
        return [row("Listing", _list), row("Opening a fight", _open_and_close)]
