"""The idempotency record of a request that appended to a log."""

from msgspec import Struct


class AppendRecord(Struct, frozen=True, array_like=True):
    """What a retry needs: the request's digest, its first and last seqs, and the nonce of its tokens."""

    digest: str
    first: int
    last: int
    nonce: str
