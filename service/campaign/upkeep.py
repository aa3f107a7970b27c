"""The writes that nobody asks for: settling closed fights, and copying a campaign's seats into open ones."""

import secrets
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from events.log import commands as c
from events.refusal import Missing
from projections.state.combat import AnyCombat
from rules.campaign.recruits import settlement
from rules.campaign.seats import sharing
from service.auth.authenticator import Caller
from service.combat.handler import RequestIdentity
from service.combat.repository import LoadedCombat
from service.combat.unit_of_work import UnitOfWork
from service.runtime.services import Services

# The commands that a log needs in this state. It is asked again if another writer gets in first.
Due = Callable[[AnyCombat], Awaitable[Sequence[c.AnyCommand]]]


class _DoneMeanwhile(Exception):
    """Another request has made the write."""


def the_service() -> RequestIdentity:
    """Who makes these writes. Its token is thrown away, and so is any that is derived from it."""
    return RequestIdentity(Caller(secrets.token_hex(), "", "operator"))


async def find(services: Services, id: str | None) -> LoadedCombat | None:
    """A campaign or a fight as it stands, or None if the store has none of this id."""
    with suppress(Missing):
        return await services.combats.current(id) if id else None
    return None


async def write_if_due(services: Services, loaded: LoadedCombat, due: Due) -> LoadedCombat:
    """Append what is due, if anything is and the log takes writes. Returns the log as it then stands."""

    async def plan(work: UnitOfWork) -> None:
        if work.combat.table.closed or not (commands := await due(work.combat)):
            raise _DoneMeanwhile
        for command in commands:
            await work.run(command)

    if loaded.combat.table.closed or not await due(loaded.combat):
        return loaded
    if not loaded.has_seed and not (await services.combats.with_fresh_secrets(loaded)).has_seed:
        return loaded
    with suppress(_DoneMeanwhile):
        await services.handler.execute(loaded.id, the_service(), plan)
    return await services.combats.current(loaded.id)


async def close(services: Services, fight: LoadedCombat, reason: str = "") -> LoadedCombat:
    """The fight, closed unless it was already or is read-only."""
    fight = await services.combats.with_fresh_secrets(fight)

    async def plan(work: UnitOfWork) -> None:
        if work.combat.table.closed:
            raise _DoneMeanwhile
        await work.run(c.Close(seed=work.seed, reason=reason))

    if fight.has_seed:
        with suppress(_DoneMeanwhile):
            await services.handler.execute(fight.id, the_service(), plan)
    return await services.combats.current(fight.id)


async def settle(services: Services, campaign: LoadedCombat) -> LoadedCombat:
    """The campaign, once it has recorded which of its fights have started and which have closed."""

    async def due(state: AnyCombat) -> list[c.AnyCommand]:
        commands: list[c.AnyCommand] = []
        for id, booking in state.table.ledger.unsettled.items():
            fight = await find(services, id)
            if fight is None:
                if booking.started or not booking.seq:  # otherwise it has yet to be opened
                    commands.append(c.SettleFight(fight=id, end=None))
                continue
            if fight.combat.has_started and not booking.started:
                commands.append(c.AnnounceFight(fight=id, name=fight.combat.table.name))
            if fight.combat.table.closed:
                commands.append(settlement(fight.combat, fight.head, booking.characters))
        return commands

    return await write_if_due(services, campaign, due)


async def report(services: Services, fight: AnyCombat) -> None:
    """Have a fight's campaign record that it has started or closed."""

    async def due(state: AnyCombat) -> list[c.AnyCommand]:
        ledger = state.table.ledger
        if fight.table.id in (*ledger.unsettled, ledger.present):
            return []
        # It holds no character, so `settle` does not watch it.
        now = await find(services, fight.table.id)
        under_way = now and now.combat.has_started and not now.combat.table.closed
        return [c.AnnounceFight(fight=fight.table.id, name=fight.table.name)] if under_way else []

    if campaign := await find(services, fight.table.booked_by):
        await write_if_due(services, await settle(services, campaign), due)


async def share_seats(services: Services, fight: LoadedCombat) -> LoadedCombat:
    """The fight, once it has its campaign's present seats. A closed fight keeps those that played it."""

    async def due(state: AnyCombat) -> list[c.ShareSeats]:
        campaign = await find(services, state.table.booked_by)
        return sharing(campaign.combat, state) if campaign else []

    return await write_if_due(services, fight, due)


async def share_seats_widely(services: Services, campaign: AnyCombat) -> None:
    """Pass a change of seats on to the fights under way. Any other takes it when it is next used."""
    ledger = campaign.table.ledger
    for id in {*ledger.unsettled, ledger.present}:
        if fight := await find(services, id):
            await share_seats(services, fight)
