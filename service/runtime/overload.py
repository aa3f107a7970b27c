"""Refusals of requests that ask more of the service than it gives."""

from events.refusal import Refusal


class TooLarge(Refusal):
    """The request is bigger than the service accepts."""


class TooMany(Refusal):
    """A limit on rate or concurrency is reached. The caller should wait and try again."""
