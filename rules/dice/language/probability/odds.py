"""The odds of an expression, of a comparison between two, and of criticals and fumbles."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import compress, product
from typing import Literal, NamedTuple

from rules.dice.language.bounds import Interval, interval
from rules.dice.language.errors import TooCostly
from rules.dice.language.expression import Expression
from rules.dice.language.limits import MAX_THROWN
from rules.dice.language.probability.distribution import CERTAIN_ZERO, MAX_WORK, Budget, Distribution, mixture
from rules.dice.language.probability.pools import Pool
from rules.dice.language.tree import (
    COMPARISONS,
    Dice,
    Die,
    Labelled,
    Negation,
    Node,
    Number,
    Operation,
    dice_terms,
    first_throws,
)

MAX_OUTCOMES = 5000
MAX_REST = Fraction(1, 100)  # that a list may leave out in order to hold only exact chances
HEADROOM = 25  # the dice to spare must be this many times the mean that rerolls and explosions call for

Relation = Literal["at_least", "at_most", "above", "below"]
_RELATIONS = {"at_least": ">=", "at_most": "<=", "above": ">", "below": "<"}


@dataclass(frozen=True)
class Odds:
    """The chance of each total, lowest first, and `rest`, the chance that the list leaves out.

    `exact` is false where endlessly many rolls make one total, as in `1d6!-1d6!`: each chance may then be
    short by up to `rest`. The mean is exact unless a part with no bound is in a division.
    """

    outcomes: Mapping[int, Fraction]
    rest: Fraction
    exact: bool
    min: int | None
    max: int | None
    mean: Fraction


class Chance(NamedTuple):
    """A chance between `value` and `value + error`. The error is 0 unless dice explode."""

    value: Fraction
    error: Fraction


def odds(expression: Expression, work: int = MAX_WORK) -> Odds:
    """Return the odds of an expression. Raises `TooCostly`, or `Unfinished` after `work` steps."""
    root, budget = expression.root, Budget(work)
    calculator = _Calculator(root, budget)
    distribution = calculator.distribution(root)
    if len(distribution.weights) > MAX_OUTCOMES:
        raise TooCostly(f"This has too many totals to list. Odds are given for up to {MAX_OUTCOMES:,}.")
    tail = calculator.tail(root)
    mean = calculator.mean(root) if tail else distribution.mean
    exact = True
    if tail:
        weights = {total: weight for total, weight in distribution.weights.items() if not tail.holds(total)}
        complete = Distribution(weights, distribution.denominator)
        exact = 1 - complete.mass <= MAX_REST
        distribution = complete if exact else distribution
    outcomes = distribution.chances(budget)
    return Odds(outcomes, 1 - distribution.mass, exact, *expression.bounds, mean)


def chance(left: Expression, relation: Relation, right: Expression, work: int = MAX_WORK) -> Chance:
    """Return the chance that one roll's total stands in that relation to another's. Raises `TooCostly`."""
    budget = Budget(work)
    ours, theirs = _Calculator(left.root, budget), _Calculator(right.root, budget)
    lead = ours.distribution(left.root).combine("-", theirs.distribution(right.root), budget)
    holds = COMPARISONS[_RELATIONS[relation]]
    value = Fraction(
        sum(weight for total, weight in lead.weights.items() if holds(total, 0)), lead.denominator
    )
    tail = _tail_of(Operation("-", left.root, right.root), ours.tail(left.root), theirs.tail(right.root))
    ends = [holds(end, 0) for end in tail or ()]
    if all(ends):
        return Chance(value + 1 - lead.mass, Fraction(0))
    return Chance(value, 1 - lead.mass if any(ends) else Fraction(0))


def odds_with_naturals(
    expression: Expression, groups: Sequence[Collection[int]], die: Die | None = None
) -> dict[tuple[int, tuple[bool, ...]], Fraction]:
    """Return the chance of each total together with, for each group, whether a kept die shows a value in it.

    With `die`, only dice of that kind are looked at. Each term that explodes leaves out a chance of up to
    `MAX_TAIL`. Raises `TooCostly`.
    """
    budget = Budget()
    budget.spend(4 ** len(groups))
    calculator = _Calculator(expression.root, budget)
    patterns = list(product((False, True), repeat=len(groups)))
    avoiding = {
        pattern: calculator.distribution(expression.root, frozenset().union(*compress(groups, pattern)), die)
        for pattern in patterns
    }
    joint: dict[tuple[int, tuple[bool, ...]], Fraction] = {}
    for shown in patterns:
        # By inclusion and exclusion, over the ways to avoid every group that is not shown, and some that are.
        branches = [
            (Fraction((-1) ** sum(compress(avoided, shown))), distribution, 0)
            for avoided, distribution in avoiding.items()
            if all(a or s for a, s in zip(avoided, shown, strict=True))
        ]
        joint |= {(total, shown): share for total, share in mixture(branches, budget).chances(budget).items()}
    return joint


class _Calculator:
    """Works out the parts of one expression within a budget."""

    def __init__(self, root: Node, budget: Budget) -> None:
        self._budget = budget
        terms = dice_terms(root)
        self._pools = {dice: Pool(dice, budget) for dice in terms}
        first = first_throws(root)
        further = sum(self._pools[dice].mean_throws for dice in terms) - first
        open_ended = any(dice.explode or (dice.reroll and not dice.reroll_once) for dice in terms)
        if open_ended and further * HEADROOM > MAX_THROWN - first:
            raise TooCostly(f"Odds are not worked out for a roll that may well reach {MAX_THROWN:,} dice.")

    def distribution(self, node: Node, avoided: Collection[int] = (), die: Die | None = None) -> Distribution:
        match node:
            case Dice():
                return self._pools[node].distribution(avoided if die in (None, node.die) else ())
            case Number():
                return Distribution({node.value: 1})
            case Labelled():
                return self.distribution(node.operand, avoided, die)
            case Negation():
                return CERTAIN_ZERO.combine("-", self.distribution(node.operand, avoided, die), self._budget)
            case Operation():
                left, right = (self.distribution(side, avoided, die) for side in (node.left, node.right))
                return left.combine(node.symbol, right, self._budget)
        raise TypeError(f"{node} has no value")

    def tail(self, node: Node) -> Interval | None:
        """Return where the totals lie whose chance `distribution` leaves out, if it leaves any out."""
        match node:
            case Dice():
                return self._pools[node].tail
            case Labelled():
                return self.tail(node.operand)
            case Negation():
                return self.tail(Operation("-", Number(0), node.operand))
            case Operation():
                return _tail_of(node, self.tail(node.left), self.tail(node.right))
        return None

    def mean(self, node: Node) -> Fraction:
        match node:
            case Dice() if self._pools[node].tail:
                return self._pools[node].mean()
            case Labelled():
                return self.mean(node.operand)
            case Negation():
                return -self.mean(node.operand)
            case Operation("+"):
                return self.mean(node.left) + self.mean(node.right)
            case Operation("-"):
                return self.mean(node.left) - self.mean(node.right)
            case Operation("*"):
                return self.mean(node.left) * self.mean(node.right)
        return self.distribution(node).mean


def _tail_of(node: Operation, left: Interval | None, right: Interval | None) -> Interval | None:
    """Return the tail of an operation, given those of its sides."""
    ends: list[float] = []
    if left:
        ends += left.combine(node.symbol, interval(node.right))
    if right:
        ends += interval(node.left).combine(node.symbol, right)
    return Interval.around(ends) if ends else None
