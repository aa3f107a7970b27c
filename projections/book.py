"""A game's rules in words, which events cite by id."""

from pathlib import Path
from typing import Literal, Self

import msgspec
from msgspec import Struct

from events.log.free_rolls import FREE_RULE

RuleOrigin = Literal["book", "parent", "ruling"]


class Rule(Struct, frozen=True, forbid_unknown_fields=True):
    """`title` is short enough to label a modifier. `term` is the book's own word, where it has one."""

    id: str
    section: str
    title: str
    origin: RuleOrigin
    text: str
    term: str | None = None
    rulings: tuple[str, ...] = ()


class FieldWords(Struct, frozen=True, forbid_unknown_fields=True):
    """How a form presents a field of a sheet, or an option. docs/forms.md describes each key."""

    label: str | None = None
    hint: str | None = None
    rule: str | None = None
    choices: dict[str, str] = {}
    suggestions: tuple[str, ...] = ()
    noun: str | None = None
    among: str | None = None
    dice: Literal["sum", "expression"] | None = None
    reads: str | None = None
    rare: bool = False


class FormWords(Struct, frozen=True, forbid_unknown_fields=True):
    """The words for the fields of a sheet and for the options, by paths such as `weapons.damage`."""

    sheet: dict[str, FieldWords] = {}
    options: dict[str, FieldWords] = {}


class Book(Struct, frozen=True, forbid_unknown_fields=True):
    """A game's title, its summary, the credit to its authors, and its rules.

    `modifiers` are the ids of the rules whose modifiers the game passes through `Options.house_ruled`.
    House rules can change these, and no others. `wording` has plain words for the conditions and the purposes
    of rolls whose ids do not read well.
    """

    title: str
    summary: str
    credit: str = ""
    rules: tuple[Rule, ...] = ()
    modifiers: tuple[str, ...] = ()
    forms: FormWords = FormWords()
    wording: dict[str, str] = {}

    @classmethod
    def load(cls, path: Path) -> Self:
        """The book in a TOML file."""
        return msgspec.toml.decode(path.read_bytes(), type=cls)


# The rules that are in no book.
ONE_OFF = Rule("GM", "Corrections", "game master's modifier", "ruling", "A correction to the next check.")
EFFECT = Rule("effect", "Effects", "effect", "ruling", "The modifier, damage or healing of an effect.")
FREE_ROLL = Rule(FREE_RULE, "Free rolls", "free roll", "ruling", "A roll that no rule of the game calls for.")
