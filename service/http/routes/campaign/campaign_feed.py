"""Routes for a campaign's live feed, and for tickets to it."""

from typing import Annotated

from msgspec import Meta, field

from service.feed.campaign import CampaignFeed
from service.feed.cursor import Cursor
from service.feed.hub import Hub
from service.feed.response import MEDIA_TYPE, EventStream
from service.http.call import AsSeat, Call
from service.http.routes.combat import feed
from service.http.routes.combat.history import Told
from service.http.routing import CAMPAIGN, Access, Query, route


class CampaignStreamQuery(Query, frozen=True, kw_only=True):
    after: Annotated[str, Meta(description="The `id` of the last message that the reader has.")] | None = None
    history: Annotated[bool, Meta(description="False begins at the present, not at the start.")] = True
    told: Told = False
    ticket: feed.TicketParameter | None = None
    seat: AsSeat | None = field(default=None, name="as")


@route(
    "GET", f"{CAMPAIGN}/stream", Access.VIEWER, identify=feed.ticket_holder, answer=str, media_type=MEDIA_TYPE
)
async def follow_campaign(call: Call, query: CampaignStreamQuery) -> EventStream:
    """Server-sent events: the campaign and its fights, as the caller may see them.

    The campaign's own messages are named as a combat's are. Its fights' are `combat_event`, `combat_state`,
    `combat_reset` and `combat_gone`. A `Last-Event-ID` header takes the place of `after`.
    """
    last = call.header("Last-Event-ID")
    text, source = (last, "Last-Event-ID") if last else (query.after, "after")
    cursor = Cursor.parse(call.loaded.id, text, source) if text else None
    subscriber = feed.subscriber_for(call, query.seat, told=query.told)
    following = CampaignFeed(call.services, subscriber, call.loaded, cursor, history=query.history)
    frames = call.services.part(Hub).counted(subscriber, call.loaded, following.frames())
    return EventStream(frames, dropped=subscriber.dropped, stopping=call.services.stopping)


@route("POST", f"{CAMPAIGN}/tickets", Access.VIEWER, answer=feed.Ticket, status=201)
async def issue_campaign_ticket(call: Call, body: feed.TicketRequest) -> feed.Ticket:
    """A ticket for the campaign's `stream?ticket=`. It ends when it expires, or with the caller's token."""
    return await feed.issue_ticket(call, body)
