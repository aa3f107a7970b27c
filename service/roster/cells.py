"""Reads one cell as the type that its column has."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

import msgspec
from msgspec import inspect

from events.log.values import to_millimetre
from events.names import match_key, one_line
from events.reading import suggestion
from service.roster.errors import quoted
from service.roster.files.formulas import unguarded
from service.roster.files.table import Cell
from service.roster.shapes import Shape, alternatives, fields_in, has_parts

NOTHING = "-"

_YES = ("yes", "y", "true", "on", "1", "x", "✓", "✔", "ja", "wahr", "vrai", "sant", "истина")
_NO = ("no", "n", "false", "off", "0", "nein", "nej", "falsch", "faux", "falskt", "ложь")
_FAILED_FORMULA = re.compile(
    r"#(?:N/A|NAME\?|(?:DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC|ERROR|UNCALCULATED)!)|Err:\d{3}"
)
_GARBLED = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffd]")
_LIST_SEPARATOR = re.compile(r"[,;\r\n]")

_SIGNS = str.maketrans("−–－＋．，\xa0\u202f\u2009’", "---+.,   '")
_AMBIGUOUS = re.compile(r"[-+]?(?!0)\d{1,3}[.,]\d{3}")
_GROUPED = re.compile(r"[-+]?\d{1,3}([ ',.])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_NUMBER = re.compile(r"[-+]?(?:\d{1,15}(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,2})?")


class BadCell(ValueError):
    """A cell that its column cannot take. The message says why, and what to write."""


def loose_key(name: str) -> str:
    """A key that is equal for `Main Hand`, `main-hand` and `main_hand`."""
    return re.sub(r"[\s_-]+", "_", match_key(name))


def tidy_text(text: str) -> str:
    """Text on one line, with composed accents, and plain spaces for tabs and no-break spaces."""
    return re.sub(r"[\t\xa0]", " ", unicodedata.normalize("NFC", one_line(text)))


def read_cell(cell: Cell, shape: Shape) -> Any:
    """A cell's value as JSON of this shape, or None for a dash, which stands for nothing."""
    if not isinstance(cell, str | int | float):
        raise BadCell("The spreadsheet has made this a date or time. Format it as text, and type it again.")
    if isinstance(cell, str):
        cell = _checked(cell)
        if cell in (NOTHING, "–", "—"):
            return None
        cell = unguarded(cell)
        if has_parts(shape) and cell.startswith(("[", "{")):
            return _json(cell)
        if cell.startswith("'") and needs_apostrophe(cell[1:], shape):
            return cell[1:]
    problems = []
    # Text comes last, since anything can be read as text.
    for kind in sorted(alternatives(shape), key=lambda it: isinstance(it, inspect.StrType)):
        try:
            return _as(cell, kind)
        except BadCell as problem:
            problems.append(problem)
    raise problems[0]


def needs_apostrophe(text: str, shape: Shape) -> bool:
    """Whether this text would be read as a number, in a column that takes both."""
    kinds = set(map(type, alternatives(shape)))
    return {inspect.StrType, inspect.IntType} <= kinds and bool(_NUMBER.fullmatch(text))


def _checked(text: str) -> str:
    text = "\n".join(filter(None, map(tidy_text, text.splitlines())))
    if _FAILED_FORMULA.fullmatch(text):
        raise BadCell(f"A formula here has no result ({text}). Mend it in a spreadsheet, or type the value.")
    if garbled := _GARBLED.search(text):
        raise BadCell(
            f"This holds U+{ord(garbled[0]):04X}, which is no letter: the text was damaged, or is in another "
            "`encoding`. Type it again, or save the file as CSV UTF-8."
        )
    return text


def _as(cell: str | float, kind: Shape) -> Any:
    match kind:
        case inspect.StrType():
            return _string(cell, kind)
        case inspect.IntType() | inspect.FloatType():
            return _bounded(cell, kind)
        case inspect.BoolType():
            if (word := match_key(_text(cell))) not in _YES + _NO:
                raise BadCell(f"{quoted(_text(cell))} is neither yes nor no.")
            return word in _YES
        case inspect.LiteralType(values=values):
            return _choice(cell, values)
        case inspect.CollectionType(item_type=item):
            parts = filter(None, map(str.strip, _LIST_SEPARATOR.split(_text(cell))))
            # A list of objects may name them instead, as `weapons` names presets.
            return [part if fields_in(item) else read_cell(part, item) for part in parts]
        case inspect.StructType() | inspect.DictType():
            part = next(iter(fields_in(kind)), "NAME")
            raise BadCell(f"This has parts. Give each a column, whose heading ends as in `.{part}`.")
    number = _number(cell)
    return _text(cell) if number is None else _plain(number)


def _text(cell: str | float) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return tidy_text(cell) if isinstance(cell, str) else f"{cell:.15g}"


def _string(cell: str | float, kind: inspect.StrType) -> str:
    text = _text(cell)
    if kind.max_length is not None and len(text) > kind.max_length:
        raise BadCell(f"This has {len(text):,} characters, and may have at most {kind.max_length:,}.")
    return text


def _number(cell: str | float) -> Decimal | None:
    """The number in a cell, with a decimal point or comma, or None if it holds something else."""
    text = _text(cell).translate(_SIGNS)
    if isinstance(cell, str) and _AMBIGUOUS.fullmatch(text):
        whole = re.sub("[.,]", "", text)
        fraction = text.rstrip("0").rstrip(".,") if text.endswith("0") else f"{text}0"
        raise BadCell(f"{quoted(cell)} can be read in two ways. Write {whole} or {fraction}.")
    if (
        not text.lstrip("-+").startswith("0")
        and isinstance(cell, str)
        and (groups := _GROUPED.fullmatch(text))
    ):
        text = text.replace(groups[1], "")
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def _plain(number: Decimal) -> float:
    return int(number) if number == int(number) else to_millimetre(float(number))


def _bounded(cell: str | float, kind: inspect.IntType | inspect.FloatType) -> float:
    number, whole = _number(cell), isinstance(kind, inspect.IntType)
    if number is not None and not (whole and number != int(number)):
        value = _plain(number)
        if (kind.ge is None or value >= kind.ge) and (kind.le is None or value <= kind.le):
            return value
    least = "" if kind.ge is None else f" from {kind.ge}"
    most = "" if kind.le is None else f" up to {kind.le}"
    raise BadCell(f"{quoted(_text(cell))} is not a {'whole ' if whole else ''}number{least}{most}.")


def _choice(cell: str | float, values: tuple[Any, ...]) -> Any:
    text, number = _text(cell), _number(cell)
    for value in values:
        if value == number or loose_key(str(value)) == loose_key(text):
            return value
    choices = list(map(str, values))
    raise BadCell(f"{quoted(text)} is not one of {', '.join(choices)}.{suggestion(text, choices)}")


def _json(text: str) -> Any:
    try:
        return msgspec.json.Decoder(float_hook=lambda it: to_millimetre(float(it))).decode(text)
    except (ValueError, OverflowError, RecursionError) as error:
        raise BadCell(f"This starts like JSON, and is not: {error}.") from None
