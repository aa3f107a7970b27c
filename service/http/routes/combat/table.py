"""Routes for a combat's combatants, seats, tokens, entropy and dice seed."""

from typing import Annotated

from msgspec import Meta

from events.log import commands as c
from events.log.play import Enrolled
from events.log.values import GM, Id, Name, Value
from events.refusal import Forbidden
from service.combat.handler import CommandResult
from service.combat.unit_of_work import UnitOfWork
from service.http.answers import Answer, Joined, Seated, answer, answer_fields
from service.http.call import Call
from service.http.routing import COMBAT, Access, route


class SeatChange(Value, frozen=True, kw_only=True):
    """A change to a seat. What is left out stays, and `combatants` replace all that it controlled."""

    name: Name | None = None
    combatants: Annotated[tuple[Id, ...], Meta(max_length=c.MAX_COMBATANTS)] | None = None


class GmToken(Answer, frozen=True, kw_only=True):
    """The result of replacing the game master's token, with the new one."""

    gm_token: str


@route("POST", f"{COMBAT}/combatants", Access.GM, answer=Joined, status=201, cached=True)
async def add_combatant(call: Call, body: c.Entrant) -> Joined:
    """Add a combatant, or `count` copies of him. He acts from the next round, and reopens a decided fight."""
    return joined(await call.give(c.Join(combatant=body)))


def joined(result: CommandResult) -> Joined:
    """The response to a request that added a combatant."""
    ids = [event.combatant for event in result.events if isinstance(event, Enrolled)]
    return Joined(id=ids[0], ids=ids, **answer_fields(result))


@route("DELETE", f"{COMBAT}/combatants/{{combatant}}", Access.GM, answer=Answer, cached=True)
async def remove_combatant(call: Call) -> Answer:
    """Take a combatant out of the fight. If he was the last one waited for, the phase resolves."""
    return answer(await call.give(c.Leave(combatant=call.path["combatant"])))


@route("POST", f"{COMBAT}/seats", Access.GM, answer=Seated, status=201, cached=True)
async def add_seat(call: Call, body: c.AddSeat) -> Seated:
    """Add a seat, and get its token."""
    return _seated(await call.give(body, play_on=False))


@route("PATCH", f"{COMBAT}/seats/{{seat}}", Access.GM, answer=Answer, cached=True)
async def change_seat(call: Call, body: SeatChange) -> Answer:
    """Rename a seat, or change whom it controls. Its token stays good.

    From then on it sees all of the log, the past too, as a seat of its new combatants does.
    """
    command = c.ChangeSeat(seat=call.path["seat"], name=body.name, combatants=body.combatants)
    return answer(await call.give(command, play_on=False))


@route("POST", f"{COMBAT}/gm-token", Access.GM, answer=GmToken, cached=True)
async def reissue_gm_token(call: Call) -> GmToken:
    """Replace the game master's token. The old one stops working, with its tickets and feeds.

    The combat's own token may not ask, but its campaign's may.
    """
    if call.caller.combat == call.loaded.id:
        raise Forbidden(
            "forbidden", "This is for the operator, or the key or campaign that the combat belongs to."
        )
    result = await call.give(c.ReissueGmToken(), play_on=False)
    return GmToken(gm_token=result.tokens[GM], **answer_fields(result))


@route("POST", f"{COMBAT}/seats/{{seat}}/reissue", Access.GM, answer=Seated, cached=True)
async def reissue_seat(call: Call) -> Seated:
    """Give a seat a new token. The old one stops working."""
    return _seated(await call.give(c.ReissueSeat(seat=call.path["seat"]), play_on=False))


def _seated(result: CommandResult) -> Seated:
    [(seat, token)] = result.tokens.items()
    return Seated(id=seat, token=token, **answer_fields(result))


@route("DELETE", f"{COMBAT}/seats/{{seat}}", Access.GM, answer=Answer, cached=True)
async def revoke_seat(call: Call) -> Answer:
    """Revoke a seat and its token."""
    return answer(await call.give(c.RevokeSeat(seat=call.path["seat"]), play_on=False))


@route("POST", f"{COMBAT}/entropy", Access.PLAYER, answer=Answer, cached=True)
async def add_entropy(call: Call, body: c.AddEntropy) -> Answer:
    """Mix text of your own into all dice to come, so that the seed cannot have been chosen for them."""
    return answer(await call.give(body, play_on=False))


@route("POST", f"{COMBAT}/seed", Access.GM, answer=Answer, cached=True)
async def reveal_seed(call: Call) -> Answer:
    """Reveal the seed, so that every roll so far can be checked, and commit to a new one."""

    async def plan(work: UnitOfWork) -> None:
        await work.give(c.RevealSeed(seed=work.seed, commitment=work.new_seed()))

    return answer(await call.execute(plan))
