"""Commands a second at tables that play as people do, and against the released version."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import quantiles

import uvloop

from bench.evenings.table import Manner, Table
from bench.parties import GAMES, RELEASED_GAMES
from bench.release import RELEASE, installed
from bench.rig import MANY_TURNS, SECONDS, Row, in_turns, service
from tests.support.service import Service

SIZES = range(2, 13)


class Evening:
    """A table for each game and size of fight, all playing at once and as fast as they are answered."""

    def __init__(self, runner: asyncio.Runner, tables: list[Table]) -> None:
        self._runner, self._tables = runner, tables
        self.waits: list[float] = []

    def commands_a_second(self, seconds: float = SECONDS) -> float:
        began, before = time.perf_counter(), len(self.waits)
        self._runner.run(self._play_until(began + seconds))
        return (len(self.waits) - before) / (time.perf_counter() - began)

    def slowest_ms(self) -> float:
        """The 99th percentile of the time from sending a command to its answer."""
        return quantiles(self.waits, n=100)[98] * 1000

    async def _play_until(self, deadline: float) -> None:
        await asyncio.gather(*(table.play_until(deadline) for table in self._tables))
        for table in self._tables:
            self.waits += table.waits
            table.waits.clear()


@contextmanager
def evening(running: Service, games: Sequence[str], manner: Manner) -> Iterator[Evening]:
    """An evening whose first fights are under way."""
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        tables = [Table(running, game, size, manner) for game in games for size in SIZES]
        try:
            Evening(runner, tables).commands_a_second()
            yield Evening(runner, tables)
        finally:
            for table in tables:
                table.close()


def _whole() -> Row:
    with service() as running, evening(running, GAMES, Manner(free_rolls=True, like_the_page=True)) as played:
        [rate] = in_turns(played.commands_a_second)
    what = f"Commands at {len(GAMES) * len(SIZES)} varied tables, with everyone on the live feed"
    return what, f"{rate:,.0f} a second; 99th percentile {played.slowest_ms():.0f} ms", "none"


def _against_the_release() -> Row:
    with (
        service() as present,
        service([installed()]) as released,
        evening(present, RELEASED_GAMES, Manner()) as now,
        evening(released, RELEASED_GAMES, Manner()) as then,
    ):
        ours, theirs = in_turns(now.commands_a_second, then.commands_a_second, turns=MANY_TURNS)
    return (
        f"Commands at {len(RELEASED_GAMES) * len(SIZES)} varied tables, against {RELEASE}",
        f"{ours / theirs:.2f}× ({ours:,.0f} against {theirs:,.0f} a second); "
        f"99th percentile {now.slowest_ms():.0f} against {then.slowest_ms():.0f} ms",
        "1.2× or more",
    )


def run() -> list[Row]:
    return [_whole(), _against_the_release()]
