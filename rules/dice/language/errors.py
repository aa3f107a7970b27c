"""The errors of the dice language."""

from collections.abc import Sequence


class DiceError(ValueError):
    """Dice that cannot be used. `position` is the index of the fault in the text as typed, if it has one."""

    def __init__(self, reason: str, position: int | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.position = position

    def __str__(self) -> str:
        return self.reason if self.position is None else f"At character {self.position + 1}: {self.reason}"


class DiceSyntaxError(DiceError):
    """Text that the grammar cannot read. Its reason may offer forms of the language that would fit."""


class TooCostly(DiceError):
    """The odds of an expression would take too much work. It can still be rolled."""


class Unfinished(Exception):
    """The odds need more work than the caller allowed, though perhaps not more than the limit."""


def alternatives(forms: Sequence[str]) -> str:
    """Return the forms quoted and joined for a message: `a`, `b` or `c`."""
    *others, last = (f"`{form}`" for form in forms)
    return f"{', '.join(others)} or {last}" if others else last
