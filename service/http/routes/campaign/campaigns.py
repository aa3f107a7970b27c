"""Routes that create, list, read, change, close, fork and erase campaigns."""

from msgspec import Struct, field
from msgspec.structs import asdict, replace

from events.log import commands as c
from events.log.values import CAMPAIGN_PREFIX, GM, DiceMode, Id, Json, Name, Note, Origin, Value
from events.refusal import Illegal
from projections.views.campaign import CampaignView, campaign_view
from rules.commands.typed_input.spelling import required_name
from service.admin import removal
from service.campaign.fights import fight_of
from service.combat.handler import CommandResult
from service.combat.queries.listing import CombatSummary
from service.combat.unit_of_work import UnitOfWork
from service.http.answers import SeatToken
from service.http.call import AsSeat, Call
from service.http.routes.campaign.answers import CampaignAnswer, answer, answer_fields
from service.http.routes.combat import combats
from service.http.routing import CAMPAIGN, Access, Query, route


class NewCampaign(Value, frozen=True, kw_only=True):
    """A request for a campaign. Its `options` and `dice` are the defaults of its fights."""

    name: Name = "Campaign"
    ruleset: Id
    options: Json = {}
    dice: DiceMode = "server"
    tags: c.Tags = ()


class CampaignCreated(CampaignAnswer, frozen=True, kw_only=True):
    """The result of creating a campaign, with its `id` and the tokens of the game master and each seat."""

    id: str
    gm_token: str
    seats: list[SeatToken]


class CampaignSummary(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A campaign as it is listed. `receipt` is the hash of its log up to `seq`.

    An `open` key's import has `copy_of`, the id that its log bears.
    """

    id: str
    ruleset: str
    name: str
    closed: bool
    seq: int
    receipt: str
    tags: tuple[str, ...]
    opened_at: str
    copy_of: str | None = None


class CampaignPage(Struct, frozen=True):
    """A page of campaigns. `next` is the next `after`, or null if there are no more."""

    items: list[CampaignSummary]
    next: int | None


class CampaignChange(Value, frozen=True, kw_only=True):
    """A campaign's new name, or changes to its options."""

    name: Name | None = None
    options: Json = {}


class CampaignGmToken(CampaignAnswer, frozen=True, kw_only=True):
    """The result of replacing a campaign's `gm_token`, with the new one."""

    gm_token: str


class CampaignClosing(Value, frozen=True, kw_only=True):
    """A request to close a campaign."""

    reason: Note = ""


class CampaignBranch(Value, frozen=True, kw_only=True):
    """A request to fork a campaign."""

    name: Name | None = None


class CampaignQuery(Query, frozen=True, kw_only=True):
    seat: AsSeat | None = field(default=None, name="as")


@route("POST", "/v1/campaigns", Access.OPENER, answer=CampaignCreated, status=201)
async def create_campaign(call: Call, body: NewCampaign) -> CampaignCreated:
    """Create a campaign. Its `gm_token` rules it and all its fights."""
    identity = call.identity()
    id = CAMPAIGN_PREFIX + identity.new_combat_id()
    name = required_name(body.name, "name")
    setting = c.Encounter(
        ruleset=body.ruleset, name=name, options=body.options, dice=body.dice, tags=body.tags
    )

    async def plan(work: UnitOfWork) -> None:
        await work.run(c.Open(id=id, encounter=setting, commitment=work.new_seed()))

    return _created(await call.services.handler.create(id, identity, plan, owner=call.caller.owner))


@route("GET", "/v1/campaigns", Access.READER, answer=CampaignPage)
async def list_campaigns(call: Call, query: combats.CombatFilter) -> CampaignPage:
    """List campaigns, newest first: all of them, or those that the caller's key is limited to.

    A filtered page can be short or empty; go on until `next` is null.
    """
    page = await combats.page_for(call, query, call.services.store.campaign_index)
    return CampaignPage(list(map(_summary, page.items)), page.next)


def _summary(log: CombatSummary) -> CampaignSummary:
    shared = {name: it for name, it in asdict(log).items() if name in CampaignSummary.__struct_fields__}
    return CampaignSummary(closed=log.status == "closed", **shared)


def _created(result: CommandResult) -> CampaignCreated:
    table, tokens = result.combat.table, result.tokens
    seats = [SeatToken(seat.id, seat.name, tokens[seat.id]) for seat in table.seats.values()]
    return CampaignCreated(id=table.id, gm_token=tokens[GM], seats=seats, **answer_fields(result))


@route("GET", CAMPAIGN, Access.VIEWER, answer=CampaignView)
async def get_campaign(call: Call, query: CampaignQuery) -> CampaignView:
    """The campaign: its options, its seats and its present fight."""
    shown = campaign_view(call.combat, call.viewer(query.seat))
    present = shown.fight and await fight_of(call.services, call.loaded, shown.fight)
    return replace(shown, id=call.loaded.id, fight=present.id if present else None)  # it may be erased


@route("PATCH", CAMPAIGN, Access.GM, answer=CampaignAnswer)
async def change_campaign(call: Call, body: CampaignChange) -> CampaignAnswer:
    """Rename the campaign, or change the options of its fights to come."""
    if body.name is None and not body.options:
        raise Illegal("nothing_to_change", "Give a `name`, or `options`.")

    async def plan(work: UnitOfWork) -> None:
        if body.name:
            await work.give(c.Retitle(name=body.name))
        if body.options:
            await work.give(c.Correct(options=body.options, reason="Changed between fights"))

    return answer(await call.execute(plan))


@route("POST", f"{CAMPAIGN}/gm-token", Access.OPENER, answer=CampaignGmToken)
async def reissue_campaign_gm_token(call: Call) -> CampaignGmToken:
    """Replace the game master's token. The old one stops working, here and in every fight."""
    result = await call.give(c.ReissueGmToken())
    return CampaignGmToken(gm_token=result.tokens[GM], **answer_fields(result))


@route("POST", f"{CAMPAIGN}/close", Access.GM, answer=CampaignAnswer)
async def close_campaign(call: Call, body: CampaignClosing) -> CampaignAnswer:
    """End the campaign for good, and reveal its dice seed. No fight may hold a character."""

    async def plan(work: UnitOfWork) -> None:
        await work.give(c.Close(seed=work.seed, reason=body.reason or "ended"))

    return answer(await call.execute(plan))


@route("POST", f"{CAMPAIGN}/fork", Access.GM, answer=CampaignCreated, status=201)
async def fork_campaign(call: Call, body: CampaignBranch) -> CampaignCreated:
    """Go on in a new campaign with the same characters and seats, new tokens, and no fights."""
    identity, loaded = call.identity(), call.loaded
    id = CAMPAIGN_PREFIX + identity.new_combat_id()

    async def plan(work: UnitOfWork) -> None:
        campaign = loaded.combat
        work.inherit(campaign, loaded.head, call.services.store.pages(loaded.id, 1, campaign.seq))
        origin = Origin(campaign.table.id, campaign.seq, loaded.head)
        await work.run(c.Fork(id=id, name=body.name, origin=origin, commitment=work.new_seed()))

    return _created(await call.services.handler.create(id, identity, plan, owner=loaded.owner))


@route("DELETE", CAMPAIGN, Access.GM, answer=removal.Removed, if_gone=combats.erased_before)
async def erase_campaign(call: Call) -> removal.Removed:
    """Erase the campaign and all its fights for good, with their tokens and seeds. Forks stay."""
    return await removal.erase(call.services, call.loaded.id, call.identity())
