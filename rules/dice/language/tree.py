"""The immutable tree of a dice expression. Positions index the text as typed, and do not affect equality."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Die:
    """A kind of die. It is recorded as faces from 1 to `sides`, from which its natural value follows."""

    sides: int
    kind: Literal["plain", "fate", "d66"] = "plain"

    def __str__(self) -> str:
        return {"plain": f"d{self.sides}", "fate": "dF", "d66": "d66"}[self.kind]

    @property
    def parts(self) -> tuple["Die", ...]:
        """The dice that are thrown for it: itself, or two d6 for a d66."""
        return (Die(6), Die(6)) if self.kind == "d66" else (self,)

    @property
    def naturals(self) -> Sequence[int]:
        """The values that it can show, lowest first. All are equally likely."""
        if self.kind == "d66":
            return [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]
        return range(-1, 2) if self.kind == "fate" else range(1, self.sides + 1)

    def natural(self, faces: Sequence[int]) -> int:
        """Return the value that it shows when its parts have these faces."""
        if self.kind == "d66":
            return 10 * faces[0] + faces[1]
        return faces[0] - 2 if self.kind == "fate" else faces[0]


FATE = Die(3, "fate")
D66 = Die(6, "d66")


@dataclass(frozen=True)
class Condition:
    """A test of one die's value, such as `>=7`."""

    comparison: str
    number: int

    def __str__(self) -> str:
        return f"{self.comparison}{self.number}"

    def holds(self, value: int) -> bool:
        return COMPARISONS[self.comparison](value, self.number)


@dataclass(frozen=True)
class Selection:
    """A keep or drop modifier: `kh`, `kl`, `dh` or `dl`, and its number of dice."""

    kind: str
    number: int

    def drops(self, pool: int) -> tuple[int, int]:
        """Return how many of the lowest and of the highest it drops from a pool of that size."""
        named = min(self.number, pool)
        dropped = pool - named if self.kind in ("kh", "kl") else named
        return (dropped, 0) if self.kind in ("kh", "dl") else (0, dropped)


@dataclass(frozen=True)
class Positioned:
    """What every node has: the place in the text to which an error about it points."""

    position: int = field(default=0, compare=False, kw_only=True)


@dataclass(frozen=True)
class Dice(Positioned):
    """Dice of one kind with their modifiers, which apply in the order of these fields."""

    count: int
    die: Die
    reroll: Condition | None = None
    reroll_once: bool = False
    explode: Condition | None = None
    at_least: int | None = None
    at_most: int | None = None
    selections: tuple[Selection, ...] = ()  # one, or `dh` and `dl`
    success: Condition | None = None

    def rerolls(self, natural: int) -> bool:
        return self.reroll is not None and self.reroll.holds(natural)

    def explodes(self, natural: int) -> bool:
        return self.explode is not None and self.explode.holds(natural)

    def clamp(self, natural: int) -> int:
        """Return a die's value after `min` and `max`."""
        value = natural if self.at_least is None else max(natural, self.at_least)
        return value if self.at_most is None else min(value, self.at_most)

    def score(self, natural: int) -> int:
        """Return what a kept die adds to the total."""
        value = self.clamp(natural)
        return value if self.success is None else int(self.success.holds(value))

    def kept_ranks(self, pool: int) -> range:
        """Return which places are kept in a pool of that size, sorted lowest first."""
        start, stop = 0, pool
        for selection in self.selections:
            lowest, highest = selection.drops(stop - start)
            start, stop = start + lowest, stop - highest
        return range(start, stop)

    def standing_naturals(self) -> tuple[list[int], list[int]]:
        """Return what a die can show after its rerolls: the values that do not explode, then the rest."""
        standing = [value for value in self.die.naturals if self.reroll_once or not self.rerolls(value)]
        return [n for n in standing if not self.explodes(n)], [n for n in standing if self.explodes(n)]


@dataclass(frozen=True)
class Number(Positioned):
    value: int


@dataclass(frozen=True)
class Name(Positioned):
    """An `@name` that stands for any value. A tree that can be rolled has none."""

    path: str


@dataclass(frozen=True)
class Negation(Positioned):
    operand: "Node"


@dataclass(frozen=True)
class Labelled(Positioned):
    operand: "Node"
    label: str


@dataclass(frozen=True)
class Operation(Positioned):
    symbol: str
    left: "Node"
    right: "Node"


Node = Dice | Number | Name | Negation | Labelled | Operation


def leaves(node: Node, label: str | None = None) -> Iterator[tuple[Dice | Number | Name, str | None]]:
    """Yield the dice, numbers and names from left to right, each with the nearest label around it."""
    match node:
        case Operation():
            yield from leaves(node.left, label)
            yield from leaves(node.right, label)
        case Labelled():
            yield from leaves(node.operand, node.label)
        case Negation():
            yield from leaves(node.operand, label)
        case _:
            yield node, label


def dice_terms(node: Node) -> list[Dice]:
    """Return the dice terms from left to right."""
    return [leaf for leaf, _ in leaves(node) if isinstance(leaf, Dice)]


def first_throws(node: Node) -> int:
    """Return how many dice are thrown before any reroll or explosion."""
    return sum(dice.count * len(dice.die.parts) for dice in dice_terms(node))
