"""Counts of what happened in a simulation's runs. They are whole numbers, so they add up in any order."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, field

from projections.state.combat import DEAD, AnyPlay
from rules.simulation.scenario import PreparedScenario, Scenario, seed_of_run

Kind = Literal["wins", "draw", "cut_off", "any_falls", "any_dies", "falls", "dies"]
# Something that happened in a run, and the side or the fighter that it happened to.
Fact = tuple[Kind, str]


class Plan(Struct, frozen=True, kw_only=True):
    """A simulation to run. Runs are numbered from 1, and both scenarios play each from the same seed.

    With a `precision` it stops short of `runs`, once each side's wins are known to that many points.
    """

    baseline: Scenario
    variant: Scenario | None = None
    runs: int
    seed: int
    precision: float | None = None


class Counts(Struct):
    """The counts for one scenario. `first` is the lowest run in which each fact held."""

    facts: Counter[Fact] = field(default_factory=Counter)
    first: dict[Fact, int] = {}
    rounds: Counter[int] = field(default_factory=Counter)  # of the fights that were decided
    hp_left: Counter[str] = field(default_factory=Counter)
    phases: int = 0

    def add(self, other: "Counts") -> None:
        self.facts.update(other.facts)
        self.rounds.update(other.rounds)
        self.hp_left.update(other.hp_left)
        self.phases += other.phases
        for fact, run in other.first.items():
            self.first[fact] = min(run, self.first.get(fact, run))


class Tally(Struct):
    """The counts for both scenarios. `in_both` counts the runs in which a fact held under both."""

    runs: int = 0
    baseline: Counts = field(default_factory=Counts)
    variant: Counts = field(default_factory=Counts)
    in_both: Counter[Fact] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.runs += other.runs
        self.baseline.add(other.baseline)
        self.variant.add(other.variant)
        self.in_both.update(other.in_both)


class Runner:
    """Plays a plan's runs one at a time, and adds each to a tally."""

    def __init__(self, plan: Plan) -> None:
        self._seed = plan.seed
        self._baseline = PreparedScenario(plan.baseline)
        self._variant = PreparedScenario(plan.variant) if plan.variant else None

    def play(self, run: int, tally: Tally) -> None:
        tally.runs += 1
        facts = self._count(self._baseline, run, tally.baseline)
        if self._variant:
            tally.in_both.update(facts & self._count(self._variant, run, tally.variant))

    def _count(self, prepared: PreparedScenario, run: int, counts: Counts) -> set[Fact]:
        start = play = prepared.opening.combat.play
        for decision in prepared.play(seed_of_run(self._seed, run)):
            before, play = play, decision.combat.play
            moved_on = play.phase != before.phase or play.round != before.round or play.status != "running"
            if moved_on and before.status == "running":
                counts.phases += 1
        if play.status == "decided":
            counts.rounds[play.round - max(start.round, 1) + 1] += 1
        for fighter in play.fighters.values():
            counts.hp_left[fighter.id] += fighter.hp
        facts = set(_facts_of(play))
        counts.facts.update(facts)
        for fact in facts:
            counts.first.setdefault(fact, run)
        return facts


def _facts_of(play: AnyPlay) -> Iterator[Fact]:
    if play.status != "decided":
        yield "cut_off", ""
    else:
        yield ("draw", "") if play.winner is None else ("wins", play.winner)
    for fighter in play.fighters.values():
        if fighter.out:
            yield from (("falls", fighter.id), ("any_falls", fighter.side))
        if DEAD in fighter.conditions:
            yield from (("dies", fighter.id), ("any_dies", fighter.side))
