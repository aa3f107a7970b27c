"""What the store remembers of a request that added to a log."""

from msgspec import Struct


class Answered(Struct, frozen=True, array_like=True):
    """An idempotency record: enough to tell a repeat, and to give its answer again from the log."""

    digest: str
    first: int
    last: int
    nonce: str
