"""Reads a plain sum of dice and a bonus, for games whose rules allow no richer form."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rules.dice.language.errors import DiceError, DiceSyntaxError
from rules.dice.language.limits import MAX_SIDES
from rules.dice.language.printing import print_tree
from rules.dice.language.syntax.parsing import parse_template
from rules.dice.language.tree import D66, FATE, Dice, Negation, Node, Number, Operation

MAX_PLAIN_DICE = 100
MAX_PLAIN_BONUS = 1000

_ADVICE = "This game's rules take only a sum of dice and numbers here, like `2d6+1`."


class PlainDice(NamedTuple):
    """The sides of each die, largest first, and what is added to their sum."""

    sides: tuple[int, ...]
    bonus: int = 0

    def __str__(self) -> str:
        pools = "+".join(f"{self.sides.count(n)}d{n}" for n in dict.fromkeys(self.sides))
        if not pools:
            return str(self.bonus)
        return f"{pools}{self.bonus:+}" if self.bonus else pools


@lru_cache(maxsize=1024)
def parse_plain(text: str) -> PlainDice:
    """Return the dice and bonus that `text` adds up. Here `d66` is one die with 66 sides."""
    try:
        template = parse_template(text)
    except DiceSyntaxError as error:  # it offers forms of the whole language, which would be refused here
        raise DiceError(f"That is not dice. {_ADVICE}", error.position) from None
    if template.label:
        raise DiceError(f"A label is not allowed. {_ADVICE}", max(text.find("#"), 0))
    sides: list[int] = []
    bonus = 0
    for sign, term in _addends(template.unchecked_tree(), 1):
        if isinstance(term, Number):
            bonus += sign * term.value
            continue
        if not isinstance(term, Dice) or term != Dice(term.count, term.die) or term.die == FATE:
            raise DiceError(f"`{print_tree(term)}` is not allowed. {_ADVICE}", term.position)
        die = 66 if term.die == D66 else term.die.sides
        if sign < 0:
            raise DiceError("Dice cannot be subtracted here. Subtract a number.", term.position)
        if not 2 <= die <= MAX_SIDES:
            raise DiceError(f"A die has 2 to {MAX_SIDES:,} sides.", term.position)
        if not 1 <= term.count <= MAX_PLAIN_DICE - len(sides):
            raise DiceError(f"Roll 1 to {MAX_PLAIN_DICE} dice.", term.position)
        sides += [die] * term.count
    if abs(bonus) > MAX_PLAIN_BONUS:
        raise DiceError(f"Add or subtract at most {MAX_PLAIN_BONUS:,}.", 0)
    return PlainDice(tuple(sorted(sides, reverse=True)), bonus)


def _addends(node: Node, sign: int) -> Iterator[tuple[int, Node]]:
    match node:
        case Operation("+" | "-"):
            yield from _addends(node.left, sign)
            yield from _addends(node.right, sign if node.symbol == "+" else -sign)
        case Negation():
            yield from _addends(node.operand, -sign)
        case _:
            yield sign, node
