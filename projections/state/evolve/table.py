"""How table events change the state: seats, seeds, undos, disputes and a campaign's ledger."""

from msgspec import structs

from events.log import campaign
from events.log import table as t
from projections.state import epochs, free_keys, timeline
from projections.state.combat import AnyCombat, Dispute, Rewind, Seat
from projections.state.evolve.base import enter_leg, on, without
from projections.state.ledger import Ledger, LedgerEvent
from projections.state.spending import count_against_seat


@on(t.Commanded)
def _(combat: AnyCombat, event: t.Commanded) -> None:
    combat.command_first, combat.command_last = event.seq, event.seq + event.size - 1
    count_against_seat(combat.table, event)


@on(t.Forked)
def _(combat: AnyCombat, event: t.Forked) -> None:
    table = combat.table
    table.id, table.name, table.origin, table.opened_at = event.id, event.name, event.origin, event.time
    table.closed, table.winner, table.closing_reason = False, None, ""
    table.ledger = Ledger(table.ledger.members)  # a campaign's fights stay with the original
    table.gm_issued = 0


@on(t.Retitled)
def _(combat: AnyCombat, event: t.Retitled) -> None:
    combat.table.name = event.name


@on(t.GmTokenReissued)
def _(combat: AnyCombat, event: t.GmTokenReissued) -> None:
    combat.table.gm_issued = event.seq


@on(t.Closed)
def _(combat: AnyCombat, event: t.Closed) -> None:
    combat.table.closed, combat.table.winner, combat.table.closing_reason = True, event.winner, event.reason


@on(t.SeatAdded)
def _(combat: AnyCombat, event: t.SeatAdded) -> None:
    seat = Seat(event.seat, event.name, event.combatants, event.seq)
    combat.table.seats = {**combat.table.seats, seat.id: seat}


@on(t.SeatChanged)
def _(combat: AnyCombat, event: t.SeatChanged) -> None:
    was = combat.table.seats[event.seat]
    recast = was.recast if event.combatants == was.combatants else event.seq
    seat = structs.replace(was, name=event.name, combatants=event.combatants, recast=recast)
    combat.table.seats = {**combat.table.seats, seat.id: seat}


@on(campaign.SeatShared)
def _(combat: AnyCombat, event: campaign.SeatShared) -> None:
    table, seat = combat.table, Seat(event.seat, event.name, event.combatants, event.issued)
    was = table.seats.get(seat.id, seat)
    recast = was.recast if seat.combatants == was.combatants else event.seq
    table.seats = {**table.seats, seat.id: structs.replace(seat, recast=recast)}
    if seat.issued != was.issued:
        table.spent = without(table.spent, seat.id)


@on(t.SeatReissued)
def _(combat: AnyCombat, event: t.SeatReissued) -> None:
    seats = combat.table.seats
    combat.table.seats = {**seats, event.seat: structs.replace(seats[event.seat], issued=event.seq)}
    combat.table.spent = without(combat.table.spent, event.seat)


@on(t.SeatRevoked)
def _(combat: AnyCombat, event: t.SeatRevoked) -> None:
    combat.table.seats = without(combat.table.seats, event.seat)
    combat.table.spent = without(combat.table.spent, event.seat)


@on(t.SeedCommitted)
def _(combat: AnyCombat, event: t.SeedCommitted) -> None:
    epochs.commit(combat.table, event.seq, event.commitment)


@on(t.SeedRevealed)
def _(combat: AnyCombat, event: t.SeedRevealed) -> None:
    combat.table.last_reveal = event.seq


@on(t.EntropyAdded)
def _(combat: AnyCombat, event: t.EntropyAdded) -> None:
    epochs.mix_in(combat.table, event.seq, f"entropy/{event.entropy}")


@on(t.Undone)
def _(combat: AnyCombat, event: t.Undone) -> None:
    table = combat.table
    timeline.add_undo(table, Rewind(event.seq, event.to, event.actor, event.reason))
    table.era = event.seq
    if event.dice == "fresh":
        combat.play.carried = {}
        epochs.unbind_from(table, combat.play.round, combat.play.phase)
        free_keys.unbind_unused(combat)
        epochs.mix_in(table, event.seq, f"undo/{event.seq}")
    enter_leg(combat)


@on(t.Redone)
def _(combat: AnyCombat, event: t.Redone) -> None:
    timeline.take_back_undo(combat.table, event.undo, combat.command_first)
    combat.table.era = event.seq
    enter_leg(combat)


@on(t.Disputed)
def _(combat: AnyCombat, event: t.Disputed) -> None:
    dispute = Dispute(
        id=event.dispute,
        by=event.actor,
        round=event.disputed_round,
        contest=event.disputed_contest,
        note=event.note,
    )
    combat.table.disputes = {**combat.table.disputes, dispute.id: dispute}


@on(t.Ruled)
def _(combat: AnyCombat, event: t.Ruled) -> None:
    disputes = combat.table.disputes
    ruled = structs.replace(
        disputes[event.dispute], verdict=event.verdict, ruling=event.note, ruled_at=event.seq
    )
    combat.table.disputes = {**disputes, ruled.id: ruled}


@on(
    campaign.Filed, campaign.FightBooked, campaign.CharacterSent, campaign.FightStarted, campaign.FightSettled
)
def _(combat: AnyCombat, event: LedgerEvent) -> None:
    combat.table.ledger = combat.table.ledger.after(event)
