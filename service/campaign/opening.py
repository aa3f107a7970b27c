"""Opening a campaign's fight, in two writes: the campaign books it, and then its own log begins.

The booking is what counts, and holds all that the second write needs. So after a crash between the two, the
fight is opened by the retry, or else by the game master's next request to the campaign.
"""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from events.log import commands as c
from events.log.table import Commanded
from events.refusal import WrongMoment
from projections.state.combat import AnyCombat
from rules.campaign.recruits import require_no_namesake
from rules.campaign.seats import sharing
from service.auth.quotas import quotas_of, reserve_combat
from service.campaign.upkeep import find, the_service
from service.combat.handler import CommandResult, RequestIdentity
from service.combat.history import UnknownCombat
from service.combat.queries.log_reader import LogReader
from service.combat.repository import LoadedCombat
from service.combat.unit_of_work import UnitOfWork
from service.runtime.services import Services

# Makes the booking of the fight with this id from the campaign's state.
Draft = Callable[[AnyCombat, str], c.BookFight]


async def open_fight(
    services: Services, campaign: LoadedCombat, identity: RequestIdentity, draft: Draft
) -> CommandResult:
    """Book a fight and open it, at most once for an idempotency key. The caller must be its game master."""
    # One key may be used in two campaigns, and must not name the same fight in both.
    id = replace(identity, key=identity.key and f"{campaign.id}/{identity.key}").new_combat_id()
    identity = replace(identity, caller=replace(identity.caller, scope="operator", combat=None, key=None))

    async def book(work: UnitOfWork) -> None:
        booking = draft(work.combat, id)
        trial = UnitOfWork(services.combats, None, None)  # what is booked must open
        await _begin(trial, work.combat, booking)
        require_no_namesake(work.combat, trial.combat.play.fighters.keys() - set(booking.characters))
        await work.run(booking)
        await reserve_combat(
            services.store, id, campaign.owner, await quotas_of(services.store, campaign.owner)
        )

    async def claim_token(work: UnitOfWork) -> None:
        await work.run(c.ReissueGmToken())

    booked = await services.handler.execute(campaign.id, identity, book)
    opened = await _open(services, campaign.id, identity, booked.events[0])
    return opened or await services.handler.execute(id, identity, claim_token)


async def open_booked(services: Services, campaign: LoadedCombat) -> None:
    """Open any fight that the campaign has booked and that has no log yet."""
    for id, booking in campaign.combat.table.ledger.unsettled.items():
        if booking.seq and not booking.started and campaign.has_seed and not await find(services, id):
            [commanded] = await LogReader(services.combats, campaign, None).at([booking.seq - 1])
            with suppress(UnknownCombat):
                await _open(services, campaign.id, the_service(), commanded)


async def _open(
    services: Services, campaign_id: str, identity: RequestIdentity, commanded: object
) -> CommandResult | None:
    """Begin the log of the fight that this command booked. None if another request has done so."""
    assert isinstance(commanded, Commanded)
    booking, campaign = commanded.input, await services.combats.current(campaign_id)
    assert isinstance(booking, c.BookFight)

    async def plan(work: UnitOfWork) -> None:
        settled = booking.characters and booking.fight not in campaign.combat.table.ledger.unsettled
        if settled and not await find(services, booking.fight):
            raise UnknownCombat(booking.fight)  # a late retry must not bring an erased fight back
        await _begin(work, campaign.combat, booking)

    try:
        return await services.handler.create(booking.fight, identity, plan, owner=campaign.owner)
    except WrongMoment as refusal:
        if refusal.code != "combat_exists":
            raise
    return None


async def _begin(work: UnitOfWork, campaign: AnyCombat, booking: c.BookFight) -> None:
    opening = c.Open(
        id=booking.fight,
        encounter=booking.encounter,
        commitment=work.new_seed(),
        after=booking.after,
        campaign=campaign.table.id,
    )
    await work.run(opening)
    for command in sharing(campaign, work.combat):
        await work.run(command)
