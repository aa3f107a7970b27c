"""Finding the start of a phase in the log."""

from events.log.play import PhaseBegan
from events.refusal import Missing
from projections.state.combat import AnyCombat
from projections.state.timeline import spans_of_round, voided_by
from service.combat.repository import CombatRepository, LoadedCombat


async def start_of_phase(
    combats: CombatRepository, loaded: LoadedCombat, round: int, phase: int
) -> AnyCombat:
    """The state in which a phase first asked for declarations. Voided play is skipped."""
    for first, last in spans_of_round(loaded.combat, round):
        async for page in combats.events(loaded, first, last):
            for event in page:
                began = isinstance(event, PhaseBegan) and event.number == phase
                if began and not voided_by(loaded.combat.table, event.seq):
                    inside = await combats.state_at(loaded, event.seq)
                    return await combats.state_at(loaded, inside.command_last)
    raise Missing(
        "unknown_phase", f"Round {round} has no phase {phase} in the play that stands.", field="round"
    )
