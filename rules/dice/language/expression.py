"""A dice expression that has passed the checks."""

from dataclasses import dataclass
from functools import cached_property
from math import isinf

from rules.dice.language.bounds import interval
from rules.dice.language.printing import print_tree
from rules.dice.language.tree import Die, Node, dice_terms, first_throws


@dataclass(frozen=True)
class Expression:
    """A tree that can be rolled, and the `# label` typed after it. `str` gives the tree in canonical form."""

    root: Node
    label: str | None = None

    def __str__(self) -> str:
        return self._canonical

    def __hash__(self) -> int:
        return hash(self._canonical)

    @cached_property
    def _canonical(self) -> str:
        return print_tree(self.root)

    @cached_property
    def has_dice(self) -> bool:
        return first_throws(self.root) > 0

    @cached_property
    def bounds(self) -> tuple[int | None, int | None]:
        """The least and the greatest total. None stands for no bound."""
        low, high = (None if isinf(end) else int(end) for end in interval(self.root))
        return low, high

    @cached_property
    def main_die(self) -> Die | None:
        """The die with the most faces: the d20 of `1d20+1d4`, on which a critical or a fumble is read."""
        dice = (term.die for term in dice_terms(self.root) if term.count)
        return max(dice, key=lambda die: len(die.naturals), default=None)
