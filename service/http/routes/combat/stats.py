"""The route for one combat's statistics."""

from projections.analytics.figures import CombatStats
from service.analytics.stats_cache import StatsCache
from service.http.call import Call
from service.http.routes.combat.audit import SeatQuery
from service.http.routing import COMBAT, Access, route


@route("GET", f"{COMBAT}/stats", Access.VIEWER, answer=CombatStats)
async def get_stats(call: Call, query: SeatQuery) -> CombatStats:
    """HP round by round, each fighter's luck against the exact odds, and how the dice fell.

    Voided play is left out, and so is all that the caller may not see.
    """
    return await call.services.part(StatsCache).stats(call.loaded, call.viewer(query.seat))
