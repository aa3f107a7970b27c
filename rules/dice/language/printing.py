"""Prints a tree in canonical form, which parses back to the same tree."""

from collections.abc import Callable

from rules.dice.language.tree import Condition, Dice, Labelled, Name, Negation, Node, Number, Operation

_SUM, _PRODUCT, _SIGNED, _LABELLED, _ATOM = range(5)


def print_dice(dice: Dice) -> str:
    """Return one dice term, with its modifiers in the order in which they apply."""
    text = f"{dice.count}{dice.die}"
    if dice.reroll:
        text += ("ro" if dice.reroll_once else "rr") + str(dice.reroll).removeprefix("=")
    if dice.explode:
        text += "!" if dice.explode == Condition("=", dice.die.naturals[-1]) else f"!{dice.explode}"
    if dice.at_least is not None:
        text += f"min{dice.at_least}"
    if dice.at_most is not None:
        text += f"max{dice.at_most}"
    text += "".join(f"{selection.kind}{selection.number}" for selection in dice.selections)
    return f"{text}cs{dice.success}" if dice.success else text


def print_tree(root: Node, show_dice: Callable[[Dice], str] = print_dice, gap: str = "") -> str:
    """Return a tree with only the parentheses it needs. `show_dice` is called from left to right."""

    def show(node: Node, needed: int) -> str:
        binding = _ATOM
        match node:
            case Dice():
                text = show_dice(node)
            case Number():
                text = str(node.value)
            case Name():
                text = f"@{node.path}"
            case Labelled():
                binding, text = _LABELLED, f"{show(node.operand, _ATOM)}{gap}[{node.label}]"
            case Negation():
                binding, text = _SIGNED, f"-{show(node.operand, _LABELLED)}"
            case Operation():
                binding = _SUM if node.symbol in "+-" else _PRODUCT
                text = gap.join((show(node.left, binding), node.symbol, show(node.right, binding + 1)))
        return text if binding >= needed else f"({text})"

    return show(root, _SUM)
