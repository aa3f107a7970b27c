"""Routes for effects and notes."""

from events.log import commands as c
from service.http.answers import Answer, answer
from service.http.call import Call
from service.http.routing import COMBAT, Access, route


@route("POST", f"{COMBAT}/effects", Access.GM, answer=Answer, cached=True)
async def add_effect(call: Call, body: c.AddEffect) -> Answer:
    """Put an effect on a combatant. Its id is in the `effect_began` event, and in his state."""
    return answer(await call.give(body))


@route("DELETE", f"{COMBAT}/effects/{{effect}}", Access.GM, answer=Answer, cached=True)
async def end_effect(call: Call) -> Answer:
    """End an effect before its time."""
    return answer(await call.give(c.EndEffect(effect=call.path["effect"])))


@route("POST", f"{COMBAT}/notes", Access.GM, answer=Answer, cached=True)
async def add_note(call: Call, body: c.AddNote) -> Answer:
    """Write narration into the log, for everyone or for the game master alone."""
    return answer(await call.give(body))
