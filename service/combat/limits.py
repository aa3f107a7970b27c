"""How long a log may grow, and how much of it one seat may take.

Room is checked before a command is decided, as the number of its events tells of its dice. So the
request that crosses a limit is stored whole, and the next one is refused.
"""

from events.log import commands as c
from events.refusal import WrongMoment
from projections.state.combat import AnyCombat, Seat
from service.auth.quotas import OverQuota

MAX_EVENTS = 250_000
RESERVE = 10_000  # events past the limit, for what the game master must still be able to do
QUOTA_RESERVE = 1000  # the same, past an owner's quota
MAX_SEAT_EVENTS = 50_000  # from one token's requests, with the play that they set off


def require_room(
    combat: AnyCombat,
    seat: Seat | None,
    command: c.AnyCommand | None,
    *,
    ruling: bool,
    events: int = 1,
    quota: int | None = None,
) -> None:
    """Refuse unless the log has room for `events` more.

    `command` is None for play that is re-executed. `ruling` is true when it carries out the ruling on a
    dispute. `quota` is the length that the combat's owner is allowed.
    """
    if isinstance(command, c.RevokeSeat | c.RuleOnDispute | c.Close):
        return  # each happens once to a seat, a dispute or a combat, and a full log takes no new ones
    if isinstance(command, c.AnnounceFight | c.SettleFight | c.ShareSeats):
        return  # each follows from a command that had room in another log
    if combat.seq + events > _limit_for(command, ruling):
        detail = f"A combat holds at most {MAX_EVENTS:,} events. Close it, and go on with `next`."
        raise WrongMoment("log_full", detail)
    if quota and combat.seq + events > quota + (QUOTA_RESERVE if _uses_reserve(command, ruling) else 0):
        raise OverQuota(f"{quota:,} events in a log", "Go on in a new one")
    if seat and combat.table.spent.get(seat.id, 0) + events > MAX_SEAT_EVENTS:
        detail = (
            f"A seat adds at most {MAX_SEAT_EVENTS:,} events to a combat. "
            "The game master can reissue the seat, which starts its count again."
        )
        raise WrongMoment("seat_limit", detail)


def _limit_for(command: c.AnyCommand | None, ruling: bool) -> int:
    if isinstance(command, c.Fork):
        return MAX_EVENTS + 2 * RESERVE  # a log that has used up its reserve can still be forked
    return MAX_EVENTS + RESERVE if _uses_reserve(command, ruling) else MAX_EVENTS


def _uses_reserve(command: c.AnyCommand | None, ruling: bool) -> bool:
    return ruling or isinstance(command, c.ReissueSeat | c.ReissueGmToken)
