"""Checks a sheet while it is being written, so that an editor can show each fault beside its field."""

from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from events.log.values import Json, Sheet
from events.names import one_line, spelled_as
from events.refusal import Refusal
from projections.book import FieldWords
from rules.commands.typed_input.sheets import read_sheet
from rules.dice.language import parse_plain, parse_template
from rules.engine.plug_in.game import Game

MAX_EXPRESSIONS = 400  # that are checked one by one


class SheetFault(Struct, frozen=True):
    """A mistake in a sheet. `field` is a path such as `weapons[0].damage`, or null for the whole sheet."""

    field: str | None
    detail: str


class DiceRange(Struct, frozen=True):
    """The least and the greatest total of the dice in a field. Null stands for no bound."""

    field: str
    min: int | None
    max: int | None


class SheetCheck(Struct, frozen=True):
    """The result of checking a sheet. Without `faults` it can be used.

    They hold every field whose dice cannot be read, or else the first other mistake. `missing_skills` are
    those that its weapons or spells need, and that count as 0 since it lacks them.
    """

    faults: list[SheetFault]
    dice: list[DiceRange]
    missing_skills: list[str]


def check(game: Game, sheet: Json) -> SheetCheck:
    """Check each field with dice by itself, which works in a half-made sheet too, and then the whole."""
    faults, ranges = [], []
    for field, text, words in islice(_expressions(game, sheet), MAX_EXPRESSIONS):
        try:
            if bounds := _bounds(text, words, sheet):
                ranges.append(DiceRange(field, *bounds))
        except ValueError as error:
            faults.append(SheetFault(field, str(error)))
    if faults:
        return SheetCheck(faults, ranges, [])
    try:
        return SheetCheck([], ranges, _missing_skills(read_sheet(game, {}, sheet)))
    except Refusal as refusal:
        return SheetCheck([SheetFault(refusal.outside("sheet").field, refusal.detail)], ranges, [])


def _expressions(game: Game, sheet: Json) -> Iterator[tuple[str, str, FieldWords]]:
    for path, words in game.book.forms.sheet.items():
        if words.dice:
            for field, value in _values_at(sheet, path.split("."), ""):
                if type(value) in (str, int):
                    yield field, str(value), words


def _values_at(value: object, steps: list[str], field: str) -> Iterable[tuple[str, object]]:
    """Each value at a path, which runs through all the items of a list, with its own field."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            if not isinstance(item, list):
                yield from _values_at(item, steps, f"{field}[{index}]")
    elif not steps:
        yield field.lstrip("."), value
    elif isinstance(value, dict) and steps[0] in value:
        yield from _values_at(value[steps[0]], steps[1:], f"{field}.{steps[0]}")


def _bounds(text: str, words: FieldWords, sheet: Json) -> tuple[int | None, int | None] | None:
    """The least and the greatest total, unless they depend on another sheet. Raises `ValueError`."""
    if words.dice == "sum":
        sides, bonus = parse_plain(text)
        return len(sides) + bonus, sum(sides) + bonus
    template = parse_template(text)
    if template.names and not words.reads:
        return None
    numbers = sheet.get(words.reads or "")
    numbers = numbers if isinstance(numbers, dict) else {}
    return template.bind(numbers | {name: it for name, it in sheet.items() if name not in numbers}).bounds


def _missing_skills(sheet: Sheet) -> list[str]:
    rated = sheet.rated_skills()
    needed = (skill for _, skill in sheet.skills_needed() if spelled_as(skill, rated) not in rated)
    return list(dict.fromkeys(map(one_line, needed)))
