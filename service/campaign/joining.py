"""Adding a combatant to a campaign's fight. The campaign gives a character to it first, and then he joins."""

from events.log import commands as c
from events.log.values import GM
from events.refusal import WrongMoment
from projections.state.combat import AnyCombat
from rules.campaign.recruits import Recruit, characters_among, entrant_for, require_no_namesake
from rules.engine.context import require_open
from rules.engine.decide import decide
from rules.engine.emitter import CommandMetadata
from rules.whatif.throwaway import ThrowawayDice
from service.campaign.fights import campaign_of
from service.campaign.upkeep import write_if_due
from service.combat.unit_of_work import UnitOfWork
from service.runtime.services import Services


async def join(services: Services, work: UnitOfWork, recruit: Recruit) -> None:
    """Decide a recruit's joining. It may be run again: a character is given to a fight only once."""
    assert work.loaded
    fight, campaign = work.combat, await campaign_of(services, work.loaded)

    async def due(state: AnyCombat) -> list[c.SendCharacter]:
        ledger, characters = state.table.ledger, characters_among(state, [recruit])
        if any(ledger.fight_of(id) == fight.table.id for id in characters):
            return []
        # Read now: a fight that has been settled would give its old outcome back a second time.
        require_open((await services.combats.current(fight.table.id)).combat)
        joining = c.Join(combatant=entrant_for(state, recruit))
        trial = decide(fight, joining, ThrowawayDice(fight, ()), CommandMetadata(GM, work.time))
        require_no_namesake(state, trial.combat.play.fighters.keys() - {*fight.play.fighters, *characters})
        return [c.SendCharacter(fight=fight.table.id, character=id) for id in characters]

    campaign = await write_if_due(services, campaign, due)
    _require_sent(campaign.combat, recruit, fight)
    await work.give(c.Join(combatant=entrant_for(campaign.combat, recruit, fight)))


def _require_sent(campaign: AnyCombat, recruit: Recruit, fight: AnyCombat) -> None:
    """Refuse a character whom the campaign could not give to the fight, being closed or read-only."""
    for id in characters_among(campaign, [recruit]):
        if campaign.table.ledger.fight_of(id) != fight.table.id:
            raise WrongMoment("campaign_closed", "The campaign is closed or read-only, and lends nobody.")
