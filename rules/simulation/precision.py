"""When a simulation has played enough. It stops at the same run on any number of cores."""

from math import ceil

from rules.simulation.report import Z
from rules.simulation.tally import Plan, Tally

DEFAULT_RUNS = 1000

Batch = tuple[int, Tally]  # its first run, and the tally of that run and those just after it


def runs_needed(rate: float, precision: float) -> int:
    """The runs after which the Wilson interval of this rate reaches at most `precision` points from it."""
    reach = precision / 100
    widest_end = min(0.5, min(rate, 1 - rate) + reach)
    return ceil(widest_end * (1 - widest_end) * (Z / reach) ** 2)


def most_runs(runs: int | None, precision: float | None) -> int:
    """The most runs that a simulation with these settings plays. With both, `runs` is a limit."""
    if precision is None:
        return runs or DEFAULT_RUNS
    enough = runs_needed(0.5, precision)
    return min(runs or enough, enough)


class Count:
    """Adds up a plan's batches in the order of their runs, until it has enough.

    `goal` is the number of runs that it will take, as far as the rates so far can tell.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._early: dict[int, Tally] = {}
        self.tally = Tally()
        self.goal = plan.runs

    @property
    def complete(self) -> bool:
        return self.tally.runs >= self.goal

    @property
    def precise(self) -> bool:
        """Whether each side's rate of wins is known as well as the plan asks."""
        return self.tally.runs >= self._needed()

    def add(self, batches: list[Batch]) -> None:
        self._early.update(batches)
        while not self.complete and (batch := self._early.pop(self.tally.runs + 1, None)):
            self.tally.add(batch)
            self.goal = max(self.tally.runs, min(self._plan.runs, self._needed()))

    def _needed(self) -> int:
        tally, precision = self.tally, self._plan.precision
        if precision is None:
            return self._plan.runs
        facts = (*tally.baseline.facts.items(), *tally.variant.facts.items())
        rates = [count / tally.runs for (kind, _), count in facts if kind == "wins"]
        return max(runs_needed(rate, precision) for rate in rates or [0])
