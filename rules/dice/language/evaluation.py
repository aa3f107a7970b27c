"""Rolls an expression, drawing its dice through a callback in the order that docs/dice.md specifies."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import NamedTuple

from rules.dice.language.expression import Expression
from rules.dice.language.limits import MAX_THROWN
from rules.dice.language.printing import print_dice, print_tree
from rules.dice.language.tree import (
    ARITHMETIC,
    Dice,
    Die,
    Labelled,
    Negation,
    Node,
    Number,
    Operation,
    first_throws,
    leaves,
)

MAX_SHOWN = 30  # dice of one term in a breakdown

Draw = Callable[[tuple[Die, ...]], Sequence[int]]
"""Throws the next batch of dice, and returns a face from 1 to `sides` for each."""


@dataclass(frozen=True)
class RolledDie:
    """One die of a roll, and what became of it. A d66 is one die with two faces."""

    die: Die
    faces: tuple[int, ...]
    natural: int
    value: int  # after `min` and `max`
    term: int  # which dice term it belongs to, from 0
    label: str | None
    rerolled: bool = False
    exploded: bool = False
    dropped: bool = False
    counted: bool = False  # kept, and a success for `cs`

    @property
    def kept(self) -> bool:
        return not (self.rerolled or self.dropped)

    def __str__(self) -> str:
        if self.rerolled:
            return f"{self.natural} rerolled"
        text = f"{self.natural}!" if self.exploded else str(self.natural)
        if self.dropped:
            return f"{text} dropped"
        if self.value != self.natural:
            text += f" as {self.value}"
        return f"{text} counted" if self.counted else text


@dataclass(frozen=True)
class Roll:
    """The result of an expression: its total, and every die in the order drawn."""

    expression: Expression
    total: int
    rolled: tuple[RolledDie, ...]

    @property
    def dice(self) -> tuple[int, ...]:
        """The sides of each die thrown, as a log records them."""
        return tuple(part.sides for rolled in self.rolled for part in rolled.die.parts)

    @property
    def faces(self) -> tuple[int, ...]:
        """The face of each die thrown, as a log records them."""
        return tuple(face for rolled in self.rolled for face in rolled.faces)

    def kept_naturals(self, die: Die | None = None) -> tuple[int, ...]:
        """Return what the kept dice show before `min` and `max`; with `die`, only dice of that kind."""
        return tuple(rolled.natural for rolled in self.rolled if rolled.kept and die in (None, rolled.die))

    def breakdown(self) -> str:
        """Return the roll as one line of plain text, such as `2d20kh1 (17, 4 dropped) + 5 = 22`."""
        terms = count()

        def show(dice: Dice) -> str:
            term = next(terms)
            shown = [str(rolled) for rolled in self.rolled if rolled.term == term]
            if len(shown) > MAX_SHOWN:
                shown[MAX_SHOWN:] = [f"and {len(shown) - MAX_SHOWN} more"]
            return f"{print_dice(dice)} ({', '.join(shown) or 'no dice'})"

        working = print_tree(self.expression.root, show, gap=" ")
        return working if working == str(self.total) else f"{working} = {self.total}"


class _Call(NamedTuple):
    """A die that is still to be thrown."""

    term: int
    dice: Dice
    label: str | None
    may_reroll: bool = True


def roll(expression: Expression, draw: Draw) -> Roll:
    """Roll an expression. It fails only if `draw` does."""
    terms = [(leaf, label) for leaf, label in leaves(expression.root) if isinstance(leaf, Dice)]
    pools: list[list[RolledDie]] = [[] for _ in terms]
    for rolled in _throw(terms, draw, spare=MAX_THROWN - first_throws(expression.root)):
        pools[rolled.term].append(rolled)
    settled, subtotals = [], []
    for (dice, _), pool in zip(terms, pools, strict=True):
        marked = _select(dice, pool)
        settled += marked
        subtotals.append(sum(dice.score(rolled.natural) for rolled in marked if rolled.kept))
    return Roll(expression, _total(expression.root, iter(subtotals)), tuple(settled))


def _throw(terms: list[tuple[Dice, str | None]], draw: Draw, spare: int) -> Iterator[RolledDie]:
    """Yield the dice in the order drawn, of which `spare` at most are for rerolls and explosions."""
    batch: list[_Call] = []
    for term, (dice, label) in enumerate(terms):
        batch += [_Call(term, dice, label)] * dice.count
        if not (dice.reroll or dice.explode or term == len(terms) - 1):
            continue  # it cannot call for more dice, so the next term's are thrown with it
        while batch:
            calls, batch = batch, []
            faces = iter(draw(tuple(part for call in calls for part in call.dice.die.parts)))
            for call in calls:
                rolled = _read(call, faces, spare)
                if rolled.rerolled or rolled.exploded:
                    spare -= len(rolled.faces)
                    batch.append(call._replace(may_reroll=rolled.exploded or not dice.reroll_once))
                yield rolled


def _read(call: _Call, faces: Iterator[int], spare: int) -> RolledDie:
    """Return the die that the next faces make. With no dice to spare, it neither is rerolled nor explodes."""
    dice = call.dice
    own = tuple(islice(faces, len(dice.die.parts)))
    natural = dice.die.natural(own)
    has_room = len(own) <= spare
    rerolled = has_room and call.may_reroll and dice.rerolls(natural)
    exploded = has_room and not rerolled and dice.explodes(natural)
    return RolledDie(dice.die, own, natural, dice.clamp(natural), call.term, call.label, rerolled, exploded)


def _select(dice: Dice, pool: list[RolledDie]) -> list[RolledDie]:
    """Return a term's dice marked as dropped or counted. Among equals, the last thrown is dropped first."""
    pool = list(pool)
    for selection in dice.selections:
        latest_first = [place for place in reversed(range(len(pool))) if pool[place].kept]
        lowest, highest = selection.drops(len(latest_first))
        latest_first.sort(key=lambda place: pool[place].natural, reverse=highest > 0)
        for place in latest_first[: lowest + highest]:
            pool[place] = replace(pool[place], dropped=True)
    if dice.success:
        return [replace(rolled, counted=rolled.kept and dice.success.holds(rolled.value)) for rolled in pool]
    return pool


def _total(node: Node, subtotals: Iterator[int]) -> int:
    match node:
        case Number():
            return node.value
        case Labelled():
            return _total(node.operand, subtotals)
        case Negation():
            return -_total(node.operand, subtotals)
        case Operation():
            return ARITHMETIC[node.symbol](_total(node.left, subtotals), _total(node.right, subtotals))
        case _:
            return next(subtotals)
