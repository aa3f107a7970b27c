"""Routes for free rolls between fights."""

from events.log.commands.free_rolls import DeclineRolls, RequestRolls, RollFreely
from projections.audit.free_rolls import FreeRoll
from service.http.call import Call
from service.http.routes.campaign.answers import CampaignAnswer, answer, answer_fields
from service.http.routes.combat import free_rolls as in_a_fight
from service.http.routing import CAMPAIGN, Access, route


class CampaignRolled(CampaignAnswer, frozen=True, kw_only=True):
    """The result of a free roll between fights."""

    roll: in_a_fight.RollResult


@route("POST", f"{CAMPAIGN}/free-rolls", Access.PLAYER, answer=CampaignRolled)
async def roll_in_campaign(call: Call, body: RollFreely) -> CampaignRolled:
    """Roll any dice between fights. A `combatant` is a character."""
    result = await call.give(body)
    return CampaignRolled(roll=in_a_fight.roll_in(result), **answer_fields(result))


@route("POST", f"{CAMPAIGN}/free-rolls/{{seq}}/reveal", Access.PLAYER, answer=CampaignAnswer)
async def reveal_campaign_roll(call: Call) -> CampaignAnswer:
    """Show a secret free roll to everyone. A seat may reveal its `own`."""
    return answer(await in_a_fight.reveal(call))


@route("POST", f"{CAMPAIGN}/roll-requests", Access.GM, answer=CampaignAnswer)
async def request_campaign_rolls(call: Call, body: RequestRolls) -> CampaignAnswer:
    """Ask characters for a free roll. Each gets a prompt."""
    return answer(await call.give(body))


@route("POST", f"{CAMPAIGN}/roll-requests/decline", Access.PLAYER, answer=CampaignAnswer)
async def decline_campaign_rolls(call: Call, body: DeclineRolls) -> CampaignAnswer:
    """Close the prompts of roll requests without rolling."""
    return answer(await call.give(body))


@route("GET", f"{CAMPAIGN}/free-rolls", Access.VIEWER, answer=in_a_fight.FreeRollPage)
async def list_campaign_rolls(call: Call, query: in_a_fight.RollsQuery) -> in_a_fight.FreeRollPage:
    """The free rolls between fights, oldest first, with their dice and odds."""
    return await in_a_fight.list_free_rolls(call, query)


@route("GET", f"{CAMPAIGN}/free-rolls/{{seq}}", Access.VIEWER, answer=FreeRoll)
async def get_campaign_roll(call: Call, query: in_a_fight.RollQuery) -> FreeRoll:
    """One free roll between fights, with its dice and odds."""
    return await in_a_fight.get_free_roll(call, query)
