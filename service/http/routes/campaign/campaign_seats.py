"""Routes for a campaign's seats. A seat's token is good in every fight of the campaign."""

from typing import Annotated

from msgspec import Meta

from events.log import commands as c
from events.log.values import Id, Name, Value
from service.campaign.upkeep import share_seats_widely
from service.combat.handler import CommandResult
from service.http.call import Call
from service.http.routes.campaign.answers import CampaignAnswer, answer, answer_fields
from service.http.routing import CAMPAIGN, Access, route

SEAT = f"{CAMPAIGN}/seats/{{seat}}"

Characters = Annotated[tuple[Id, ...], Meta(max_length=c.MAX_COMBATANTS)]


class NewCampaignSeat(Value, frozen=True, kw_only=True):
    """A request for a seat that plays these characters. With none, it is a spectator's."""

    name: Name
    characters: Characters = ()


class CampaignSeatChange(Value, frozen=True, kw_only=True):
    """A seat's new name, or all the characters that it plays from now on."""

    name: Name | None = None
    characters: Characters | None = None


class CampaignSeated(CampaignAnswer, frozen=True, kw_only=True):
    """The result of adding or reissuing a campaign's seat, with the seat's `id` and its bearer `token`."""

    id: str
    token: str


@route("POST", f"{CAMPAIGN}/seats", Access.GM, answer=CampaignSeated, status=201)
async def add_campaign_seat(call: Call, body: NewCampaignSeat) -> CampaignSeated:
    """Add a seat, and get its token."""
    return _seated(await _give(call, c.AddSeat(name=body.name, combatants=body.characters)))


@route("PATCH", SEAT, Access.GM, answer=CampaignAnswer)
async def change_campaign_seat(call: Call, body: CampaignSeatChange) -> CampaignAnswer:
    """Rename a seat or give it other characters, in every fight that is not closed. Its token stays."""
    change = c.ChangeSeat(seat=call.path["seat"], name=body.name, combatants=body.characters)
    return answer(await _give(call, change))


@route("POST", f"{SEAT}/reissue", Access.GM, answer=CampaignSeated)
async def reissue_campaign_seat(call: Call) -> CampaignSeated:
    """Give a seat a new token. The old one stops working, in every fight."""
    return _seated(await _give(call, c.ReissueSeat(seat=call.path["seat"])))


@route("DELETE", SEAT, Access.GM, answer=CampaignAnswer)
async def revoke_campaign_seat(call: Call) -> CampaignAnswer:
    """Revoke a seat and its token, in every fight."""
    return answer(await _give(call, c.RevokeSeat(seat=call.path["seat"])))


async def _give(call: Call, command: c.AnyCommand) -> CommandResult:
    result = await call.give(command)
    await share_seats_widely(call.services, result.combat)
    return result


def _seated(result: CommandResult) -> CampaignSeated:
    [(seat, token)] = result.tokens.items()
    return CampaignSeated(id=seat, token=token, **answer_fields(result))
