"""Erasing and archiving: the two ways in which a combat leaves the store."""

from contextlib import suppress

import structlog
from msgspec import Struct

from events.log.values import is_campaign
from events.refusal import Missing, WrongMoment
from events.store import CommandRefused
from service.campaign.removal import fights_of, settle_before_removal
from service.campaign.upkeep import the_service
from service.combat.handler import KeyReused, RequestIdentity
from service.combat.history import UnknownCombat
from service.runtime.services import Services


class Removed(Struct, frozen=True):
    """The result of removing a combat. `seq` and `receipt` are those of its last event."""

    combat: str
    seq: int
    receipt: str


async def erase(services: Services, id: str, identity: RequestIdentity) -> Removed:
    """Delete a combat, or a campaign with its fights, open or closed. An unreadable log can be erased too."""
    if is_campaign(id):
        async for fight in fights_of(services, id):
            with suppress(CommandRefused):  # erasing is how room is made in a full store
                await settle_before_removal(services, fight)
            await _remove(services, fight, the_service(), "")
    else:
        await settle_before_removal(services, id)
    removed = await _remove(services, id, identity, "")
    if removed is None:
        raise UnknownCombat(id, "combat")
    if services.settings.private_store:
        await services.store.remover.purge_disk()
    return removed


async def erased_before(services: Services, id: str, identity: RequestIdentity) -> Removed | None:
    """The first answer, if this request is the retry of an erasure that took the caller's token with it."""
    removal = await services.store.remover.find(id, identity.record) if identity.record else None
    return Removed(id, removal.seq, removal.head) if removal and removal.digest == identity.digest else None


async def archive(services: Services, id: str, identity: RequestIdentity, receipt: str) -> Removed:
    """Delete a closed combat whose log ends at `receipt`.

    The receipt shows that the caller's copy is whole: no event can slip in between export and removal.
    """
    with suppress(Missing):  # It may be a repeat.
        if (await services.combats.current(id)).combat.status != "closed":
            raise WrongMoment("not_closed", "Only a closed combat can be archived. Close it first.")
    await settle_before_removal(services, id)
    if removed := await _remove(services, id, identity, receipt):
        return removed
    await services.combats.current(id)  # Refuses if there is no such combat.
    raise WrongMoment(
        "stale_receipt", "The log does not end at that receipt. Export it again.", field="receipt"
    )


async def _remove(services: Services, id: str, identity: RequestIdentity, receipt: str) -> Removed | None:
    removal = await services.store.remover.remove(
        id, head=receipt, request=identity.record, digest=identity.digest
    )
    if removal is None:
        return None
    if removal.digest != identity.digest:
        raise KeyReused
    services.combats.forget(id)
    structlog.get_logger().info("removed", combat=id, seq=removal.seq, receipt=removal.head)
    return Removed(id, removal.seq, removal.head)
