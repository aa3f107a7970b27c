"""The export of a fight in memory, and what `verify` says of it."""

from events.log.files import export
from projections.views.visibility import viewer_at
from rules.verification import verify


def exported(fight, seat=None):
    table = fight.combat.table
    viewer = viewer_at(fight.combat, table.seats.get(seat))
    withheld = {event.seq for event in fight.events if not viewer.sees(event)}
    return export.write(fight.records, table.id, table.ruleset, viewer.id, withheld)


def verified(fight, seat=None):
    return verify(*export.scan(exported(fight, seat)))
