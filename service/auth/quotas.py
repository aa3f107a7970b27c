"""Quotas: how much an `open` key may keep in the store.

They are stored by the key's id and outlive it, since the tokens of its combats work on after it is revoked.
"""

from typing import Annotated

import msgspec
from msgspec import Meta

from events.log.values import Value, is_campaign
from events.refusal import Forbidden
from events.store import Store

_Count = Annotated[int, Meta(ge=0, le=2**31)]


class Quotas(Value, frozen=True, kw_only=True):
    """The most that an `open` key may hold. What is null or left out is not limited.

    `combats` and `campaigns` count all that it has in the store, forks and imports too. `events` is the
    length of each log.
    """

    combats: _Count | None = None
    campaigns: _Count | None = None
    events: Annotated[int, Meta(ge=100, le=2**31)] | None = None


NO_QUOTAS = Quotas()


class OverQuota(Forbidden):
    """The request would take a combat's owner past one of its quotas."""

    def __init__(self, limit: str, way_out: str) -> None:
        super().__init__("quota_exceeded", f"The quota is {limit}. {way_out}, or ask the operator for more.")


async def quotas_of(store: Store, owner: str | None) -> Quotas:
    """The quotas of the key with this id. A log with no owner has none."""
    stored = await store.access_keys.quotas_of(owner) if owner else None
    return msgspec.json.decode(stored, type=Quotas) if stored else NO_QUOTAS


async def reserve_combat(store: Store, id: str, owner: str | None, quotas: Quotas) -> None:
    """Count a combat or campaign that is about to be stored against its owner's quota, or refuse it."""
    most, kind = (quotas.campaigns, "campaigns") if is_campaign(id) else (quotas.combats, "combats")
    if owner and most is not None and not await store.index_of(id).reserve(id, owner, most):
        raise OverQuota(f"{most:,} {kind}", "Export and erase one")
