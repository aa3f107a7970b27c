"""What a worker and its calculator process say to each other, as a line of JSON each."""

from msgspec import Raw, Struct


class Question(Struct, frozen=True):
    """An expression in canonical form, and its label."""

    expression: str
    label: str | None


class Reply(Struct, frozen=True):
    """`DiceOdds` as JSON, or why they are `too_costly`."""

    odds: Raw = Raw(b"null")
    too_costly: str | None = None
