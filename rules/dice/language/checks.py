"""Refuses whatever cannot end, might have no value or is past a limit, so that rolling never fails."""

from rules.dice.language.bounds import ZERO, Interval, interval
from rules.dice.language.errors import DiceError
from rules.dice.language.limits import MAX_DICE, MAX_LENGTH, MAX_NUMBER, MAX_SIDES, MAX_THROWN, MAX_TOTAL
from rules.dice.language.printing import print_dice, print_tree
from rules.dice.language.tree import (
    Dice,
    Labelled,
    Name,
    Negation,
    Node,
    Number,
    Operation,
    dice_terms,
    first_throws,
    leaves,
)


def check(root: Node) -> None:
    """Raise `DiceError` unless the tree can be rolled, whatever its dice show and its names stand for."""
    thrown = 0
    for dice in dice_terms(root):
        _check_dice(dice)
        thrown += first_throws(dice)
        if thrown > MAX_DICE:
            raise DiceError(f"That makes {thrown:,} dice. Roll at most {MAX_DICE} at once.", dice.position)
    _possible_totals(root)
    names = [leaf for leaf, _ in leaves(root) if isinstance(leaf, Name)]
    growth = sum(len(str(-MAX_NUMBER)) - len(print_tree(name)) for name in names)
    if len(print_tree(root)) + growth > MAX_LENGTH:
        raise DiceError(f"Written in full, this is over {MAX_LENGTH} characters. Shorten it.", 0)


def constant(node: Node) -> int:
    """Return the value of a part of a dice term, such as its count, which must be known before rolling."""
    if isinstance(node, Number):
        return node.value
    for leaf, _ in leaves(node):
        if isinstance(leaf, Dice):
            reason = "A die's count, sides and modifiers cannot be rolled. Write a number or an `@name`."
            raise DiceError(reason, leaf.position)
        if isinstance(leaf, Name):
            reason = f"These dice depend on `@{leaf.path}`, which could be anything here. Write a number."
            raise DiceError(reason, leaf.position)
    return int(_possible_totals(node).low)


def _check_dice(dice: Dice) -> None:
    conditions = [condition.number for condition in (dice.reroll, dice.explode, dice.success) if condition]
    selected = [selection.number for selection in dice.selections]
    for number in (dice.count, dice.at_least or 0, dice.at_most or 0, *conditions, *selected):
        _check_number(number, dice.position)
    if not 1 <= dice.die.sides <= MAX_SIDES:
        raise DiceError(f"A die has 1 to {MAX_SIDES:,} sides. Write it like `d6`.", dice.position)
    if fewest := min(0, dice.count, *selected):
        raise DiceError(f"A number of dice cannot be {fewest}. Write 0 or more.", dice.position)
    if dice.at_least is not None and dice.at_most is not None and dice.at_least > dice.at_most:
        reason = f"`min{dice.at_least}` is above `max{dice.at_most}`. Swap the numbers, or leave one out."
        raise DiceError(reason, dice.position)
    calm, exploding = dice.standing_naturals()
    if not calm:
        cause, remedy = ("explodes", "Explode") if exploding else ("is rerolled", "Use `ro`, or reroll")
        reason = f"`{print_dice(dice)}` would never end, as every face {cause}. {remedy} on fewer faces."
        raise DiceError(reason, dice.position)


def _check_number(number: int, position: int) -> None:
    if abs(number) > MAX_NUMBER:
        raise DiceError(f"A number is too large. Write at most {MAX_NUMBER:,}.", position)


def _possible_totals(node: Node) -> Interval:
    """Return an interval with every total that a node can have, refusing it if a step might fail."""
    match node:
        case Dice():
            totals = _possible_dice_totals(node)
        case Number():
            _check_number(node.value, node.position)
            totals = interval(node)
        case Name():
            totals = interval(node)
        case Labelled():
            totals = _possible_totals(node.operand)
        case Negation():
            totals = ZERO.combine("-", _possible_totals(node.operand))
        case Operation():
            left, right = _possible_totals(node.left), _possible_totals(node.right)
            if node.symbol == "/" and right.holds(0):
                span = "is always 0" if right == ZERO else f"runs from {right.low:,} to {right.high:,}"
                advice = "Divide by something that is always above 0, or always below."
                raise DiceError(f"The divisor `{print_tree(node.right)}` {span}. {advice}", node.position)
            totals = left.combine(node.symbol, right)
    if max(-totals.low, totals.high) > MAX_TOTAL:
        raise DiceError(f"This could come to more than {MAX_TOTAL:,}. Use smaller numbers.", node.position)
    return totals


def _possible_dice_totals(dice: Dice) -> Interval:
    # At the limit on dice thrown a die stands as it lies, so even a face that `rr` names can count.
    scores = Interval.around([dice.score(natural) for natural in dice.die.naturals])
    largest_pool = MAX_THROWN if dice.explode and dice.count else dice.count
    return scores.combine("*", Interval(len(dice.kept_ranks(dice.count)), len(dice.kept_ranks(largest_pool))))
