"""Normalises typed text for the grammar, and keeps the way back to each character as typed."""

import re
import unicodedata
from dataclasses import dataclass

_SYMBOLS = {"−": "-", "×": "*", "⋅": "*", "∗": "*", "÷": "/", "≥": ">=", "≤": "<="}
_CHAT_COMMAND = re.compile(r"\s*[/!]r(oll)?", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    """Text as typed and as the grammar reads it. `origins[i]` is the index in `typed` of `text[i]`."""

    typed: str
    text: str
    origins: tuple[int, ...]

    @classmethod
    def of(cls, typed: str) -> "Source":
        pieces = [normalise(character) for character in typed]
        text = "".join(pieces)
        origins = [index for index, piece in enumerate(pieces) for _ in piece]
        start = command.end() if (command := _CHAT_COMMAND.match(text)) else 0
        return cls(typed, text[start:], (*origins[start:], len(typed)))

    def label(self, opening: int, closing: int) -> str | None:
        """Return what was typed between two characters of `text`, on one line, or None if it is blank."""
        typed = self.typed[self.origins[opening] + 1 : self.origins[closing]]
        printable = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in typed)
        return " ".join(printable.split()) or None


def normalise(typed: str) -> str:
    """Return text in NFKC, with ASCII for each dash, digit and operator, and without invisible characters."""
    return "".join(map(_plain, unicodedata.normalize("NFKC", typed)))


def _plain(character: str) -> str:
    match unicodedata.category(character):
        case "Pd":
            return "-"
        case "Nd":
            return str(int(character))
        case "Cf":
            return ""
        case _:
            return _SYMBOLS.get(character, character)
