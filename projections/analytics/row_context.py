"""The columns that tables share. The log is folded along the way, so a row shows its fighter at that time."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from events.log.base import Event
from events.log.free_rolls import FreeRolled
from events.log.play import Enrolled, Rolled
from events.log.table import Forked, Redone, Undone
from projections.analytics.rows import RollRow, Row
from projections.state.evolve import BOT
from projections.state.fold import IncrementalFold, fold, restored_seq, restored_seqs
from projections.state.prompts import dice_of
from projections.state.timeline import voided_by

Columns = dict[str, Any]

_REVISIONS = frozenset((Forked, Undone, Redone))
_ROLLS = frozenset((Rolled, FreeRolled))


def utc(time: str) -> datetime:
    """An event's time as a datetime in UTC."""
    return datetime.fromisoformat(time).astimezone(UTC)


class _Saved(NamedTuple):
    """The context at a seq that an undo or a redo restores."""

    combatant_keys: dict[str, str]
    rolls_standing: int


class RowContext:
    """Follows a log event by event, and gives the shared columns for a row at the current event.

    `now` is the state there. `hindsight` is a table that has the log's last id, and tells what is voided.
    """

    def __init__(self, events: Sequence[Event]) -> None:
        # Only these change what earlier rows say, so the log is folded ahead just as far as the last of them.
        revisions = [event for event in events if type(event) in _REVISIONS]
        self.hindsight = table = fold(events[: revisions[-1].seq if revisions else 2]).table
        self._folding = IncrementalFold(events)
        self.now = self._folding.combat
        self._forked = max((event.seq for event in revisions if isinstance(event, Forked)), default=0)
        self.of_combat: Columns = {
            "combat": table.id,
            "ruleset": table.ruleset,
            "tags": table.tags,
            "demo": "demo" in table.tags,
        }
        # An id can be reused after its combatant has left, so rows use the key of the `enrolled` event.
        self.combatant_keys: dict[str, str] = {}
        self._rolls_standing = 0
        self._past = dict.fromkeys(restored_seqs(events), _Saved(self.combatant_keys, 0))
        self.rolls: dict[int, RollRow] = {}
        self.rows: list[Row] = []

    def step(self, event: Event) -> None:
        """Move on to this event, which is the next of the log."""
        self._folding.apply(event)
        if type(event) is Enrolled:
            self.combatant_keys = {**self.combatant_keys, event.combatant: self.key(event.seq)}
        elif type(event) in _ROLLS:
            self._rolls_standing += 1
        elif type(event) in _REVISIONS and (earlier := restored_seq(event)):
            self.combatant_keys, self._rolls_standing = self._past[earlier]
        if event.seq in self._past:
            self._past[event.seq] = _Saved(self.combatant_keys, self._rolls_standing)

    def key(self, seq: int | str) -> str:
        return f"{self.hindsight.id}:{seq}"

    def voided(self, event: Event) -> bool:
        return voided_by(self.hindsight, event.seq) is not None

    def of_event(self, event: Event) -> Columns:
        return self.of_combat | {
            "key": self.key(event.seq),
            "seq": event.seq,
            "time": utc(event.time),
            "round": event.round,
            "phase": event.phase,
            "inherited": event.seq < self._forked,
        }

    def of_fighter(self, event: Event, id: str, rolls: Iterable[int | None] | None = None) -> Columns:
        """The columns of a `FighterRow`.

        `table_dice` is whether any of `rolls` was the table's or, without them, the fighter's dice mode.
        """
        fighter, intent = self.now.play.fighters[id], self.now.play.intents.get(id)
        return self.of_event(event) | {
            "voided": self.voided(event),
            "combatant": self.combatant_keys[id],
            "name": fighter.own_name,
            "side": fighter.side,
            "external_id": fighter.external_id,
            "bot": intent.by == BOT if intent else fighter.bot is not None,
            "table_dice": dice_of(self.now.table, fighter) == "table"
            if rolls is None
            else any(self.rolls[seq].table_dice for seq in rolls if seq in self.rolls),
        }
