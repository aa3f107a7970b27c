"""Parses typed text into an expression, at once or by way of a template whose names are bound later."""

from dataclasses import dataclass, field
from functools import cache, lru_cache

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from rules.dice.language.checks import check
from rules.dice.language.errors import DiceError
from rules.dice.language.expression import Expression
from rules.dice.language.limits import MAX_LENGTH, MAX_NESTING, MAX_TERMS
from rules.dice.language.syntax.building import build
from rules.dice.language.syntax.hints import explain
from rules.dice.language.syntax.names import Names, Values
from rules.dice.language.syntax.source import Source
from rules.dice.language.tree import Node, Number


@dataclass(frozen=True)
class Template:
    """Text that is in the grammar, but whose `@names` have no values yet, and which is not yet checked."""

    names: tuple[str, ...]  # without the `@`, in order of first use
    label: str | None
    _source: Source = field(repr=False)
    _parsed: Tree[Token] = field(repr=False, compare=False)

    def bind(self, values: Values | None = None) -> Expression:
        """Return the expression with these values filled in. Raises `DiceError` if it cannot be rolled."""
        names = Names(values or {})
        root = build(
            self._parsed,
            self._source,
            lambda name: Number(names.value(name.path, name.position), position=name.position),
        )
        check(root)
        return Expression(root, self.label)

    def check_for_any_values(self) -> None:
        """Raise `DiceError` unless `bind` is sure to succeed with any valid value for each name."""
        check(self.unchecked_tree())

    def unchecked_tree(self) -> Node:
        """Return the tree with its names left in."""
        return build(self._parsed, self._source, lambda name: name)


def parse(text: str, values: Values | None = None) -> Expression:
    """Return the expression that `text` spells. Raises `DiceError` if it cannot be rolled."""
    return parse_template(text).bind(values)


@lru_cache(maxsize=512)
def parse_template(text: str) -> Template:
    """Return `text` parsed, with its names left open. Raises `DiceError` if it is not in the grammar."""
    if len(text) > MAX_LENGTH:
        raise DiceError(f"This is too long. Write at most {MAX_LENGTH} characters.", MAX_LENGTH)
    source = Source.of(text)
    parsed, tokens = _read(source)
    _check_size(parsed, tokens, source)
    names = tuple(dict.fromkeys(token[1:] for token in tokens if token.type == "NAME"))
    last = tokens[-1]
    label = source.label(last.start_pos or 0, len(source.text)) if last.type == "COMMENT" else None
    return Template(names, label, source, parsed)


@cache
def _parser() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr", lexer="basic")


def _read(source: Source) -> tuple[Tree[Token], list[Token]]:
    parser = _parser().parse_interactive(source.text)
    tokens: list[Token] = []
    try:
        for token in parser.iter_parse():
            tokens.append(token)
        return parser.feed_eof(), tokens  # type: ignore[no-untyped-call]
    except UnexpectedInput as error:
        index = _stop(error, source.text)
        read = [token.type for token in tokens if (token.start_pos or 0) < index]
        raise explain(source, index, read, _reach) from None


def _check_size(parsed: Tree[Token], tokens: list[Token], source: Source) -> None:
    depth = 0
    for token in tokens:
        depth += (token.type == "OPEN") - (token.type == "CLOSE")
        if depth > MAX_NESTING:
            reason = f"These parentheses are too deep. Nest at most {MAX_NESTING}."
            raise DiceError(reason, source.origins[token.start_pos or 0])
    if sum(1 for _ in parsed.find_data("term")) > MAX_TERMS:
        raise DiceError(f"This has too many terms. Write at most {MAX_TERMS}.", 0)


def _reach(text: str) -> int:
    """Return how much of a text the grammar reads."""
    try:
        _parser().parse(text)
    except UnexpectedInput as error:
        return _stop(error, text)
    return len(text)


def _stop(error: UnexpectedInput, text: str) -> int:
    at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    return len(text) if at_end else error.pos_in_stream or 0
