"""The rows of rolls, free rolls and modifiers."""

from collections.abc import Iterable

from events.log import play as p
from events.log.base import Event
from events.log.free_rolls import AnyRoll, FreeRolled
from events.log.table import Disputed
from events.log.values import Modifier
from projections.analytics import rows as r
from projections.analytics.row_context import Columns, RowContext
from projections.game import rules_of

_GRADES: dict[bool | None, p.Grade | None] = {True: "success", False: "failure", None: None}


class RollRows:
    """Adds a log's rolls to its rows, and knows which of them are one throw of the dice."""

    def __init__(self, log: RowContext) -> None:
        self._log = log
        self._book = rules_of(log.hindsight.ruleset)
        self._free: dict[int, r.FreeRollRow] = {}
        self._keyed_throws: dict[tuple[int | None, str, tuple[int, ...]], str] = {}

    def add(self, event: AnyRoll) -> None:
        """Add a roll. Only that of a combat's fighter has a row in `rolls`."""
        source, throw = self._throw(event)
        if isinstance(event, FreeRolled):
            self._add_free_roll(event, source, throw)
        if event.combatant and not self._log.hindsight.is_campaign:
            self._add_fighters_roll(event, event.combatant, source, throw)

    def _throw(self, event: AnyRoll) -> tuple[str, str]:
        """Who first rolled these faces, and the name of that throw."""
        origin = (self._log.rolls.get(event.origin) or self._free[event.origin]) if event.origin else None
        source = origin.source if origin and event.source == "carried" else event.source
        # Named after the combat that it was first made in, so that forks agree on it.
        throw = f"{self._log.now.table.id}:{event.seq}"
        if origin and origin.source == source:
            throw = origin.throw
        elif source == "server":  # keyed dice show the same faces again after an undo
            throw = self._keyed_throws.setdefault((event.epoch, event.key, event.dice), throw)
        return source, throw

    def _add_fighters_roll(self, event: AnyRoll, roller: str, source: str, throw: str) -> None:
        log, carried = self._log, event.source == "carried"
        ruled = event if isinstance(event, p.Rolled) else None
        origin = log.rolls[event.origin] if event.origin else None
        shared = log.of_fighter(event, roller)
        shared["table_dice"] = source == "table"
        log.rolls[event.seq] = r.RollRow(
            **shared,
            purpose=event.purpose,
            against=log.combatant_keys.get(event.against or ""),
            dice=event.dice,
            faces=event.faces,
            total=sum(event.faces) if event.total is None else event.total,
            skill=ruled.skill if ruled else None,
            base=ruled.base if ruled else None,
            effective=ruled.effective if ruled else None,
            grade=None if isinstance(event, p.Rolled) else _GRADES[event.success],
            source=source,
            throw=throw,
            carried=carried,
            amended=origin is not None and (origin.amended or not carried),
        )
        log.rows.append(log.rolls[event.seq])
        self.add_modifiers(shared, "rolls", event.modifiers)

    def _add_free_roll(self, event: FreeRolled, source: str, throw: str) -> None:
        log = self._log
        seat, fighter = log.now.table.seats.get(event.actor), log.now.play.fighters.get(event.combatant or "")
        self._free[event.seq] = r.FreeRollRow(
            **log.of_event(event),
            voided=log.voided(event),
            actor=event.actor,
            player=seat.name if seat else None,
            combatant=log.combatant_keys[fighter.id] if fighter else None,
            name=fighter.own_name if fighter else None,
            purpose=event.purpose,
            label=event.label,
            expression=event.expression,
            dice=event.dice,
            faces=event.faces,
            total=event.total,
            needs=event.needs,
            succeeds=None if event.needs is None else event.succeeds,
            success=event.success,
            secret=event.secret,
            against=log.combatant_keys.get(event.against or ""),
            applied=event.applied,
            source=source,
            throw=throw,
        )
        log.rows.append(self._free[event.seq])

    def note_dispute(self, event: Disputed) -> None:
        """List a dispute in the row of the free roll that it names, if it names one."""
        if roll := self._free.get(event.disputed_roll or 0):
            roll.disputes += (self._log.key(event.seq),)

    def grade(self, outcome: Event, seq: int, grade: p.Grade | None) -> None:
        """Give the roll at `seq` its grade, unless the `outcome` was voided without it."""
        if self._log.rolls[seq].voided == self._log.voided(outcome):
            self._log.rolls[seq].grade = grade

    def add_modifiers(
        self, shared: Columns, table: str, modifiers: Iterable[Modifier], first: int = 0
    ) -> None:
        """Add the modifiers of the row of `table` that has the `shared` columns, numbered from `first`."""
        self._log.rows += (
            r.ModifierRow(
                **Columns(shared, key=f"{shared['key']}:{index}"),
                applies_to=table,
                parent=shared["key"],
                rule=modifier.rule,
                title=self._book[modifier.rule].title if modifier.rule in self._book else None,
                value=modifier.value,
                asserted_by=modifier.by,
            )
            for index, modifier in enumerate(modifiers, first)
        )
