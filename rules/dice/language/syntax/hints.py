"""Turns a place where the grammar failed into an error that says what to write."""

import re
from collections.abc import Callable

from rules.dice.language.errors import DiceSyntaxError, alternatives
from rules.dice.language.syntax.source import Source

_DISPUTED = "Dice rollers disagree on what `{}` means."
_FOREIGN = "`{}` is another roller's notation."
_NOT_A_WORD = r"(?![^\W\d])"

# What was typed, why it is refused, and what could stand in its place. The first that fits is used.
_HINTS: tuple[tuple[str, str, tuple[str, ...]], ...] = (
    (r"r\s*((?:[<>]=?|=)?\s*\d+)", _DISPUTED, (r"ro\1", r"rr\1")),
    (rf"r{_NOT_A_WORD}", _DISPUTED, ("ro1", "rr1")),
    (r"[xх]\s*(\d+)", _DISPUTED, (r"*\1", r"!=\1", r"!>=\1")),
    (r"[xe]\s*((?:[<>]=?|=)\s*\d+)", _FOREIGN, (r"!\1",)),
    (r"e\s*(\d+)", _FOREIGN, (r"!=\1",)),
    (rf"[xe]{_NOT_A_WORD}", _FOREIGN, ("!", "*")),
    (rf"k\s*(\d*){_NOT_A_WORD}", _DISPUTED, (r"kh\1", r"kl\1")),
    (r"d\s*(\d+)", _DISPUTED, (r"dl\1", r"dh\1", r"+d\1")),
    (r"p([hl]\s*\d+)", _FOREIGN, (r"d\1",)),
    (r"mi\s*(\d+)", _FOREIGN, (r"min\1",)),
    (r"ma\s*(\d+)", _FOREIGN, (r"max\1",)),
    (rf"!(!p?|p){_NOT_A_WORD}", "`{}` is a kind of explosion that this language lacks.", ("!",)),
    (r"cs\s*(\d+)", "`{}` needs a comparison.", (r"cs>=\1", r"cs=\1")),
    (r"([<>])\s*(\d+)", _DISPUTED, (r"cs\1\2", r"cs\1=\2")),
    (r"([<>]?=)=?\s*(\d+)", _DISPUTED, (r"cs\1\2",)),
    (r"//", "`{}` is not needed, as division rounds down.", ("/",)),
    (
        r"\b(dis)?adv(antage)?\b|\bdis\b",
        "For `{}`, write `2d20kh1` (the higher) or `2d20kl1` (the lower).",
        (),
    ),
    (rf"([kd][hl]|r[or]|cs|min|max){_NOT_A_WORD}", "Write `{}` right after its dice, as in `4d6kh3+1`.", ()),
    (r"[^\W\d]+", "`{}` is not part of the dice language.", (r"@\g<0>", r"# \g<0>")),
    (r"[\d(@]", "An operator is missing before `{}`.", (r"+\g<0>", r"*\g<0>")),
)

_COMPARISON = "A total cannot be compared here. Give the number that the roll needs apart from it."
_FRACTION = "Only whole numbers are read, with no lists. For a fraction, multiply and divide: `1d6*3/2`."
_BY_CHARACTER = {
    **dict.fromkeys("<>=", _COMPARISON),
    **dict.fromkeys(".,", _FRACTION),
    "[": "Write one label after a term, and close it: `2d6[fire]`.",
    "@": "Write a name in place of a number, with no space after the `@`: `1d20+@dex`.",
}
_BY_LAST_TOKEN = {
    "DIE": "A die needs its sides. Write it like `d6`, `d%` or `dF`.",
    "REROLL": "Name the faces to reroll, like `ro1` or `rr<3`.",
    "SUCCESS": "Say which dice to count, like `cs>=7`.",
    **dict.fromkeys(("MIN", "MAX", "COMPARE"), "A number is missing. Write it like `min2` or `cs>=7`."),
    **dict.fromkeys(("SIGN", "TIMES", "OPEN"), "A term is missing. Write a number, dice or an `@name`."),
}


def explain(source: Source, index: int, read: list[str], reach: Callable[[str], int]) -> DiceSyntaxError:
    """Return the error for `source.text[index]`, met after tokens of the types in `read`.

    `reach` tells how much of a text the grammar reads, so that only forms that fit the place are offered.
    """
    text, origins = source.text, source.origins
    for pattern, reason, replacements in _HINTS:
        matches = re.finditer(pattern, text, re.IGNORECASE)
        if match := next((match for match in matches if match.start() <= index < match.end()), None):
            start, end = match.span()
            fitting = [
                f"{source.typed[: origins[start]]}{form}{source.typed[origins[end] :]}".strip()
                for form in map(match.expand, replacements)
                if reach(text[:start] + form + text[end:]) >= start + len(form)
            ]
            if not replacements:
                return DiceSyntaxError(reason.format(match[0]), origins[start])
            if fitting:
                return DiceSyntaxError(
                    f"{reason.format(match[0])} Write {alternatives(fitting)}.", origins[start]
                )
    return DiceSyntaxError(_general_reason(text[index : index + 1], read), origins[index])


def _general_reason(character: str, read: list[str]) -> str:
    if character in _BY_CHARACTER:
        return _BY_CHARACTER[character]
    if read and read[-1] in _BY_LAST_TOKEN:
        return _BY_LAST_TOKEN[read[-1]]
    if character in ("", "#"):
        return (
            "A `(` is still open. Add a `)`." if read else "There is nothing to roll. Write it like `2d6+1`."
        )
    if character == ")":
        return "This `)` closes nothing. Remove it, or add a `(`."
    shown = f"`{character}`" if character.isprintable() else f"U+{ord(character):04X}"
    return f"{shown} does not belong here. Write dice like `4d6kh3+1`, with any modifiers right after them."
