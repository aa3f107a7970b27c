"""Routes for running a service: metrics, archiving and erasure."""

from typing import Annotated

from litestar import Response
from msgspec import Meta

from events.log.files.export import Hash
from events.log.values import LOG_ID, Value
from service.admin import removal
from service.combat.history import UnknownCombat
from service.http.call import Call
from service.http.routing import Access, route
from service.runtime import metrics

CombatId = Annotated[str, Meta(pattern=f"^{LOG_ID.pattern}$(?!\\n)")]


class Erasure(Value, frozen=True, kw_only=True):
    """A request to erase a combat, or a campaign with its fights."""

    combat: CombatId


class Archival(Value, frozen=True, kw_only=True):
    """A request to archive a combat or campaign. `receipt` is the `head` of the export that you have kept."""

    combat: CombatId
    receipt: Hash


@route("GET", "/metrics", Access.PUBLIC, documented=False)
async def get_metrics(call: Call) -> Response[bytes]:
    return Response(await metrics.scrape(call.services.store), media_type=metrics.MEDIA_TYPE)


@route("POST", "/v1/archivals", Access.OPENER, answer=removal.Removed)
async def archive_combat(call: Call, body: Archival) -> removal.Removed:
    """Drop a closed combat from the store, having saved its export.

    The service keeps no copy. Importing the export brings the log back.
    """
    return await _out_of_reach(call, body.combat) or await removal.archive(
        call.services, body.combat, call.identity(), body.receipt
    )


@route("POST", "/v1/erasures", Access.OPENER, answer=removal.Removed)
async def erase_combat(call: Call, body: Erasure) -> removal.Removed:
    """Erase a combat for good, open or closed, with its tokens and seeds.

    Its forks are combats of their own, and keep the history that they share with it.
    """
    return await _out_of_reach(call, body.combat) or await removal.erase(
        call.services, body.combat, call.identity()
    )


async def _out_of_reach(call: Call, id: str) -> removal.Removed | None:
    """Refuse a combat that the caller's key does not own, or answer the retry of its removal."""
    try:
        await call.services.authenticator.require_reach(call.caller, id)
    except UnknownCombat:
        if first_answer := await removal.erased_before(call.services, id, call.identity()):
            return first_answer
        raise
    return None
