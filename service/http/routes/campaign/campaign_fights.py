"""Routes that open and list a campaign's fights, and what some of a combat's routes do in one."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from events.log import commands as c
from events.log.values import DiceMode, Id, Json, Name, Origin, Value
from events.refusal import Illegal, WrongMoment, within
from projections.state.combat import AnyCombat
from rules.campaign.recruits import Recruit, characters_among, entrant_for, going_on
from rules.commands.roster import survivors
from rules.commands.typed_input.sheets import as_json, read_options
from rules.commands.typed_input.spelling import optional_name
from service.campaign import upkeep
from service.campaign.fights import campaign_of
from service.campaign.joining import join
from service.campaign.listing import page_of_fights
from service.campaign.opening import open_fight
from service.combat.queries.listing import CombatPage
from service.combat.unit_of_work import UnitOfWork
from service.http.answers import Answer, Created, Joined, created
from service.http.call import Call
from service.http.routes.combat import combats, table
from service.http.routing import CAMPAIGN, Access, in_a_campaign, route

Recruits = Annotated[tuple[Recruit, ...], Meta(max_length=c.MAX_COMBATANTS)]


class CampaignEncounter(Value, frozen=True, kw_only=True):
    """The set-up of a campaign's fight. The campaign gives the defaults of `options` and `dice`."""

    ruleset: Id | None = None
    name: Name = "Combat"
    options: Json = {}
    dice: DiceMode | None = None
    tags: c.Tags = ()
    combatants: Recruits = ()


class NextCampaignFight(combats.NextFight, frozen=True, kw_only=True):
    """A request to open a campaign's next fight. `combatants` may come `from` the campaign."""

    combatants: Recruits = ()


@route("POST", f"{CAMPAIGN}/combats", Access.GM, answer=Created, status=201)
async def open_campaign_combat(call: Call, body: CampaignEncounter) -> Created:
    """Open a fight. It holds its characters until it is closed, and the seats see it once it starts."""

    def draft(campaign: AnyCombat, id: str) -> c.BookFight:
        ruleset = campaign.table.ruleset
        if body.ruleset not in (None, ruleset):
            raise Illegal("other_ruleset", f"This campaign plays `{ruleset}`.", field="ruleset")
        encounter = c.Encounter(
            ruleset=ruleset,
            name=body.name,
            options=as_json(read_options(ruleset, as_json(campaign.play.options), body.options)),
            dice=body.dice or campaign.table.dice,
            tags=body.tags,
            combatants=_entrants(campaign, body.combatants),
        )
        return c.BookFight(
            fight=id, encounter=encounter, characters=characters_among(campaign, body.combatants)
        )

    return created(await open_fight(call.services, call.loaded, call.identity(), draft))


def _entrants(campaign: AnyCombat, recruits: Sequence[Recruit]) -> tuple[c.Entrant, ...]:
    entrants = []
    for index, recruit in enumerate(recruits):
        with within(f"combatants[{index}]"):
            entrants.append(entrant_for(campaign, recruit))
    return tuple(entrants)


@route("GET", f"{CAMPAIGN}/combats", Access.VIEWER, answer=CombatPage)
async def list_campaign_combats(call: Call, query: combats.CombatFilter) -> CombatPage:
    """List the campaign's fights, newest first. A seat gets those that have started.

    A filtered page can be short or empty; go on until `next` is null.
    """
    wanted = partial(combats.matches, wanted=query)
    return await page_of_fights(call.services, call.loaded, call.seat, wanted, query.after, query.limit)


@in_a_campaign(table.add_combatant)
async def _add_combatant(call: Call, body: Recruit) -> Joined:
    async def plan(work: UnitOfWork) -> None:
        await join(call.services, work, body)
        work.play_on()

    return table.joined(await call.execute(plan))


@in_a_campaign(combats.next_fight)
async def _next_fight(call: Call, body: NextCampaignFight) -> Created:
    services, fight = call.services, call.loaded
    if fight.combat.status not in ("decided", "closed"):
        raise WrongMoment("not_closed", "This fight holds its characters until it is over. Close it first.")
    await campaign_of(services, fight)  # nothing is closed for a campaign that is gone
    fight = await upkeep.close(services, fight)

    def draft(campaign: AnyCombat, id: str) -> c.BookFight:
        named = {it.source for it in body.combatants}
        characters, others = going_on(campaign, fight.combat, body.take)
        recruits = (*body.combatants, *(Recruit(source=it) for it in characters if it not in named))
        encounter = replace(survivors(fight.combat), combatants=(*_entrants(campaign, recruits), *others))
        return c.BookFight(
            fight=id,
            encounter=replace(encounter, name=optional_name(body.name) or encounter.name),
            characters=characters_among(campaign, recruits),
            after=Origin(fight.id, fight.combat.seq, fight.head),
        )

    result = await open_fight(services, await campaign_of(services, fight), call.identity(), draft)
    await services.store.link_to_next(fight.id, result.combat.table.id, result.combat.table.opened_at)
    return created(result)


@in_a_campaign(combats.start_combat)
async def _start(call: Call) -> Answer:
    started: Answer = await combats.start_combat(call)
    await upkeep.report(call.services, call.combat)
    if (fight := call.combat.table).after:
        await call.services.store.link_to_next(fight.after.combat, fight.id, fight.opened_at, started=True)
    return started


@in_a_campaign(combats.close_combat)
async def _close(call: Call, body: combats.Closing) -> Answer:
    closed: Answer = await combats.close_combat(call, body)
    await upkeep.report(call.services, call.combat)
    return closed
