"""A simulation's report: its tally as rates, each with a 95% confidence interval."""

from collections import Counter
from collections.abc import Iterator
from math import sqrt
from statistics import NormalDist

from msgspec import Struct

from events.log.commands import Policy
from rules.simulation.scenario import PreparedScenario, Scenario
from rules.simulation.tally import Fact, Plan, Tally

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
_PLACES = 5


class Difference(Struct, frozen=True):
    """The variant's rate less the baseline's. If `low` and `high` straddle 0, the runs cannot tell."""

    rate: float
    low: float
    high: float


class Rate(Struct, frozen=True):
    """How often something happened, with its confidence interval from `low` to `high`.

    `first_run` is a run in which it happened, to replay. Only a variant's rates have a `change`.
    """

    count: int
    rate: float
    low: float
    high: float
    first_run: int | None
    change: Difference | None


class SideFigures(Struct, frozen=True):
    """How often a side won, and how often any of its fighters fell or died."""

    side: str
    wins: Rate
    any_falls: Rate
    any_dies: Rate


class FighterFigures(Struct, frozen=True):
    """One fighter's results over all runs. To fall is to end the fight unconscious or dead."""

    id: str
    name: str
    side: str
    policy: Policy
    falls: Rate
    dies: Rate
    mean_hp: float
    max_hp: int


class RoundCount(Struct, frozen=True):
    """How many fights were decided in this number of rounds."""

    rounds: int
    count: int


class Rounds(Struct, frozen=True):
    """The length of the fights that were decided. Nine in ten took `p90` rounds or fewer."""

    mean: float
    median: int
    p90: int
    longest: int
    histogram: list[RoundCount]


class Figures(Struct, frozen=True):
    """The results of all runs of one scenario.

    In a `draw` nobody is left standing. A fight that is `cut_off` was undecided after `max_rounds`.
    """

    name: str
    ruleset: str
    sides: list[SideFigures]
    draw: Rate
    cut_off: Rate
    rounds: Rounds | None
    phases: int
    fighters: list[FighterFigures]


class Report(Struct, frozen=True):
    """The results of a simulation: of its baseline and, if it has one, its variant."""

    runs: int
    seed: int
    max_rounds: int
    confidence: float
    baseline: Figures
    variant: Figures | None


def report(plan: Plan, tally: Tally) -> Report:
    """The report on the runs that a tally has counted."""
    baseline = _figures(plan.baseline, tally)
    variant = _figures(plan.variant, tally, baseline) if plan.variant else None
    return Report(tally.runs, plan.seed, plan.baseline.max_rounds, CONFIDENCE, baseline, variant)


def _facts_in(figures: Figures) -> Iterator[Fact]:
    yield from (("draw", ""), ("cut_off", ""))
    for side in figures.sides:
        yield from (("wins", side.side), ("any_falls", side.side), ("any_dies", side.side))
    for fighter in figures.fighters:
        yield from (("falls", fighter.id), ("dies", fighter.id))


def _figures(scenario: Scenario, tally: Tally, baseline: Figures | None = None) -> Figures:
    """The baseline's results or, given those, the variant's.

    A side or a fighter that the baseline lacks gets no `change`.
    """
    counts = tally.variant if baseline else tally.baseline
    comparable = set(_facts_in(baseline)) if baseline else set()

    def rate(fact: Fact) -> Rate:
        count, change = counts.facts[fact], None
        if fact in comparable:
            both = tally.in_both[fact]
            change = paired_difference(count - both, tally.baseline.facts[fact] - both, tally.runs)
        low, high = wilson(count, tally.runs)
        return Rate(count, round(count / tally.runs, _PLACES), low, high, counts.first.get(fact), change)

    combat = PreparedScenario(scenario).starting_state()
    fighters = combat.play.fighters.values()
    return Figures(
        name=combat.table.name,
        ruleset=combat.table.ruleset,
        sides=[
            SideFigures(side, rate(("wins", side)), rate(("any_falls", side)), rate(("any_dies", side)))
            for side in dict.fromkeys(fighter.side for fighter in fighters)
        ],
        draw=rate(("draw", "")),
        cut_off=rate(("cut_off", "")),
        rounds=_rounds(counts.rounds) if counts.rounds else None,
        phases=counts.phases,
        fighters=[
            FighterFigures(
                id=fighter.id,
                name=fighter.own_name,
                side=fighter.side,
                policy=fighter.bot,
                falls=rate(("falls", fighter.id)),
                dies=rate(("dies", fighter.id)),
                mean_hp=round(counts.hp_left[fighter.id] / tally.runs, 2),
                max_hp=fighter.max_hp,
            )
            for fighter in fighters
        ],
    )


def _rounds(histogram: Counter[int]) -> Rounds:
    lengths = sorted(histogram.elements())
    return Rounds(
        mean=round(sum(lengths) / len(lengths), 2),
        median=lengths[(len(lengths) - 1) // 2],
        p90=lengths[(len(lengths) * 9 - 1) // 10],
        longest=lengths[-1],
        histogram=[RoundCount(*entry) for entry in sorted(histogram.items())],
    )


def wilson(count: int, runs: int) -> tuple[float, float]:
    """Wilson's score interval for a rate. Unlike the normal approximation, it has a width at a count of 0."""
    centre = (count + Z**2 / 2) / (runs + Z**2)
    margin = Z * sqrt(count * (runs - count) / runs + Z**2 / 4) / (runs + Z**2)
    return max(0.0, round(centre - margin, _PLACES)), min(1.0, round(centre + margin, _PLACES))


def paired_difference(gained: int, lost: int, runs: int) -> Difference:
    """The difference of two paired rates, with Bonett and Price's interval.

    Only runs that ended differently widen it, which is why both scenarios use the same seeds.
    """
    up, down = (gained + 1) / (runs + 2), (lost + 1) / (runs + 2)
    margin = Z * sqrt((up + down - (up - down) ** 2) / (runs + 2))
    figures = (gained - lost) / runs, max(-1.0, up - down - margin), min(1.0, up - down + margin)
    return Difference(*(round(figure, _PLACES) for figure in figures))
