"""The route for the sheet that a correction starts from."""

from msgspec import Struct

from events.log.values import AnySheet
from events.refusal import Missing
from rules.engine.plug_in.game import ruleset_of
from service.http.call import Call
from service.http.routing import COMBAT, Access, route


class CurrentSheet(Struct, frozen=True):
    """A combatant's sheet, with his gear and counters as they now are."""

    sheet: AnySheet


@route("GET", f"{COMBAT}/combatants/{{combatant}}/sheet", Access.GM, answer=CurrentSheet)
async def get_current_sheet(call: Call) -> CurrentSheet:
    """The sheet into which a correction is merged. A weapon that has broken, for one, is no longer on it."""
    id, combat = call.path["combatant"], call.combat
    if id not in combat.play.fighters:
        raise Missing("unknown_combatant", f"There is no combatant `{id}`.")
    return CurrentSheet(ruleset_of(combat.table.ruleset).current_sheet(combat.play.fighters[id]))
