"""Routes for a combat's combatants, seats, entropy and dice seed."""

from events.log import commands as c
from events.log.play import Enrolled
from service.combat.handler import CommandResult
from service.combat.unit_of_work import UnitOfWork
from service.http.answers import Answer, Joined, Seated, answer, answer_fields
from service.http.call import Call
from service.http.routing import COMBAT, Access, route


@route("POST", f"{COMBAT}/combatants", Access.GM, answer=Joined, status=201, cached=True)
async def add_combatant(call: Call, body: c.Entrant) -> Joined:
    """Add a combatant. He acts from the next round, and reopens a decided fight."""
    result = await call.give(c.Join(combatant=body))
    id = next(event.combatant for event in result.events if isinstance(event, Enrolled))
    return Joined(id=id, **answer_fields(result))


@route("DELETE", f"{COMBAT}/combatants/{{combatant}}", Access.GM, answer=Answer, cached=True)
async def remove_combatant(call: Call) -> Answer:
    """Take a combatant out of the fight. If he was the last one waited for, the phase resolves."""
    return answer(await call.give(c.Leave(combatant=call.path["combatant"])))


@route("POST", f"{COMBAT}/seats", Access.GM, answer=Seated, status=201, cached=True)
async def add_seat(call: Call, body: c.AddSeat) -> Seated:
    """Add a seat, and get its token."""
    return _seated(await call.give(body, play_on=False))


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
