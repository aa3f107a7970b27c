"""Turns a campaign's own log into rows. Each of its fights has a log, and rows, of its own."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from events.log import campaign as e
from events.log.base import Event
from events.log.free_rolls import FreeRolled
from events.log.play import Enrolled, Left
from projections.analytics import rows as r
from projections.analytics.roll_rows import RollRows
from projections.analytics.row_context import Columns, RowContext, utc
from projections.analytics.seat_rows import SeatEvent, SeatRows


def campaign_rows(events: Sequence[Event], receipt: str) -> list[r.Row]:
    """The rows of a campaign, its characters, its seats and the rolls between its fights."""
    log = RowContext(events)
    dice, seats, characters = RollRows(log), SeatRows(log), _CharacterRows(log)
    for event in events:
        if isinstance(event, Left):
            characters.add(event.combatant, departed=True)
        log.step(event)
        if isinstance(event, FreeRolled):
            dice.add(event)
        elif isinstance(event, SeatEvent):
            seats.follow(event)
        else:
            characters.follow(event)
    for id in log.now.play.fighters:
        characters.add(id, departed=False)
    table = log.now.table
    campaign = r.CampaignRow(
        **log.of_combat,
        key=table.id,
        name=table.name,
        closed=table.closed,
        fights=characters.fights_booked,
        opened_at=utc(table.opened_at),
        updated_at=utc(events[-1].time),
        events=log.now.seq,
        receipt=receipt,
        forked_from=table.origin.combat if table.origin else None,
    )
    return [campaign, *log.rows]


class _CharacterRows:
    """Follows each character's fights and rests, until his row is added."""

    def __init__(self, log: RowContext) -> None:
        self._log = log
        self._enrolments: dict[str, Columns] = {}
        self._fights: defaultdict[str, list[str]] = defaultdict(list)
        self._rests = Counter[str]()
        self.fights_booked = 0

    def follow(self, event: Event) -> None:
        match event:
            case Enrolled():
                self._enrolments[event.combatant] = self._log.of_event(event)
            case e.FightBooked():
                self.fights_booked += 1
                for id in event.characters:
                    self._fights[id].append(event.fight)
            case e.CharacterSent():
                self._fights[event.character].append(event.fight)
            case e.Rested():
                self._rests[event.combatant] += 1

    def add(self, id: str, *, departed: bool) -> None:
        """Add a character as he is now. Whoever gets his id later starts afresh."""
        fighter = self._log.now.play.fighters[id]
        row = r.CharacterRow(
            **self._enrolments.pop(id),
            id=id,
            name=fighter.own_name,
            side=fighter.side,
            external_id=fighter.external_id,
            kind=self._log.now.table.ledger.members[id].kind,
            max_hp=fighter.max_hp,
            hp=fighter.hp,
            conditions=fighter.conditions,
            fights=tuple(self._fights.pop(id, ())),
            rests=self._rests.pop(id, 0),
            departed=departed,
        )
        self._log.rows.append(row)
