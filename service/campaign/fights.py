"""Finding a campaign's fights, and a fight's campaign.

Each booking names the one before it, so the fights need no index.
"""

from collections.abc import AsyncIterator

from events.log.campaign import FightBooked
from events.refusal import Malformed, WrongMoment
from service.campaign.opening import open_booked
from service.campaign.upkeep import find, settle
from service.combat.queries.log_reader import LogReader
from service.combat.repository import CombatRepository, LoadedCombat
from service.runtime.services import Services


async def bookings(
    combats: CombatRepository, campaign: LoadedCombat, first: int | None = None
) -> AsyncIterator[FightBooked]:
    """The bookings from the one at seq `first`, or the latest, back to the earliest. Erased fights too."""
    log = LogReader(combats, campaign, None)
    seq = campaign.combat.table.ledger.last_booked if first is None else first
    while seq:
        match await log.between(seq, seq):
            case [FightBooked() as booked]:
                yield booked
                seq = booked.previous
            case _:
                raise Malformed("malformed", "`after` is the `next` of the page before.", field="after")


async def fight_of(services: Services, campaign: LoadedCombat, id: str) -> LoadedCombat | None:
    """A fight that the campaign names, unless it is gone, or the campaign is only a copy of the fight's."""
    fight = await find(services, id)
    return fight if fight and fight.belongs_to(campaign) else None


async def campaign_of(services: Services, fight: LoadedCombat) -> LoadedCombat:
    """The campaign that settles this fight, brought up to date."""
    campaign = await find(services, fight.combat.table.booked_by)
    if campaign is None or not fight.belongs_to(campaign):
        raise WrongMoment(
            "campaign_gone", "This fight's campaign is not here. Fork the fight to go on without it."
        )
    await open_booked(services, campaign)
    return await settle(services, campaign)
