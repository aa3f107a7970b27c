"""What must happen before a campaign's fight, or a campaign, leaves the store."""

from collections.abc import AsyncIterator
from contextlib import suppress

from msgspec import DecodeError

from events.log.games import NotInstalled
from service.campaign.fights import bookings
from service.campaign.upkeep import close, find, settle
from service.combat.repository import LoadedCombat
from service.runtime.services import Services


async def settle_before_removal(services: Services, id: str) -> None:
    """Have a fight's campaign take its characters back, so that removing it heals nobody.

    An open fight is closed first, since a wound that came after the settling would be lost.
    """
    fight = await _readable(services, id)
    campaign = await _readable(services, fight.combat.table.booked_by) if fight else None
    if fight and campaign and id in campaign.combat.table.ledger.unsettled:
        await close(services, fight, "erased")
        await settle(services, campaign)


async def fights_of(services: Services, id: str) -> AsyncIterator[str]:
    """The ids of a campaign's fights that the store has."""
    if campaign := await _readable(services, id):
        async for booked in bookings(services.combats, campaign):
            fight = await _readable(services, booked.fight)
            if fight and fight.belongs_to(campaign):
                yield booked.fight


async def _readable(services: Services, id: str | None) -> LoadedCombat | None:
    """A log that this service cannot read can still be removed."""
    with suppress(DecodeError, NotInstalled):
        return await find(services, id)
    return None
