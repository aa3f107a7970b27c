"""Idempotency for the few requests that append to no log: those for tickets and API keys."""

from typing import TypeVar

import msgspec

from events.store import OutcomeRecord, Store
from service.combat.handler import KeyReused, RequestIdentity

T = TypeVar("T")


async def first_outcome(store: Store, identity: RequestIdentity, outcome: T) -> T:
    """Record and return `outcome`, unless the request is a retry, which gets its original outcome."""
    record = record_of(identity, outcome)
    return outcome_in(await store.outcomes.keep(record), identity, type(outcome)) if record else outcome


async def stored_outcome(store: Store, identity: RequestIdentity, kind: type[T]) -> T | None:
    """The original outcome if the request is a retry, otherwise None."""
    first = await store.outcomes.find(identity.record) if identity.record else None
    return outcome_in(first, identity, kind) if first else None


def record_of(identity: RequestIdentity, outcome: object) -> OutcomeRecord | None:
    """The idempotency record of a request, or None if it has no key. `outcome` must hold no secret."""
    return (
        OutcomeRecord(identity.record, msgspec.json.encode((identity.digest, outcome)))
        if identity.record
        else None
    )


def outcome_in(stored: bytes, identity: RequestIdentity, kind: type[T]) -> T:
    """The outcome in a stored record, or a refusal if the record is of a different request."""
    digest, outcome = msgspec.json.decode(stored)
    if digest != identity.digest:
        raise KeyReused
    return msgspec.convert(outcome, kind)
