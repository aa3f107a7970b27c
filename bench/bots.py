"""`tactical` against `sensible` in mirror matches, and what it costs."""

import time
from math import sqrt
from random import Random
from statistics import mean, stdev

from bench import parties
from bench.rig import Row
from events.log.commands import Encounter, Policy
from events.reading import read
from rules.engine.plug_in.game import ruleset_of
from rules.simulation.report import Z
from rules.simulation.scenario import Scenario
from rules.simulation.tally import Plan, Runner, Tally

PARTIES = 100
SIZE = 4
RUNS = 10  # of each party on each side
COSTED_PARTIES = 4
COSTED_RUNS = 100


def played(game: str, number: int, west: Policy, east: Policy, runs: int, sheets: str = "secret") -> Tally:
    """Fights of one party against its mirror image. Every other party fights on a map."""
    party = parties.party(game, SIZE, Random(number))
    sides = ([fighter | {"bot": bot} for fighter in party] for bot in (west, east))
    body = parties.encounter(game, *sides, on_map=bool(number % 2)) | {"options": {"sheets": sheets}}
    encounter = read(body, Encounter)
    runner, tally = Runner(Plan(baseline=Scenario(start=encounter), runs=runs, seed=number)), Tally()
    for run in range(1, runs + 1):
        runner.play(run, tally)
    return tally


def wins(game: str, sheets: str = "secret") -> str:
    """The share of all fights that `tactical` wins. Parties differ, so the interval is that of their mean."""
    shares = [
        (
            played(game, number, "tactical", "sensible", RUNS, sheets).baseline.facts["wins", "west"]
            + played(game, number, "sensible", "tactical", RUNS, sheets).baseline.facts["wins", "east"]
        )
        / (2 * RUNS)
        for number in range(PARTIES)
    ]
    rate, reach = mean(shares), Z * stdev(shares) / sqrt(PARTIES)
    return f"{rate:.1%} ({rate - reach:.1%} to {rate + reach:.1%}, {2 * RUNS * PARTIES:,} fights)"


def cost(game: str) -> str:
    """Processor time with `tactical` on both sides, against that with `sensible`, on parties not yet seen."""
    seconds: dict[Policy, float] = {"tactical": 0, "sensible": 0}
    for number in range(PARTIES, PARTIES + COSTED_PARTIES):
        for policy in seconds:
            began = time.process_time()
            played(game, number, policy, policy, COSTED_RUNS)
            seconds[policy] += time.process_time() - began
    return f"{seconds['tactical'] / seconds['sensible']:.1f}×"


def run() -> list[Row]:
    rows = []
    for game in parties.GAMES:
        title = ruleset_of(game).book.title
        target = "60% or more" if game == "malleus" else "clearly over 50%"
        spent = cost(game)  # first, while the bot has remembered no odds
        rows += [
            (f"Wins of `tactical` against `sensible` in {title}", wins(game), target),
            (f"A fight of `tactical` bots in {title}, against one of `sensible`", spent, "5× or less"),
        ]
    return [*rows, ("The wins in Freeform with open sheets", wins("freeform", "open"), "none")]
