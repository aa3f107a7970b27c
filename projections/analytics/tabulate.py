"""Turns a full log into the rows of the analytics tables."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from events.log import play as p
from events.log import table as t
from events.log.base import Event
from events.log.campaign import SeatShared
from events.log.effects import EffectBegan, EffectEnded
from events.log.free_rolls import FREE_RULE, FreeRolled
from events.log.values import is_campaign, tag_of, target_of
from projections.analytics import Attempt, Odds
from projections.analytics import rows as r
from projections.analytics.campaign_rows import campaign_rows
from projections.analytics.effect_rows import EffectRows
from projections.analytics.roll_rows import RollRows
from projections.analytics.row_context import Columns, RowContext, utc
from projections.analytics.seat_rows import SeatRows
from projections.game import projection_of
from projections.state.combat import Fighter
from projections.state.prompts import dice_of
from projections.state.timeline import stands

Handlers = dict[type[Event], Callable[[Any], object]]


def tabulate(events: Sequence[Event], receipt: str, odds: Odds) -> list[r.Row]:
    """The rows of all tables for one combat or campaign. `receipt` is the hash of its last event."""
    if isinstance(opened := events[1], t.Opened) and is_campaign(opened.id):
        return campaign_rows(events, receipt)
    return _Tabulator(events, odds).all_rows(receipt)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _attempt(attempt: Attempt | None, prefix: str = "") -> Columns:
    return {prefix + name: attempt and getattr(attempt, name) for name in Attempt.__struct_fields__}


class _Tabulator(RowContext):
    def __init__(self, events: Sequence[Event], odds: Odds) -> None:
        self._events, self._odds = events, odds
        super().__init__(events)
        self._game = projection_of(self.hindsight.ruleset)
        self._dice, self._effects, self._seats = RollRows(self), EffectRows(self), SeatRows(self)
        self._combatants: dict[str, r.CombatantRow] = {}
        self._declarations: dict[int, list[r.DeclarationRow]] = {}
        self._disputes: dict[str, r.DisputeRow] = {}
        self._cause = "entry"
        self._awaits_first_turn = True

    def all_rows(self, receipt: str) -> list[r.Row]:
        before, after = self._before(), self._after()
        for event in self._events:
            if handle := before.get(type(event)):
                handle(event)
            self.step(event)
            if handle := after.get(type(event)):
                handle(event)
        for fighter in self.now.play.fighters.values():
            self._finish_combatant(fighter)
        if campaign := self.now.table.campaign:
            self.rows.append(r.CampaignFightRow(**self.of_combat, key=self.now.table.id, campaign=campaign))
        return [self._combat(receipt), *self.rows]

    def _before(self) -> Handlers:
        """What adds the rows that need the state from before their event."""
        return {
            p.HealthSet: self._damage,
            p.ClaimRuled: self._claim,
            t.Undone: self._undo,
            p.Left: self._leave,
        }

    def _after(self) -> Handlers:
        return {
            p.Revealed: self._declaration,
            p.Contested: self._contest,
            p.Checked: lambda event: self._dice.grade(event, event.roll, event.grade),
            p.Enrolled: self._enrol,
            p.Corrected: self._correct,
            t.Disputed: self._dispute,
            t.Ruled: self._ruling,
            **dict.fromkeys((p.Rolled, FreeRolled), self._dice.add),
            **dict.fromkeys((EffectBegan, EffectEnded, p.Hurt, p.Healed), self._effects.follow),
            **dict.fromkeys((t.SeatAdded, t.SeatChanged, t.SeatRevoked, SeatShared), self._seats.follow),
        }

    def _combat(self, receipt: str) -> r.CombatRow:
        table, play = self.now.table, self.now.play
        standing = [row for row in self.rows if isinstance(row, r.FighterRow) and not row.voided]
        return r.CombatRow(
            **self.of_combat,
            key=table.id,
            name=table.name,
            status=self.now.status,
            winner=table.winner if table.closed else play.winner,
            rounds=play.round,
            combatants=len(play.fighters),
            opened_at=utc(table.opened_at),
            updated_at=utc(self._events[-1].time),
            events=self.now.seq,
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
            **self.of_fighter(event, event.combatant),
            id=event.combatant,
            max_hp=event.max_hp,
            hp=event.max_hp,
            wounds=0,
            bruises=0,
            conditions=(),
            departed=False,
        )
        self._combatants[row.key] = row
        self.rows.append(row)

    def _correct(self, event: p.Corrected) -> None:
        self._cause = "correction"

    def _leave(self, event: p.Left) -> None:
        if not self.voided(event):
            self._finish_combatant(self.now.play.fighters[event.combatant]).departed = True

    def _finish_combatant(self, fighter: Fighter) -> r.CombatantRow:
        """Update a combatant's row to the fighter's last state, and return it."""
        row = self._combatants[self.combatant_keys[fighter.id]]
        row.name, row.side, row.conditions = fighter.own_name, fighter.side, fighter.conditions
        row.max_hp, row.hp = fighter.max_hp, fighter.hp
        row.wounds, row.bruises = fighter.wounds, fighter.bruises
        row.bot, row.table_dice = fighter.bot is not None, dice_of(self.now.table, fighter) == "table"
        return row

    def _declaration(self, event: p.Revealed) -> None:
        self._first_turn(event)
        shared = self.of_fighter(event, event.combatant)
        key = shared.pop("key")
        self._declarations[event.seq] = [
            r.DeclarationRow(
                **shared,
                key=f"{key}:{index}",
                declaration=key,
                actor=self.now.play.intents[event.combatant].by,
                maneuver=maneuver and tag_of(maneuver),
                target=self.combatant_keys.get(target_of(maneuver) or "") if maneuver else None,
                weapon=getattr(maneuver, "weapon", None),
                details=maneuver and _json(maneuver),
            )
            for index, maneuver in enumerate(event.maneuvers or (None,))
        ]
        self.rows += self._declarations[event.seq]
        fighter = self.now.play.fighters[event.combatant]
        for index, maneuver in enumerate(event.maneuvers):
            if action := self._game.action_name(fighter, maneuver):
                self.rows.append(r.ActionRow(**shared, key=f"{key}:{index}", action=action))

    def _first_turn(self, event: p.Revealed) -> None:
        """Add the order of play, at the first standing declaration of someone who has an initiative."""
        play = self.now.play
        is_turn = play.fighters[event.combatant].initiative is not None
        if not (self._awaits_first_turn and is_turn) or self.voided(event):
            return
        self._awaits_first_turn = False
        for index, fighter in enumerate(play.fighters.values()):
            if fighter.initiative is not None:
                shared = self.of_fighter(event, fighter.id)
                shared["key"] += f":{index}"
                first = fighter.id in play.declarers
                self.rows.append(r.InitiativeRow(**shared, initiative=fighter.initiative, first=first))

    def _claim(self, event: p.ClaimRuled) -> None:
        """Update a declaration's rows to leave out the claims that were struck."""
        rows = self._declarations[self.now.play.intents[event.combatant].seq]
        self._declarations[event.seq] = rows
        if rows[0].voided == self.voided(event):
            for row, maneuver in zip(rows, event.maneuvers, strict=False):
                row.details = _json(maneuver)

    def _declared(self, id: str) -> str | None:
        intent = self.now.play.intents.get(id)
        return self._declarations[intent.seq][0].declaration if intent and intent.seq else None

    def _contest(self, event: p.Contested) -> None:
        attempt, riposte = self._odds(event)
        defender = self.now.play.fighters[event.defender]
        rolls = {mark.combatant: self.key(mark.roll) for mark in reversed(event.marks) if mark.roll}
        row = r.ContestRow(
            **self.of_fighter(event, event.attacker, (mark.roll for mark in event.marks)),
            kind=event.kind,
            weapon=event.weapon,
            declaration=self._declared(event.attacker),
            defender=self.combatant_keys[event.defender],
            defender_name=defender.own_name,
            defender_external_id=defender.external_id,
            defender_declaration=self._declared(event.defender),
            attack_roll=rolls.get(event.attacker),
            defence_roll=rolls.get(event.defender),
            rule=event.rule,
            **_attempt(attempt),
            **_attempt(riposte, "riposte_"),
        )
        self.rows.append(row)
        listed = 0
        for mark in event.marks:
            if mark.roll:
                self._dice.grade(event, mark.roll, mark.grade)
            else:
                self._dice.add_modifiers(
                    self.of_fighter(event, mark.combatant, ()), "contests", mark.modifiers, listed
                )
                listed += len(mark.modifiers)

    def _damage(self, health: p.HealthSet) -> None:
        """Add a row for a change of health. Every change has one, so the rows add up to the state."""
        fighters = self.now.play.fighters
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
            self.rows.append(r.DamageRow(**self.of_fighter(health, was.id, rolls), **change, cause=cause))
            return
        shared, dealer = self.of_fighter(blow, was.id, blow.rolls), fighters.get(blow.by or "")
        row = r.DamageRow(
            **shared,
            **change,
            cause="effect" if blow.effect else "free_roll" if blow.rule == FREE_RULE else "blow",
            declaration=self._declared(was.id),
            contest=blow.contest and self.key(blow.contest),
            dealer=self.combatant_keys[dealer.id] if dealer else None,
            dealer_name=dealer.own_name if dealer else None,
            dealer_external_id=dealer.external_id if dealer else None,
            dealer_declaration=self._declared(dealer.id) if dealer else None,
            weapon=blow.weapon,
            part=blow.part,
            rule=blow.rule,
            rolled=blow.rolled,
        )
        self.rows.append(row)
        self._dice.add_modifiers(shared, "damage", blow.terms)

    def _undo(self, event: t.Undone) -> None:
        row = r.UndoRow(
            **self.of_event(event),
            actor=event.actor,
            back_to=event.to,
            dice=event.dice,
            reason=event.reason or None,
            dispute=self._disputes[event.dispute].key if event.dispute else None,
            redone=not stands(self.hindsight, event.seq),
            rolls_voided=self._rolls_standing - self._past[event.to].rolls_standing,
        )
        self.rows.append(row)

    def _dispute(self, event: t.Disputed) -> None:
        self._dice.note_dispute(event)
        self._disputes[event.dispute] = r.DisputeRow(
            **self.of_event(event),
            actor=event.actor,
            disputed_round=event.disputed_round,
            contest=event.disputed_contest and self.key(event.disputed_contest),
            note=event.note,
        )
        self.rows.append(self._disputes[event.dispute])

    def _ruling(self, event: t.Ruled) -> None:
        row = self._disputes[event.dispute]
        row.verdict, row.ruling, row.ruled_at = event.verdict, event.note or None, utc(event.time)
