"""Routes that open, list, fork, start, close and erase combats."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated

from msgspec import Meta, structs

from events.log import commands as c
from events.log.values import Id, Name, Note, Origin, Seq, Value
from events.names import match_key
from events.refusal import Illegal
from events.store import Index
from projections.state.combat import AnyCombat, Status
from rules.commands.roster import survivors
from rules.commands.typed_input.spelling import optional_name, respelled_entrants, sides_of
from service.admin import removal
from service.campaign.listing import page_of_fights
from service.campaign.upkeep import find
from service.combat.history import UnknownCombat
from service.combat.queries.listing import CombatPage, CombatSummary, page_of_combats, summarised
from service.combat.unit_of_work import UnitOfWork
from service.http.answers import Answer, Created, answer, created
from service.http.call import Call
from service.http.routing import COMBAT, Access, Query, route


class CombatFilter(Query, frozen=True, kw_only=True):
    ruleset: str | None = None
    status: Status | None = None
    tag: str | None = None
    q: Annotated[str, Meta(max_length=200, description="Part of a name, in any letter case.")] = ""
    opened_by: Annotated[str, Meta(pattern="^[0-9a-f]{16}$", description="An `open` key's id.")] | None = None
    after: Annotated[int, Meta(ge=0, le=2**53 - 1, description="The `next` of the page before.")] | None = (
        None
    )
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50


class Branch(Value, frozen=True, kw_only=True):
    """A request to fork. `at` is the last seq to keep, with the rest of its command; by default, all."""

    at: Seq | None = None
    name: Name | None = None


class NextFight(Value, frozen=True, kw_only=True):
    """A request to open the next fight. `combatants` join the survivors.

    `take` names those who go on, and may name one who fled. By default, all who are neither dead nor fled do.
    """

    name: Name | None = None
    take: Annotated[tuple[Id, ...], Meta(max_length=c.MAX_COMBATANTS)] | None = None
    combatants: Annotated[tuple[c.Entrant, ...], Meta(max_length=c.MAX_COMBATANTS)] = ()


class Closing(Value, frozen=True, kw_only=True):
    """A request to close a combat. `winner` is a side; by default, the one left standing."""

    winner: Name | None = None
    reason: Note = ""


@route("POST", "/v1/combats", Access.OPENER, answer=Created, status=201)
async def open_combat(call: Call, body: c.Encounter) -> Created:
    """Open a combat."""
    identity = call.identity()
    id = identity.new_combat_id()

    async def plan(work: UnitOfWork) -> None:
        await work.run(c.Open(id=id, encounter=body, commitment=work.new_seed()))

    return created(await call.services.handler.create(id, identity, plan, owner=call.caller.owner))


@route("GET", "/v1/combats", Access.READER, answer=CombatPage)
async def list_combats(call: Call, query: CombatFilter) -> CombatPage:
    """List combats, newest first: all of them, or those that the caller's key is limited to.

    A filtered page can be short or empty; go on until `next` is null.
    """
    return await page_for(call, query, call.services.store.index)


async def page_for(call: Call, query: CombatFilter, index: Index) -> CombatPage:
    """The page of an index that the caller asks for and may see."""
    owner = call.caller.owner or query.opened_by
    if query.opened_by not in (None, owner):
        return CombatPage([], None)
    wanted = partial(matches, wanted=query)
    if call.caller.campaign:
        return await _page_in_campaign(call, query, index)
    return await page_of_combats(call.services.combats, index, owner, wanted, query.after, query.limit)


async def _page_in_campaign(call: Call, query: CombatFilter, index: Index) -> CombatPage:
    """What a key that is limited to a campaign finds in an index: that campaign, or its fights."""
    services, wanted = call.services, partial(matches, wanted=query)
    campaign = await find(services, call.caller.campaign)
    if campaign is None or query.opened_by not in (None, campaign.owner):
        return CombatPage([], None)
    if index is services.store.index:
        return await page_of_fights(services, campaign, None, wanted, query.after, query.limit)
    summary = summarised(campaign.id, campaign.combat, campaign.head)
    return CombatPage([summary] if wanted(summary) else [], None)


def matches(summary: CombatSummary, wanted: CombatFilter) -> bool:
    return (
        wanted.ruleset in (None, summary.ruleset)
        and wanted.status in (None, summary.status)
        and wanted.tag in (None, *summary.tags)
        and match_key(wanted.q) in match_key(summary.name)
    )


@route("POST", f"{COMBAT}/start", Access.GM, answer=Answer, cached=True)
async def start_combat(call: Call) -> Answer:
    """Begin the first round."""
    return answer(await call.give(c.Start()))


@route("POST", f"{COMBAT}/close", Access.GM, answer=Answer, cached=True)
async def close_combat(call: Call, body: Closing) -> Answer:
    """End the combat for good, record who won and why, and reveal the dice seed."""

    async def plan(work: UnitOfWork) -> None:
        await work.give(c.Close(seed=work.seed, winner=body.winner, reason=body.reason))

    return answer(await call.execute(plan))


@route("PATCH", COMBAT, Access.GM, answer=Answer, cached=True)
async def rename_combat(call: Call, body: c.Retitle) -> Answer:
    """Give the combat another name. The log keeps the old one."""
    return answer(await call.give(body, play_on=False))


async def erased_before(call: Call) -> removal.Removed | None:
    return await removal.erased_before(call.services, call.path["id"], call.identity())


@route("DELETE", COMBAT, Access.GM, answer=removal.Removed, if_gone=erased_before)
async def erase_own_combat(call: Call) -> removal.Removed:
    """Erase the combat for good, open or closed, with its tokens and seeds. Its forks stay."""
    return await removal.erase(call.services, call.loaded.id, call.identity())


@route("POST", f"{COMBAT}/fork", Access.GM, answer=Created, status=201)
async def fork_combat(call: Call, body: Branch) -> Created:
    """Branch a new combat from any seq, with new tokens and a new seed."""
    identity, services = call.identity(), call.services
    id = identity.new_combat_id()

    async def plan(work: UnitOfWork) -> None:
        combat = await _end_of_command(call, body.at or call.combat.seq)
        last = await services.store.read(call.loaded.id, combat.seq, combat.seq)
        if not last:
            raise UnknownCombat(call.loaded.id)
        work.inherit(combat, last[0].hash, services.store.pages(call.loaded.id, 1, combat.seq))
        # Where a fork is forked in the part that it inherited, the origin is the combat that played it.
        origin = Origin(combat.table.id, combat.seq, last[0].hash)
        await work.run(c.Fork(id=id, name=body.name, origin=origin, commitment=work.new_seed()))

    return created(await services.handler.create(id, identity, plan, owner=call.loaded.owner))


async def _end_of_command(call: Call, seq: int) -> AnyCombat:
    if seq > call.combat.seq:
        raise Illegal("unknown_seq", f"The log ends at {call.combat.seq}.", field="at")
    inside = await call.services.combats.state_at(call.loaded, seq)
    return await call.services.combats.state_at(call.loaded, inside.command_last)


@route("POST", f"{COMBAT}/next", Access.GM, answer=Created, status=201)
async def next_fight(call: Call, body: NextFight) -> Created:
    """Open a new combat with the survivors and their wounds, and new tokens for the same seats."""
    identity = call.identity()
    id = identity.new_combat_id()

    async def plan(work: UnitOfWork) -> None:
        encounter = survivors(call.combat, body.take)
        survived = {entrant.id for entrant in encounter.combatants}
        for index, newcomer in enumerate(body.combatants):
            if newcomer.id in survived:
                detail = f"A survivor has the id `{newcomer.id}`."
                raise Illegal("id_taken", detail, field=f"combatants[{index}].id")
        # Newcomers first, so that a refusal's path counts as the request does.
        newcomers = respelled_entrants(body.combatants, sides_of(call.combat))
        combatants = (*newcomers, *_with_names(encounter.combatants))
        name = optional_name(body.name) or encounter.name
        encounter = structs.replace(encounter, name=name, combatants=combatants)
        after = Origin(call.loaded.id, call.combat.seq, call.loaded.head)
        await work.run(c.Open(id=id, encounter=encounter, commitment=work.new_seed(), after=after))
        for seat in call.combat.table.seats.values():
            await work.run(
                c.AddSeat(
                    name=optional_name(seat.name) or seat.id,
                    combatants=tuple(id for id in seat.combatants if id in survived),
                )
            )

    result = await call.services.handler.create(id, identity, plan, owner=call.loaded.owner)
    # Beside the log, so that a receipt for the finished fight still archives it. A retry mends a lost link.
    await call.services.store.link_to_next(call.loaded.id, id, result.combat.table.opened_at)
    return created(result)


def _with_names(survivors: Iterable[c.Entrant]) -> Iterator[c.Entrant]:
    """The survivors, with an id in place of each blank name, which a new fight would refuse."""
    return (structs.replace(it, name=optional_name(it.name) or it.id) for it in survivors)
