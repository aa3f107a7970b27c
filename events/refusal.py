"""The errors with which a request is refused. A refused request never writes anything."""

from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """The base of all errors that a caller can cause.

    `code` is stable, `detail` is for a player, and `field` is a path such as `maneuvers[1].target`.
    """

    def __init__(self, code: str, detail: str, *, field: str | None = None, rule: str | None = None) -> None:
        super().__init__(detail)
        self.code, self.detail, self.field, self.rule = code, detail, field, rule

    def within(self, path: str) -> "Refusal":
        """Prefix `field` with the path of the part of a larger request that was refused."""
        self.field = f"{path}.{self.field}" if self.field else path
        return self

    def outside(self, path: str) -> "Refusal":
        """Take from `field` the path of a wrapper that the caller did not write."""
        self.field = (self.field and self.field.removeprefix(path).removeprefix(".")) or None
        return self


class Malformed(Refusal):
    """The request cannot be read."""


class Forbidden(Refusal):
    """The caller may not do this."""


class Missing(Refusal):
    """There is no such thing, or the caller may not know of it."""


class WrongMoment(Refusal):
    """The request is valid, but the combat has moved on or is not ready for it."""


class Illegal(Refusal):
    """The request is understood, and not allowed."""


class AgainstRule(Illegal):
    """The request breaks a rule of the game, which `rule` names."""

    def __init__(self, rule: str, detail: str, field: str | None = None) -> None:
        super().__init__("against_the_rules", detail, field=field, rule=rule)


@contextmanager
def within(path: str) -> Iterator[None]:
    """Prefix `path` to the field of any refusal that the block raises."""
    try:
        yield
    except Refusal as refusal:
        raise refusal.within(path) from None
