"""Commands of the table: seats, dice commitments, disputes, forking and closing."""

from events.log import commands as c
from events.log import table as t
from events.log.base import EVERYONE, seat_audience
from events.refusal import Illegal, Missing, WrongMoment
from rules.engine.context import Turn

MOST_SEATS = 200
MOST_DISPUTES = 500


def add_seat(turn: Turn, command: c.AddSeat) -> None:
    if len(turn.combat.table.seats) >= MOST_SEATS:
        raise Illegal("too_many_seats", f"A combat has at most {MOST_SEATS} seats.")
    fighters = turn.play.fighters
    for index, id in enumerate(command.combatants):
        if id not in fighters:
            raise Illegal("unknown_combatant", f"There is no combatant `{id}`.", field=f"combatants[{index}]")
    seat = f"s{turn.combat.seq + 1}"
    audience = (seat_audience(seat),) if any(fighters[id].hidden for id in command.combatants) else EVERYONE
    combatants = tuple(dict.fromkeys(command.combatants))
    turn.emit(t.SeatAdded(seat=seat, name=command.name, combatants=combatants), audience)


def reissue_seat(turn: Turn, command: c.ReissueSeat) -> None:
    turn.emit(t.SeatReissued(seat=_existing_seat(turn, command.seat)))


def revoke_seat(turn: Turn, command: c.RevokeSeat) -> None:
    turn.emit(t.SeatRevoked(seat=_existing_seat(turn, command.seat)))


def _existing_seat(turn: Turn, seat: str) -> str:
    if seat not in turn.combat.table.seats:
        raise Missing("unknown_seat", f"There is no seat `{seat}`.")
    return seat


def add_entropy(turn: Turn, command: c.AddEntropy) -> None:
    turn.emit(t.EntropyAdded(entropy=command.entropy))


def reveal_seed(turn: Turn, command: c.RevealSeed) -> None:
    turn.require_unlocked()
    turn.emit(t.SeedRevealed(seed=command.seed))
    turn.emit(t.SeedCommitted(commitment=command.commitment))


def raise_dispute(turn: Turn, command: c.RaiseDispute) -> None:
    table = turn.combat.table
    if len(table.disputes) >= MOST_DISPUTES:
        raise Illegal("too_many_disputes", f"A combat holds at most {MOST_DISPUTES} disputes.")
    if not 1 <= command.round <= max(round for _, round in table.legs):
        raise Illegal("unknown_round", f"Round {command.round} has not been played.", field="round")
    id = f"d{turn.combat.seq + 1}"
    turn.emit(
        t.Disputed(
            dispute=id, disputed_round=command.round, disputed_contest=command.contest, note=command.note
        )
    )


def rule_on_dispute(turn: Turn, command: c.RuleOnDispute) -> None:
    dispute = turn.combat.table.disputes.get(command.dispute)
    if dispute is None:
        raise Missing("unknown_dispute", f"There is no dispute `{command.dispute}`.")
    if dispute.verdict is not None:
        raise WrongMoment("already_ruled", f"That dispute has been ruled on: {dispute.verdict}.")
    turn.emit(t.Ruled(dispute=dispute.id, verdict=command.verdict, note=command.note))


def fork(turn: Turn, command: c.Fork) -> None:
    turn.emit(t.Forked(id=command.id, name=command.name or turn.combat.table.name, origin=command.origin))
    turn.emit(t.SeedCommitted(commitment=command.commitment))
    for seat in turn.combat.table.seats:
        turn.emit(t.SeatReissued(seat=seat))


def close(turn: Turn, command: c.Close) -> None:
    play = turn.play
    sides = dict.fromkeys(fighter.side for fighter in play.fighters.values())
    if command.winner is not None and command.winner not in sides:
        detail = f"There is no side `{command.winner}`; there are {', '.join(sides) or 'none'}."
        raise Illegal("unknown_side", detail, field="winner")
    fought_out = play.winner and command.winner in (None, play.winner)
    reason = command.reason or ("last_side_standing" if fought_out else "called_off")
    turn.emit(t.Closed(winner=command.winner or play.winner, reason=reason))
    turn.emit(t.SeedRevealed(seed=command.seed))
