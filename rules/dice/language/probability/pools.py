"""The distribution of one dice term.

Each die that a term starts with ends on a value that does not explode, which is called calm here. So a pool
is that many calm dice, and, independently of what they show, a negative binomial number of exploded ones.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import count, islice
from math import comb

from rules.dice.language.bounds import Interval, pool_interval
from rules.dice.language.errors import TooCostly
from rules.dice.language.probability.distribution import (
    CERTAIN_ZERO,
    FRACTION_STEPS,
    Branch,
    Budget,
    Distribution,
    mixture,
)
from rules.dice.language.tree import Dice, Selection

MAX_TAIL = Fraction(1, 10**12)  # the chance of more explosions than are worked out, for each term

_ONE = Fraction(1)


class Pool:
    """Works out the odds of one dice term, as if there were no limit on dice thrown."""

    def __init__(self, dice: Dice, budget: Budget) -> None:
        budget.spend(len(dice.die.naturals) * FRACTION_STEPS)
        self._dice = dice
        self._budget = budget
        self._calm, self._exploding = dice.standing_naturals()
        sides = len(dice.die.naturals)
        rerolled = sum(map(dice.rerolls, dice.die.naturals))
        # After its rerolls, a die shows each value with a chance of its weight over the whole.
        self._whole = sides**2 if dice.reroll_once else sides - rerolled
        self._weights = {
            natural: rerolled + (0 if dice.rerolls(natural) else sides) if dice.reroll_once else 1
            for natural in self._calm + self._exploding
        }
        self._throws_per_die = (
            1 + Fraction(rerolled, sides) if dice.reroll_once else Fraction(sides, sides - rerolled)
        )

    @property
    def mean_throws(self) -> Fraction:
        """The mean number of dice thrown, rerolls and explosions included."""
        return self._mean_size * self._throws_per_die * len(self._dice.die.parts)

    @cached_property
    def tail(self) -> Interval | None:
        """Where the totals lie whose chance `distribution` leaves out, if it leaves any out."""
        if self._max_explosions is None:
            return None
        return pool_interval(self._dice, self._unbounded, self._max_explosions + 1)

    def distribution(self, avoided: Collection[int] = ()) -> Distribution:
        """Return, for each total, the chance of rolling it with no kept die that shows an avoided value."""
        if not self._dice.count:
            return CERTAIN_ZERO
        return self._selected(avoided) if self._dice.selections else self._summed(avoided)

    def mean(self) -> Fraction:
        """Return the exact mean of a term that has a tail: that of all its dice, less that of the dropped."""
        scored = sum(weight * self._dice.score(natural) for natural, weight in self._weights.items())
        mean = self._mean_size * Fraction(scored, self._whole)
        for drop in self._dice.selections:
            dropped = replace(self._dice, selections=(Selection(drop.kind.replace("d", "k"), drop.number),))
            mean -= Pool(dropped, self._budget).distribution().mean
        return mean

    @property
    def _mean_size(self) -> Fraction:
        return Fraction(self._dice.count * self._whole, self._weight(self._calm))

    def _weight(self, naturals: Collection[int]) -> int:
        return sum(self._weights[natural] for natural in naturals)

    @cached_property
    def _unbounded(self) -> list[int]:
        """The exploding values of which any number can affect the total."""
        if not self._dice.selections:
            return [natural for natural in self._exploding if self._dice.score(natural)]
        return [] if self._dice.selections[0].kind in ("kh", "kl") else self._exploding

    @cached_property
    def _max_explosions(self) -> int | None:
        """How many dice with an unbounded value are worked out, or None if the term has no such value."""
        if not self._unbounded or not self._dice.count:
            return None
        weight = self._weight(self._unbounded)
        chances = self._negative_binomial(
            self._dice.count, Fraction(weight, weight + self._weight(self._calm))
        )
        left, most = _ONE, -1
        while left > MAX_TAIL:
            left, most = left - next(chances), most + 1
        # Only totals below the tail are exact, and a large pool's calm dice carry its usual totals far up.
        return most + self._dice.count // 2

    def _summed(self, avoided: Collection[int]) -> Distribution:
        """Return the distribution of a term that keeps every die."""
        dice, budget = self._dice, self._budget
        # An exploded die that scores nothing is as good as rerolled.
        idle = [n for n in self._exploding if not dice.score(n) and n not in avoided]

        def one_die(naturals: list[int]) -> Distribution:
            weights: dict[int, int] = defaultdict(int)
            for natural in naturals:
                if natural not in avoided:
                    weights[dice.score(natural)] += self._weights[natural]
            return Distribution(weights, self._whole - self._weight(idle))

        calm = one_die(self._calm).repeated(dice.count, budget)
        if self._max_explosions is None:
            return calm
        exploded, added = one_die(self._unbounded), CERTAIN_ZERO
        branches: list[Branch] = []
        for explosions in range(self._max_explosions + 1):
            branches.append((Fraction(comb(dice.count + explosions - 1, explosions)), added, 0))
            added = added.combine("+", exploded, budget)
        return calm.combine("+", mixture(branches, budget), budget)

    def _selected(self, avoided: Collection[int]) -> Distribution:
        """Return the distribution of a term that keeps or drops.

        It goes through the values from one end, and decides how many dice show each. A state is the number
        of calm and of exploded dice placed so far, and is finished once no later die can be kept.
        """
        dice = self._dice
        highest_first, kept = self._window()
        states = {(0, 0): CERTAIN_ZERO}
        finished: list[Branch] = []
        calm_left = seen = self._weight(self._calm)
        for natural in sorted(self._weights, reverse=highest_first):
            weight, explodes = self._weights[natural], dice.explodes(natural)
            seen += weight if explodes else 0
            share = Fraction(weight, seen if explodes else calm_left)
            calm_left -= 0 if explodes else weight
            branches: dict[tuple[int, int], list[Branch]] = defaultdict(list)
            for (calm, exploded), so_far in states.items():
                placed = calm + exploded
                for number, chance in self._numbers(explodes, share, calm, exploded, kept.stop - placed):
                    taken = len(range(max(placed, kept.start), placed + number))
                    if not chance or (taken and natural in avoided):
                        continue
                    state = (calm, exploded + number) if explodes else (calm + number, exploded)
                    target = finished if placed + number == kept.stop else branches[state]
                    target.append((chance, so_far, taken * dice.score(natural)))
            states = {state: mixture(ways, self._budget) for state, ways in branches.items()}
        return mixture(finished + [(_ONE, so_far, 0) for so_far in states.values()], self._budget)

    def _window(self) -> tuple[bool, range]:
        """Return whether to go from the highest value, and the places that are kept, counted from there."""
        dice = self._dice
        if not self._exploding:
            ranks = dice.kept_ranks(dice.count)
            from_top = range(dice.count - ranks.stop, dice.count - ranks.start)
            return (True, from_top) if from_top.stop < ranks.stop else (False, ranks)
        if len(dice.selections) > 1:
            raise TooCostly("Odds are not worked out for exploding dice that are dropped from both ends.")
        selection = dice.selections[0]
        highest_first = selection.kind in ("kh", "dh")
        if self._max_explosions is None:
            return highest_first, range(selection.number)
        return highest_first, range(selection.number, dice.count + self._max_explosions + 1)

    def _numbers(
        self, explodes: bool, share: Fraction, calm: int, exploded: int, enough: int
    ) -> Iterator[tuple[int, Fraction]]:
        """Yield each number of dice that can show the next value, with its chance. `enough` includes more."""
        if explodes:
            chances = self._negative_binomial(self._dice.count + exploded, share)
            if self._max_explosions is not None:
                yield from enumerate(islice(chances, self._max_explosions - exploded + 1))
                return
        else:
            chances = self._binomial(self._dice.count - calm, share)
        left = _ONE
        for number, chance in enumerate(islice(chances, enough)):
            yield number, chance
            left -= chance
        yield enough, left

    def _binomial(self, trials: int, share: Fraction) -> Iterator[Fraction]:
        """Yield the chance of 0, 1, 2... hits in that many trials."""
        hit, whole = share.as_integer_ratio()
        for hits in range(trials + 1):
            self._budget.spend(FRACTION_STEPS, trials * whole.bit_length())
            yield Fraction(comb(trials, hits) * hit**hits * (whole - hit) ** (trials - hits), whole**trials)

    def _negative_binomial(self, misses: int, share: Fraction) -> Iterator[Fraction]:
        """Yield the chance of 0, 1, 2... hits before that many misses."""
        hit, whole = share.as_integer_ratio()
        for hits in count():
            self._budget.spend(FRACTION_STEPS, (misses + hits) * whole.bit_length())
            ways = comb(misses + hits - 1, hits)
            yield Fraction(ways * hit**hits * (whole - hit) ** misses, whole ** (misses + hits))
