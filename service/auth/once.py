"""Idempotency for the few requests that append to no log: tickets, and narrower keys."""

from typing import TypeVar

import msgspec

from events.store import OnceRecord, Store
from service.combat.handler import KeyReused, RequestIdentity

T = TypeVar("T")


async def once(store: Store, identity: RequestIdentity, outcome: T) -> T:
    """`outcome`; or, for a repeated request, the outcome that it had the first time."""
    record = record_of(identity, outcome)
    return outcome_in(await store.once.keep(record), identity, type(outcome)) if record else outcome


async def earlier(store: Store, identity: RequestIdentity, kind: type[T]) -> T | None:
    """The first outcome, if this is a repeat."""
    first = await store.once.find(identity.record) if identity.record else None
    return outcome_in(first, identity, kind) if first else None


def record_of(identity: RequestIdentity, outcome: object) -> OnceRecord | None:
    """What to store of a request that has an idempotency key. `outcome` must hold no secret."""
    return (
        OnceRecord(identity.record, msgspec.json.encode((identity.digest, outcome)))
        if identity.record
        else None
    )


def outcome_in(stored: bytes, identity: RequestIdentity, kind: type[T]) -> T:
    """The outcome in a stored record, which must be of this very request."""
    digest, outcome = msgspec.json.decode(stored)
    if digest != identity.digest:
        raise KeyReused
    return msgspec.convert(outcome, kind)
