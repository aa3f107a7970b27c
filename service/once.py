"""Idempotency for the few requests that append to no log: tickets, and narrower keys."""

from typing import TypeVar

import msgspec

from events.store import Store
from service.access import KEYS
from service.commanding import KeyReused, Order

KEPT_SECONDS = 24 * 3600

T = TypeVar("T")

_ONCE = """
local first = redis.call('GET', KEYS[1])
if first then return first end
if ARGV[3] then redis.call(ARGV[3], KEYS[2], unpack(ARGV, 4)) end
redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2])
return ARGV[1]
"""


async def once(store: Store, order: Order, outcome: T, *change: str | bytes) -> T:
    """Keep `outcome`, which holds no secret, and run the Redis command `change` on the hash of keys.

    A repeat changes nothing, and gets the first outcome.
    """
    if order.record is None:
        if change:
            await store.redis.execute_command(change[0], KEYS, *change[1:])
        return outcome
    record = msgspec.json.encode((order.digest, outcome))
    first = await store.redis.eval(_ONCE, 2, _place_of(order), KEYS, record, KEPT_SECONDS, *change)
    return _outcome_in(first, order, type(outcome))


async def earlier(store: Store, order: Order, kind: type[T]) -> T | None:
    """The first outcome, if this is a repeat."""
    first = await store.redis.get(_place_of(order)) if order.record else None
    return _outcome_in(first, order, kind) if first else None


def _place_of(order: Order) -> str:
    return f"{{{KEYS}}}:requests:{order.record}"  # The tag puts it in the slot of the keys.


def _outcome_in(record: bytes, order: Order, kind: type[T]) -> T:
    digest, outcome = msgspec.json.decode(record)
    if digest != order.digest:
        raise KeyReused
    return msgspec.convert(outcome, kind)
