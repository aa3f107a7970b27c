"""Routes for what a campaign's log has in common with a combat's: notes, seeds, events and export."""

from litestar.response import Stream

from events.log import commands as c
from events.log.files import export
from service.combat.unit_of_work import UnitOfWork
from service.http.call import Call
from service.http.routes.campaign.answers import CampaignAnswer, answer
from service.http.routes.combat import history, logs
from service.http.routing import CAMPAIGN, Access, route


@route("POST", f"{CAMPAIGN}/notes", Access.GM, answer=CampaignAnswer)
async def add_campaign_note(call: Call, body: c.AddNote) -> CampaignAnswer:
    """Write narration into the campaign's log, for everyone or for the game master alone."""
    return answer(await call.give(body))


@route("POST", f"{CAMPAIGN}/entropy", Access.PLAYER, answer=CampaignAnswer)
async def add_campaign_entropy(call: Call, body: c.AddEntropy) -> CampaignAnswer:
    """Mix text of your own into the dice to come between fights. Each fight has dice of its own."""
    return answer(await call.give(body))


@route("POST", f"{CAMPAIGN}/seed", Access.GM, answer=CampaignAnswer)
async def reveal_campaign_seed(call: Call) -> CampaignAnswer:
    """Reveal the seed, so that every roll between fights so far can be checked, and commit to a new one."""

    async def plan(work: UnitOfWork) -> None:
        await work.give(c.RevealSeed(seed=work.seed, commitment=work.new_seed()))

    return answer(await call.execute(plan))


@route("GET", f"{CAMPAIGN}/events", Access.VIEWER, answer=history.EventPage)
async def list_campaign_events(call: Call, query: history.EventQuery) -> history.EventPage:
    """The events of the campaign's own log that the caller may see."""
    return await history.list_events(call, query)


@route("GET", f"{CAMPAIGN}/export", Access.VIEWER, answer=str, media_type=export.MEDIA_TYPE)
async def export_campaign(call: Call, query: logs.ExportQuery) -> Stream:
    """The campaign's own log as JSON Lines. Each of its fights has an export of its own."""
    return await logs.export_log(call, query)
