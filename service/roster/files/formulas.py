"""Keeps text from being taken for a formula, with an apostrophe before it that reading takes off again."""

import re

# Text that already has such apostrophes gets one more, and a name such as 'Ali needs none.
_FORMULA = re.compile(r"'*[\s\ufeff\u200b]*[-=+@＝＋－＠]")


def guarded(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet could take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    """The text that `guarded` was given."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
