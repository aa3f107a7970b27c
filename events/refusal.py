"""The ways in which a request is turned down. A refusal never writes anything."""

from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """`code` is stable, `detail` is for a player, and `field` is a path such as `maneuvers[1].target`."""

    def __init__(self, code: str, detail: str, *, field: str | None = None, rule: str | None = None) -> None:
        super().__init__(detail)
        self.code, self.detail, self.field, self.rule = code, detail, field, rule

    def within(self, path: str) -> "Refusal":
        """Say which part of a larger request was refused."""
        self.field = f"{path}.{self.field}" if self.field else path
        return self


class Malformed(Refusal):
    """The request cannot be read."""


class Forbidden(Refusal):
    """The caller may not do this."""


class Missing(Refusal):
    """There is no such thing, or the caller may not know of it."""


class WrongMoment(Refusal):
    """The request is sound, but the combat has moved on or is not ready for it."""


class Illegal(Refusal):
    """The request is understood, and not allowed."""


class AgainstRule(Illegal):
    def __init__(self, rule: str, detail: str, field: str | None = None) -> None:
        super().__init__("against_the_rules", detail, field=field, rule=rule)


@contextmanager
def within(path: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise refusal.within(path) from None
