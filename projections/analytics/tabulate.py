"""Turns a full log into the rows of the analytics tables."""

from collections.abc import Iterable, Sequence

import msgspec

from events.log import play as p
from events.log import table as t
from events.log.base import Event
from events.log.free_rolls import FREE_RULE, AnyRoll, FreeRolled
from events.log.values import Modifier, tag_of, target_of
from projections.analytics import Attempt, Odds
from projections.analytics import rows as r
from projections.analytics.row_context import Columns, RowContext, utc
from projections.game import rules_of
from projections.state.combat import Fighter
from projections.state.prompts import dice_of
from projections.state.timeline import stands

_GRADES: dict[bool | None, p.Grade | None] = {True: "success", False: "failure", None: None}


def tabulate(events: Sequence[Event], receipt: str, odds: Odds) -> list[r.Row]:
    """The rows of all tables for one combat. `receipt` is the hash of its last event."""
    return _Tabulator(events, odds).rows(receipt)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _attempt(attempt: Attempt | None, prefix: str = "") -> Columns:
    return {prefix + name: attempt and getattr(attempt, name) for name in Attempt.__struct_fields__}


class _Tabulator(RowContext):
    def __init__(self, events: Sequence[Event], odds: Odds) -> None:
        self._events, self._odds = events, odds
        super().__init__(events)
        self._book = rules_of(self._end.table.ruleset)
        self._rows: list[r.Row] = []
        self._combatants: dict[str, r.CombatantRow] = {}
        self._declarations: dict[int, list[r.DeclarationRow]] = {}
        self._throws: dict[tuple[int | None, str, tuple[int, ...]], str] = {}
        self._disputes: dict[str, r.DisputeRow] = {}
        self._cause = "entry"

    def rows(self, receipt: str) -> list[r.Row]:
        for event in self._events:
            self._before(event)
            self._step(event)
            self._after(event)
        for fighter in self._end.play.fighters.values():
            self._finish_combatant(fighter)
        return [self._combat(receipt), *self._rows]

    def _before(self, event: Event) -> None:
        """Add the rows that need the state from before this event."""
        if isinstance(event, p.HealthSet):
            self._damage(event)
        elif isinstance(event, p.ClaimRuled):
            self._claim(event)
        elif isinstance(event, t.Undone):
            self._undo(event)
        elif isinstance(event, p.Left) and not self._voided(event):
            self._finish_combatant(self._now.play.fighters[event.combatant]).departed = True

    def _after(self, event: Event) -> None:
        match event:
            case p.Rolled() | FreeRolled() if event.combatant:
                self._roll(event, event.combatant)
            case p.Revealed():
                self._declaration(event)
            case p.Contested():
                self._contest(event)
            case p.Checked():
                self._grade(event, event.roll, event.grade)
            case p.Enrolled():
                self._enrol(event)
            case p.Corrected():
                self._cause = "correction"
            case t.Disputed():
                self._dispute(event)
            case t.Ruled():
                row = self._disputes[event.dispute]
                row.verdict, row.ruling, row.ruled_at = event.verdict, event.note or None, utc(event.time)

    def _combat(self, receipt: str) -> r.CombatRow:
        table, play = self._end.table, self._end.play
        standing = [row for row in self._rows if isinstance(row, r.FighterRow) and not row.voided]
        return r.CombatRow(
            **self._of_combat,
            key=table.id,
            name=table.name,
            status=self._end.status,
            winner=table.winner if table.closed else play.winner,
            rounds=play.round,
            combatants=len(play.fighters),
            opened_at=utc(table.opened_at),
            updated_at=utc(self._events[-1].time),
            events=self._end.seq,
            receipt=receipt,
            forked_from=table.origin.combat if table.origin else None,
            follows=table.after.combat if table.after else None,
            options=_json(play.options),
            table_dice=any(row.table_dice for row in standing),
            bot=any(row.bot for row in standing),
        )

    def _enrol(self, event: p.Enrolled) -> None:
        self._cause = "entry"
        row = r.CombatantRow(
            **self._of_fighter(event, event.combatant),
            id=event.combatant,
            max_hp=event.max_hp,
            hp=event.max_hp,
            wounds=0,
            bruises=0,
            conditions=(),
            departed=False,
        )
        self._combatants[row.key] = row
        self._rows.append(row)

    def _finish_combatant(self, fighter: Fighter) -> r.CombatantRow:
        """Update a combatant's row to the fighter's last state, and return it."""
        row = self._combatants[self._combatant_keys[fighter.id]]
        row.name, row.side, row.conditions = fighter.own_name, fighter.side, fighter.conditions
        row.max_hp, row.hp = fighter.max_hp, fighter.hp
        row.wounds, row.bruises = fighter.wounds, fighter.bruises
        row.bot, row.table_dice = fighter.bot is not None, dice_of(self._now.table, fighter) == "table"
        return row

    def _declaration(self, event: p.Revealed) -> None:
        shared = self._of_fighter(event, event.combatant)
        key = shared.pop("key")
        self._declarations[event.seq] = [
            r.DeclarationRow(
                **shared,
                key=f"{key}:{index}",
                declaration=key,
                actor=self._now.play.intents[event.combatant].by,
                maneuver=maneuver and tag_of(maneuver),
                target=self._combatant_keys.get(target_of(maneuver) or "") if maneuver else None,
                weapon=getattr(maneuver, "weapon", None),
                details=maneuver and _json(maneuver),
            )
            for index, maneuver in enumerate(event.maneuvers or (None,))
        ]
        self._rows += self._declarations[event.seq]

    def _claim(self, event: p.ClaimRuled) -> None:
        """Update a declaration's rows to leave out the claims that were struck."""
        rows = self._declarations[self._now.play.intents[event.combatant].seq]
        self._declarations[event.seq] = rows
        if rows[0].voided == self._voided(event):
            for row, maneuver in zip(rows, event.maneuvers, strict=False):
                row.details = _json(maneuver)

    def _declared(self, id: str) -> str | None:
        intent = self._now.play.intents.get(id)
        return self._declarations[intent.seq][0].declaration if intent and intent.seq else None

    def _roll(self, event: AnyRoll, roller: str) -> None:
        ruled = event if isinstance(event, p.Rolled) else None
        origin = self._rolls[event.origin] if event.origin else None
        carried = event.source == "carried"
        source = origin.source if origin and carried else event.source
        # Named after the combat that it was first made in, so that forks agree on it.
        throw = f"{self._now.table.id}:{event.seq}"
        if origin and origin.source == source:
            throw = origin.throw
        elif source == "server":  # keyed dice show the same faces again after an undo
            throw = self._throws.setdefault((event.epoch, event.key, event.dice), throw)
        shared = self._of_fighter(event, roller)
        shared["table_dice"] = source == "table"
        self._rolls[event.seq] = r.RollRow(
            **shared,
            purpose=event.purpose,
            against=self._combatant_keys.get(event.against or ""),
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
        self._rows.append(self._rolls[event.seq])
        self._modifiers(shared, "rolls", event.modifiers)

    def _grade(self, outcome: Event, seq: int, grade: p.Grade | None) -> None:
        if self._rolls[seq].voided == self._voided(outcome):
            self._rolls[seq].grade = grade

    def _modifiers(self, shared: Columns, table: str, modifiers: Iterable[Modifier], first: int = 0) -> None:
        self._rows += (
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

    def _contest(self, event: p.Contested) -> None:
        attempt, riposte = self._odds(event)
        defender = self._now.play.fighters[event.defender]
        rolls = {mark.combatant: self._key(mark.roll) for mark in reversed(event.marks) if mark.roll}
        row = r.ContestRow(
            **self._of_fighter(event, event.attacker, (mark.roll for mark in event.marks)),
            kind=event.kind,
            weapon=event.weapon,
            declaration=self._declared(event.attacker),
            defender=self._combatant_keys[event.defender],
            defender_name=defender.own_name,
            defender_external_id=defender.external_id,
            defender_declaration=self._declared(event.defender),
            attack_roll=rolls.get(event.attacker),
            defence_roll=rolls.get(event.defender),
            rule=event.rule,
            **_attempt(attempt),
            **_attempt(riposte, "riposte_"),
        )
        self._rows.append(row)
        listed = 0
        for mark in event.marks:
            if mark.roll:
                self._grade(event, mark.roll, mark.grade)
            else:
                self._modifiers(
                    self._of_fighter(event, mark.combatant, ()), "contests", mark.modifiers, listed
                )
                listed += len(mark.modifiers)

    def _damage(self, health: p.HealthSet) -> None:
        """Add a row for a change of health. Every change has one, so the rows add up to the state."""
        fighters = self._now.play.fighters
        was = fighters[health.combatant]
        wounds, bruises = health.wounds - was.wounds, health.bruises - was.bruises
        change: Columns = {
            "amount": wounds + bruises,
            "wounds": wounds,
            "bruises": bruises,
            "hp_before": health.hp_before,
            "hp_after": health.hp,
        }
        blow = self._events[health.seq - 2]
        if not isinstance(blow, p.Hurt):
            cause, rolls = ("healing", blow.rolls) if isinstance(blow, p.Healed) else (self._cause, ())
            self._rows.append(r.DamageRow(**self._of_fighter(health, was.id, rolls), **change, cause=cause))
            return
        shared, dealer = self._of_fighter(blow, was.id, blow.rolls), fighters.get(blow.by or "")
        row = r.DamageRow(
            **shared,
            **change,
            cause="effect" if blow.effect else "free_roll" if blow.rule == FREE_RULE else "blow",
            declaration=self._declared(was.id),
            contest=blow.contest and self._key(blow.contest),
            dealer=self._combatant_keys[dealer.id] if dealer else None,
            dealer_name=dealer.own_name if dealer else None,
            dealer_external_id=dealer.external_id if dealer else None,
            dealer_declaration=self._declared(dealer.id) if dealer else None,
            weapon=blow.weapon,
            part=blow.part,
            rule=blow.rule,
            rolled=blow.rolled,
        )
        self._rows.append(row)
        self._modifiers(shared, "damage", blow.terms)

    def _undo(self, event: t.Undone) -> None:
        row = r.UndoRow(
            **self._of_event(event),
            actor=event.actor,
            back_to=event.to,
            dice=event.dice,
            reason=event.reason or None,
            dispute=self._disputes[event.dispute].key if event.dispute else None,
            redone=not stands(self._end.table, event.seq),
            rolls_voided=self._rolls_standing - self._past[event.to].rolls_standing,
        )
        self._rows.append(row)

    def _dispute(self, event: t.Disputed) -> None:
        self._disputes[event.dispute] = r.DisputeRow(
            **self._of_event(event),
            actor=event.actor,
            disputed_round=event.disputed_round,
            contest=event.disputed_contest and self._key(event.disputed_contest),
            note=event.note,
        )
        self._rows.append(self._disputes[event.dispute])
