"""Routes for a campaign's characters and creatures, and for rests."""

from typing import Annotated

from msgspec import Meta, Struct, field

from events.log import commands as c
from events.log.campaign import Filed, Rested
from events.log.values import Amount, Id, Name, Note
from events.reading import read
from events.refusal import Illegal, Missing, Refusal
from projections.state.combat import Fighter
from projections.views.campaign import CharacterView, character_view, known_to
from projections.views.visibility import GAME_MASTER
from rules.campaign.characters import resting
from rules.commands.typed_input.sheets import as_json
from rules.engine.health import healing_to
from service.combat.handler import CommandResult
from service.combat.unit_of_work import UnitOfWork
from service.http.call import AsSeat, Call
from service.http.routes.campaign.answers import CampaignAnswer, answer, answer_fields
from service.http.routing import CAMPAIGN, Access, Query, route

CHARACTER = f"{CAMPAIGN}/characters/{{character}}"
_DEFAULT_SIDES = {"character": "party", "creature": "foes"}


class NewCharacter(c.Entrant, frozen=True, kw_only=True):
    """A combatant for a campaign. The `side` is by default `party`, or `foes` for a creature."""

    side: Name | None = None  # type: ignore[assignment]
    kind: c.Kind = "character"


class CharacterChange(c.Change, frozen=True, kw_only=True):
    """A correction to a character or creature. `wounds` and `conditions` set these outright."""

    combatant: Id | None = None  # type: ignore[assignment]
    kind: c.Kind | None = None
    wounds: Amount | None = None
    conditions: c.Conditions | None = None
    reason: Note = ""


class CharacterQuery(Query, frozen=True, kw_only=True):
    kind: c.Kind | None = None
    after: Annotated[int, Meta(ge=0, le=2**53 - 1, description="The `next` of the page before.")] = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 200
    seat: AsSeat | None = field(default=None, name="as")


class CharacterPage(Struct, frozen=True):
    """A page of characters and creatures. `next` is the next `after`, or null if there are no more."""

    items: list[CharacterView]
    next: int | None


class CharacterAnswer(CampaignAnswer, frozen=True, kw_only=True):
    """The result of adding or changing a character or creature, with its `id` and how it now stands."""

    id: str
    character: CharacterView


class RestAnswer(CampaignAnswer, frozen=True, kw_only=True):
    """The result of a rest: who had it, and who was `skipped` for being dead or in a fight."""

    rested: list[str]
    skipped: list[str]


@route("GET", f"{CAMPAIGN}/characters", Access.VIEWER, answer=CharacterPage)
async def list_characters(call: Call, query: CharacterQuery) -> CharacterPage:
    """List the characters and creatures, oldest first. A seat gets the characters on its own side."""
    campaign, viewer = call.combat, call.viewer(query.seat)
    members = campaign.table.ledger.members
    found = [
        fighter
        for fighter in known_to(campaign, viewer)
        if members[fighter.id].since > query.after and query.kind in (None, members[fighter.id].kind)
    ]
    page = [character_view(campaign, fighter, viewer) for fighter in found[: query.limit]]
    return CharacterPage(page, members[page[-1].id].since if len(found) > len(page) else None)


@route("GET", CHARACTER, Access.VIEWER, answer=CharacterView)
async def get_character(call: Call) -> CharacterView:
    """One character or creature."""
    viewer = call.viewer()
    for fighter in known_to(call.combat, viewer):
        if fighter.id == call.path["character"]:
            return character_view(call.combat, fighter, viewer)
    raise _unknown(call.path["character"])


@route("POST", f"{CAMPAIGN}/characters", Access.GM, answer=CharacterAnswer, status=201)
async def add_character(call: Call, body: NewCharacter) -> CharacterAnswer:
    """Add a character, who lasts from fight to fight, or a creature, which is a pattern for combatants."""
    given = as_json(body) | {"side": body.side or _DEFAULT_SIDES[body.kind]}
    given.pop("kind", None)
    filing = c.Filing(combatant=read(given, c.Entrant), kind=body.kind)
    try:
        result = await call.give(c.FileCharacters(items=(filing,)))
    except Refusal as refusal:
        raise refusal.outside("items[0]") from None
    return _with_character(result, next(it.character for it in result.events if isinstance(it, Filed)))


@route("PATCH", CHARACTER, Access.GM, answer=CharacterAnswer)
async def change_character(call: Call, body: CharacterChange) -> CharacterAnswer:
    """Change a character or creature, as a correction does in a fight.

    While a fight holds a character, the sheet, wounds, conditions and counters are changed there.
    """
    id = call.path["character"]

    async def plan(work: UnitOfWork) -> None:
        change = _change_of(_fighter(work, id), body)
        if body.kind:
            await work.give(c.SetKind(character=id, kind=body.kind))
        if not body.kind or change != c.Change(combatant=id):
            await work.give(c.Correct(items=(change,), reason=body.reason or "Changed between fights"))

    try:
        return _with_character(await call.execute(plan), id)
    except Refusal as refusal:
        raise refusal.outside("items[0]") from None


def _change_of(fighter: Fighter, body: CharacterChange) -> c.Change:
    if body.combatant not in (None, fighter.id):
        raise Illegal("other_character", "The path says whom to change.", field="combatant")
    change = {name: it for name, it in as_json(body).items() if name in c.Change.__struct_fields__}
    if body.wounds is not None:
        if change.keys() & {"hp", "damage", "heal"}:
            raise Illegal("two_healths", "Give `wounds`, or `hp`, `damage` and `heal`.", field="wounds")
        harm = max(0, body.wounds - fighter.wounds)
        change |= {"hp": fighter.hp, "damage": harm, "heal": healing_to(fighter, body.wounds)}
    if body.conditions is not None:
        change["add_conditions"] = [it for it in body.conditions if it not in fighter.conditions]
        change["remove_conditions"] = [it for it in fighter.conditions if it not in body.conditions]
        change.setdefault("bruises", fighter.bruises)  # so that setting them as they are is no error
    return read(change | {"combatant": fighter.id}, c.Change)


@route("DELETE", CHARACTER, Access.GM, answer=CampaignAnswer)
async def remove_character(call: Call) -> CampaignAnswer:
    """Take a character or creature out of the campaign. Past fights keep theirs."""

    async def plan(work: UnitOfWork) -> None:
        await work.give(c.Leave(combatant=_fighter(work, call.path["character"]).id))

    return answer(await call.execute(plan))


@route("POST", f"{CAMPAIGN}/rests", Access.GM, answer=RestAnswer, status=201)
async def rest(call: Call, body: c.Rest) -> RestAnswer:
    """Have characters rest: it heals by `heal`, takes bruises away, and wakes whoever can be woken."""
    result = await call.give(body)
    rested = [event.combatant for event in result.events if isinstance(event, Rested)]
    skipped = [id for id in resting(result.combat, body) if id not in rested]
    return RestAnswer(rested=rested, skipped=skipped, **answer_fields(result))


def _fighter(work: UnitOfWork, id: str) -> Fighter:
    fighter: Fighter | None = work.combat.play.fighters.get(id)
    if fighter is None:
        raise _unknown(id)
    return fighter


def _unknown(id: str) -> Missing:
    return Missing("unknown_character", f"There is no character or creature `{id}`.")


def _with_character(result: CommandResult, id: str) -> CharacterAnswer:
    shown = character_view(result.combat, result.combat.play.fighters[id], GAME_MASTER)
    return CharacterAnswer(id=id, character=shown, **answer_fields(result))
