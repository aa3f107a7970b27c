"""The campaign that `serve --demo` opens, with a fight under way. It is the same one on every start."""

from msgspec.structs import replace

from events.log import commands as c
from events.log.values import CAMPAIGN_PREFIX, GM
from projections.state.combat import AnyCombat
from rules.campaign.recruits import Recruit, characters_among, entrant_for
from service.campaign.opening import open_fight
from service.campaign.upkeep import find, settle
from service.combat.handler import RequestIdentity
from service.combat.repository import LoadedCombat
from service.combat.unit_of_work import UnitOfWork
from service.runtime.services import Services
from service.runtime.settings import Settings

SETTING = c.Encounter(ruleset="malleus", name="The north road", tags=("demo",))
PARTY = (
    c.Entrant(id="astrid", name="Astrid", side="Travellers", preset="knight"),
    c.Entrant(id="odo", name="Brother Odo", side="Travellers", preset="sorcerer"),
)
BESTIARY = (
    c.Entrant(id="bandit", name="Bandit", side="Bandits", preset="bandit", bot="sensible"),
    c.Entrant(id="ogre", name="Ogre", side="Bandits", preset="ogre", bot="sensible"),
)
AMBUSH = (
    Recruit(source="astrid"),
    Recruit(source="bandit", id="bjorn", name="Björn", bot=None),
    Recruit(source="bandit", id="ulf", name="Ulf"),
)


async def open_demo(settings: Settings) -> tuple[str, str | None]:
    """The game master's token, and the id of the present fight unless that has been erased."""
    services = Services(settings)
    try:
        operator = await services.authenticator.identify(settings.operator_keys[0])
        identity = RequestIdentity(operator, key="clashlog-demo-campaign")
        id = CAMPAIGN_PREFIX + identity.new_combat_id()

        async def plan(work: UnitOfWork) -> None:
            await work.run(c.Open(id=id, encounter=SETTING, commitment=work.new_seed()))
            characters = [c.Filing(combatant=it) for it in PARTY]
            creatures = [c.Filing(combatant=it, kind="creature") for it in BESTIARY]
            await work.run(c.FileCharacters(items=(*characters, *creatures)))

        token = (await services.handler.create(id, identity, plan)).tokens[GM]
        campaign = await services.combats.current(id)
        if not campaign.combat.table.ledger.last_booked:
            campaign = await _start_the_ambush(services, campaign, RequestIdentity(operator))
        fight = await find(services, campaign.combat.table.ledger.present)
        return token, fight.id if fight else None
    finally:
        await services.close()


async def _start_the_ambush(
    services: Services, campaign: LoadedCombat, identity: RequestIdentity
) -> LoadedCombat:
    def draft(state: AnyCombat, id: str) -> c.BookFight:
        combatants = tuple(entrant_for(state, recruit) for recruit in AMBUSH)
        encounter = replace(SETTING, name="Ambush at the ford", combatants=combatants)
        return c.BookFight(fight=id, encounter=encounter, characters=characters_among(state, AMBUSH))

    async def start(work: UnitOfWork) -> None:
        await work.run(c.Start())
        work.play_on()

    opened = await open_fight(services, campaign, identity, draft)
    await services.handler.execute(opened.combat.table.id, identity, start)
    return await settle(services, await services.combats.current(campaign.id))
