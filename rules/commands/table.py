"""The commands that no undo takes back: seats, dice commitments, disputes, forking and closing."""

from events.log import commands as c
from events.log import table as t
from events.log.base import EVERYONE, GM_ONLY, seat_audience
from events.log.values import CAMPAIGN_SEAT_PREFIX
from events.refusal import Illegal, Missing, WrongMoment
from rules.engine.context import CommandContext

MAX_SEATS = 200
MAX_DISPUTES = 500


def add_seat(context: CommandContext, command: c.AddSeat) -> None:
    if len(context.combat.table.seats) >= MAX_SEATS:
        raise Illegal("too_many_seats", f"A combat has at most {MAX_SEATS} seats.")
    prefix = CAMPAIGN_SEAT_PREFIX if context.combat.table.is_campaign else "s"
    seat, combatants = f"{prefix}{context.combat.seq + 1}", _existing_combatants(context, command.combatants)
    added = t.SeatAdded(seat=seat, name=command.name, combatants=combatants)
    context.emit(added, _audience_of(context, seat, combatants))


def change_seat(context: CommandContext, command: c.ChangeSeat) -> None:
    seat = context.combat.table.seats[_existing_seat(context, command.seat)]
    combatants = seat.combatants
    if command.combatants is not None:
        combatants = _existing_combatants(context, command.combatants, seat.combatants)
    changed = t.SeatChanged(seat=seat.id, name=command.name or seat.name, combatants=combatants)
    context.emit(changed, _audience_of(context, seat.id, combatants))


def _existing_combatants(
    context: CommandContext, ids: tuple[str, ...], held: tuple[str, ...] = ()
) -> tuple[str, ...]:
    """The ids without repeats. A seat may keep one that it `held`, though he has left the fight."""
    for index, id in enumerate(ids):
        if id not in context.play.fighters and id not in held:
            raise Illegal("unknown_combatant", f"There is no combatant `{id}`.", field=f"combatants[{index}]")
    return tuple(dict.fromkeys(ids))


def _audience_of(context: CommandContext, seat: str, combatants: tuple[str, ...]) -> tuple[str, ...]:
    """Who may know that a seat controls these combatants. One who has left may have been hidden."""
    fighters = context.play.fighters
    in_sight = all(id in fighters and not fighters[id].hidden for id in combatants)
    return EVERYONE if in_sight else (seat_audience(seat),)


def reissue_gm_token(context: CommandContext, command: c.ReissueGmToken) -> None:
    context.emit(t.GmTokenReissued(), GM_ONLY)


def retitle(context: CommandContext, command: c.Retitle) -> None:
    context.emit(t.Retitled(name=command.name))


def reissue_seat(context: CommandContext, command: c.ReissueSeat) -> None:
    context.emit(t.SeatReissued(seat=_existing_seat(context, command.seat)))


def revoke_seat(context: CommandContext, command: c.RevokeSeat) -> None:
    context.emit(t.SeatRevoked(seat=_existing_seat(context, command.seat)))


def _existing_seat(context: CommandContext, seat: str) -> str:
    if seat not in context.combat.table.seats:
        raise Missing("unknown_seat", f"There is no seat `{seat}`.")
    return seat


def add_entropy(context: CommandContext, command: c.AddEntropy) -> None:
    context.emit(t.EntropyAdded(entropy=command.entropy))


def reveal_seed(context: CommandContext, command: c.RevealSeed) -> None:
    context.require_unlocked()
    context.emit(t.SeedRevealed(seed=command.seed))
    context.emit(t.SeedCommitted(commitment=command.commitment))


def raise_dispute(context: CommandContext, command: c.RaiseDispute) -> None:
    table = context.combat.table
    if len(table.disputes) >= MAX_DISPUTES:
        raise Illegal("too_many_disputes", f"A combat holds at most {MAX_DISPUTES} disputes.")
    first = (
        0 if command.contest or command.roll else 1
    )  # the set-up has nothing to dispute but its free rolls
    if not first <= command.round <= max(round for _, round in table.legs):
        raise Illegal("unknown_round", f"Round {command.round} has not been played.", field="round")
    id = f"d{context.combat.seq + 1}"
    context.emit(
        t.Disputed(
            dispute=id,
            disputed_round=command.round,
            disputed_contest=command.contest,
            disputed_roll=command.roll,
            note=command.note,
        )
    )


def rule_on_dispute(context: CommandContext, command: c.RuleOnDispute) -> None:
    dispute = context.combat.table.disputes.get(command.dispute)
    if dispute is None:
        raise Missing("unknown_dispute", f"There is no dispute `{command.dispute}`.")
    if dispute.verdict is not None:
        raise WrongMoment("already_ruled", f"That dispute has been ruled on: {dispute.verdict}.")
    context.emit(t.Ruled(dispute=dispute.id, verdict=command.verdict, note=command.note))


def fork(context: CommandContext, command: c.Fork) -> None:
    context.emit(
        t.Forked(id=command.id, name=command.name or context.combat.table.name, origin=command.origin)
    )
    context.emit(t.SeedCommitted(commitment=command.commitment))
    for seat in context.combat.table.seats:
        context.emit(t.SeatReissued(seat=seat))


def close(context: CommandContext, command: c.Close) -> None:
    play = context.play
    sides = dict.fromkeys(fighter.side for fighter in play.fighters.values())
    if command.winner is not None and command.winner not in sides:
        detail = f"There is no side `{command.winner}`; there are {', '.join(sides) or 'none'}."
        raise Illegal("unknown_side", detail, field="winner")
    fought_out = play.winner and command.winner in (None, play.winner)
    reason = command.reason or ("last_side_standing" if fought_out else "called_off")
    context.emit(t.Closed(winner=command.winner or play.winner, reason=reason))
    context.emit(t.SeedRevealed(seed=command.seed))
