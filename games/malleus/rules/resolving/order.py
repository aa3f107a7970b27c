"""M12: the order in which a phase is played out."""

from games.malleus.rules.actions import after_paying
from games.malleus.rules.declaring.declaration import Plan
from games.malleus.rules.resolving import aftermath, errands, hits, magic
from games.malleus.rules.resolving.meeting import Attempt, Meeting
from games.malleus.rules.resolving.phase import Phase
from games.malleus.rules.resolving.wounds import end_contacts
from games.malleus.types import maneuvers as do
from games.malleus.types.events import FeintsSet, GuardSet


def play_out(phase: Phase) -> None:
    for plan in phase.plans.values():
        _commit(phase, plan)
    meeting = Meeting(phase)
    meeting.roll()
    attempts, exchanges = meeting.attempts, meeting.exchanges
    aftermath.spend_missiles(phase, attempts)
    hits.land_all(phase, exchanges)
    aftermath.settle_ties(phase, exchanges)
    aftermath.settle_fumbles(phase, attempts)
    aftermath.settle_contact(phase, exchanges)
    errands.run_all(phase)
    magic.work_spells(phase)
    end_contacts(phase.emitter)
    _carry_feints(phase, attempts)


def _commit(phase: Phase, plan: Plan) -> None:
    """Pay for a plan, ready its weapons, and record what a desperate defence would continue (M37)."""
    fighter, emitter = plan.fighter, phase.emitter
    emitter.emit(after_paying(fighter, plan.cost))
    for change in plan.kit_changes:
        emitter.emit(change)
    if not plan.passes and (fighter.desperate_rolls or plan.guard != fighter.guard):
        emitter.emit(GuardSet(combatant=fighter.id, guard=plan.guard))


def _carry_feints(phase: Phase, attempts: list[Attempt]) -> None:
    """Replace the last phase's feints with this one's (M26)."""
    worked = [attempt for attempt in attempts if do.Feint in attempt.move.riders and attempt.result.succeeded]
    for fighter in phase.fighters.values():
        foes = tuple([attempt.foe.id for attempt in worked if attempt.fighter is fighter]) if worked else ()
        if foes or fighter.feints:
            phase.emitter.emit(FeintsSet(combatant=fighter.id, foes=foes))
