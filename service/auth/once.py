"""Idempotency for the few requests that append to no log: tickets, and narrower keys."""

from typing import TypeVar

import msgspec

from events.store import OnceRecord, Store
from service.combat.handler import KeyReused, Order

T = TypeVar("T")


async def once(store: Store, order: Order, outcome: T) -> T:
    """`outcome`; or, for a repeated request, the outcome that it had the first time."""
    record = record_of(order, outcome)
    return outcome_in(await store.once.keep(record), order, type(outcome)) if record else outcome


async def earlier(store: Store, order: Order, kind: type[T]) -> T | None:
    """The first outcome, if this is a repeat."""
    first = await store.once.find(order.record) if order.record else None
    return outcome_in(first, order, kind) if first else None


def record_of(order: Order, outcome: object) -> OnceRecord | None:
    """What to store of a request that has an idempotency key. `outcome` must hold no secret."""
    return OnceRecord(order.record, msgspec.json.encode((order.digest, outcome))) if order.record else None


def outcome_in(stored: bytes, order: Order, kind: type[T]) -> T:
    """The outcome in a stored record, which must be of this very request."""
    digest, outcome = msgspec.json.decode(stored)
    if digest != order.digest:
        raise KeyReused
    return msgspec.convert(outcome, kind)
