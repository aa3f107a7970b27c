"""Listing a campaign's fights."""

from collections.abc import Callable

from msgspec.structs import replace

from projections.state.combat import Seat
from projections.views.visibility import viewer_at
from service.campaign.fights import bookings, fight_of
from service.combat.queries.listing import MAX_SCANNED, CombatPage, CombatSummary, summarised
from service.combat.repository import LoadedCombat
from service.runtime.services import Services


async def page_of_fights(
    services: Services,
    campaign: LoadedCombat,
    seat: Seat | None,
    wanted: Callable[[CombatSummary], bool],
    after: int | None,
    limit: int,
) -> CombatPage:
    """Up to `limit` of the `wanted` fights, newest first. A seat gets only those that have started."""
    items: list[CombatSummary] = []
    scanned = 0
    async for booked in bookings(services.combats, campaign, after):
        if scanned == MAX_SCANNED:
            return CombatPage(items, booked.seq)
        scanned += 1
        fight = await fight_of(services, campaign, booked.fight)
        if fight and (seat is None or fight.combat.has_started):
            if len(items) == limit:  # only here, or the cursor would tell a seat of a fight that is hidden
                return CombatPage(items, booked.seq)
            viewer = viewer_at(fight.combat, seat)
            known = sum(map(viewer.knows_of, fight.combat.play.fighters.values()))
            summary = replace(summarised(fight.id, fight.combat, fight.head), combatants=known)
            if wanted(summary):
                items.append(summary)
    return CombatPage(items, None)
