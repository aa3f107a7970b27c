"""Builds the tree from lark's parse, in one form for the several ways to write the same thing."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from lark import Token, Transformer, Tree, v_args
from lark.exceptions import VisitError

from rules.dice.language.checks import constant
from rules.dice.language.errors import DiceError
from rules.dice.language.syntax.source import Source
from rules.dice.language.tree import (
    D66,
    FATE,
    Condition,
    Dice,
    Die,
    Labelled,
    Name,
    Negation,
    Node,
    Number,
    Operation,
    Selection,
)

Argument = Condition | Node | None


def build(parsed: Tree[Token], source: Source, resolve: Callable[[Name], Node]) -> Node:
    """Return the unchecked tree, with each name replaced by what `resolve` makes of it."""
    try:
        return _Builder(source, resolve).transform(parsed)
    except VisitError as wrapped:
        raise wrapped.orig_exc from None


@v_args(inline=True)
class _Builder(Transformer[Token, Node]):
    """Has a method for each rule of grammar.lark."""

    def __init__(self, source: Source, resolve: Callable[[Name], Node]) -> None:
        super().__init__(visit_tokens=False)
        self._source = source
        self._resolve = resolve

    def start(self, root: Node, _comment: Token | None) -> Node:
        return root

    def chain(self, left: Node, *rest: Any) -> Node:
        for token, right in zip(rest[::2], rest[1::2], strict=True):
            symbol = str(token)
            if symbol in "+-" and _is_negative(right):
                symbol, right = "-" if symbol == "+" else "+", _negate(right)
            left = Operation(symbol, left, right, position=self._position(token))
        return left

    def term(self, *children: Any) -> Node:
        *signs, operand, brackets = children
        node: Node = operand
        if brackets and (label := self._source.label(brackets.start_pos, brackets.end_pos - 1)):
            if _is_negative(node):
                signs, node = [*signs, "-"], _negate(node)
            node = Labelled(node, label, position=node.position)
        return _negate(node) if signs.count("-") % 2 else node

    def number(self, token: Token) -> Node:
        return Number(int(token), position=self._position(token))

    def name(self, token: Token) -> Node:
        return self._resolve(Name(token[1:], position=self._position(token)))

    def group(self, _opening: Token, inner: Node, _closing: Token) -> Node:
        return inner

    def signed(self, sign: Token | None, amount: Node) -> Node:
        return _negate(amount) if sign == "-" else amount

    def comparison(self, symbol: Token, amount: Node) -> Condition:
        return Condition(str(symbol), constant(amount))

    def modifier(self, token: Token, argument: Argument) -> tuple[Token, Argument]:
        return token, argument

    def dice(
        self, count: Node | None, letter: Token, sides: Node | Token, *modifiers: tuple[Token, Argument]
    ) -> Node:
        position = count.position if count else self._position(letter)
        dice = Dice(constant(count) if count else 1, _die(sides), position=position)
        seen: set[str] = set()
        for token, argument in modifiers:
            if token.type in seen and token.type != "SELECT":
                reason = f"These dice already have a modifier like `{token}`. Write only one."
                raise DiceError(reason, self._position(token))
            seen.add(token.type)
            dice = self._modify(dice, token, argument)
        return dice

    def _modify(self, dice: Dice, token: Token, argument: Argument) -> Dice:
        if argument is None:
            argument = Number(1 if token.type == "SELECT" else _top(dice.die))
        condition = argument if isinstance(argument, Condition) else Condition("=", constant(argument))
        match token.type:
            case "REROLL":
                return replace(dice, reroll=condition, reroll_once=token.lower() == "ro")
            case "EXPLODE":
                return replace(dice, explode=condition)
            case "MIN":
                return replace(dice, at_least=condition.number)
            case "MAX":
                return replace(dice, at_most=condition.number)
            case "SUCCESS":
                return replace(dice, success=condition)
            case _:
                return self._select(dice, token, condition.number)

    def _select(self, dice: Dice, token: Token, number: int) -> Dice:
        selections = sorted([*dice.selections, Selection(token.lower(), number)], key=lambda each: each.kind)
        if dice.selections and [selection.kind for selection in selections] != ["dh", "dl"]:
            reason = "Keep or drop only once. For the middle dice, drop from both ends, like `3d20dh1dl1`."
            raise DiceError(reason, self._position(token))
        return replace(dice, selections=tuple(selections))

    def _position(self, token: Token) -> int:
        return self._source.origins[token.start_pos or 0]


def _die(sides: Node | Token) -> Die:
    if isinstance(sides, Token):
        return FATE if sides.type == "FATE" else Die(100)
    number = constant(sides)
    return D66 if number == 66 else Die(number)


def _top(die: Die) -> int:
    return die.natural([die.sides] * len(die.parts))


def _is_negative(node: Node) -> bool:
    return isinstance(node, Negation) or (isinstance(node, Number) and node.value < 0)


def _negate(node: Node) -> Node:
    if isinstance(node, Number):
        return replace(node, value=-node.value)
    return node.operand if isinstance(node, Negation) else Negation(node, position=node.position)
