"""The tables, one row type for each. docs/tables.md says what every column means."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

# Raise it when rows change in shape or meaning: an earlier export is then written anew.
VERSION = 2

# What pseudonyms do to a column: a name is replaced, and free text, which may hold names, is dropped.
Named = Annotated[str, Meta(extra={"private": "name"})]
Prose = Annotated[str, Meta(extra={"private": "prose"})]


class Row(Struct, kw_only=True, gc=False):
    """The columns that every table has."""

    key: str
    combat: str
    ruleset: str
    tags: tuple[str, ...]
    demo: bool


class CombatRow(Row, kw_only=True):
    """One combat."""

    name: Named
    status: str
    winner: Named | None
    rounds: int
    combatants: int
    opened_at: datetime
    updated_at: datetime
    events: int
    receipt: str
    forked_from: str | None
    follows: str | None
    options: str
    table_dice: bool
    bot: bool


class EventRow(Row, kw_only=True):
    """The columns of a row that comes from one event."""

    seq: int
    time: datetime
    round: int
    phase: int
    inherited: bool


class UndoRow(EventRow, kw_only=True):
    """One undo."""

    actor: str
    back_to: int
    dice: str
    reason: Prose | None
    dispute: str | None
    redone: bool
    rolls_voided: int


class DisputeRow(EventRow, kw_only=True):
    """One dispute, with its ruling if it has one."""

    actor: str
    disputed_round: int
    contest: str | None
    note: Prose | None
    verdict: str | None = None
    ruling: Prose | None = None
    ruled_at: datetime | None = None


class FighterRow(EventRow, kw_only=True):
    """The columns of a row that is about one combatant."""

    voided: bool
    combatant: str
    name: Named
    side: Named
    external_id: Named | None
    bot: bool
    table_dice: bool


class CombatantRow(FighterRow, kw_only=True):
    """One combatant, as last seen."""

    id: Named
    max_hp: int
    hp: int
    wounds: int
    bruises: int
    conditions: tuple[str, ...]
    departed: bool


class DeclarationRow(FighterRow, kw_only=True):
    """One maneuver of a revealed declaration, or an empty declaration."""

    declaration: str
    actor: str
    maneuver: str | None
    target: str | None
    weapon: str | None
    details: Prose | None


class RollRow(FighterRow, kw_only=True):
    """One roll."""

    purpose: str
    against: str | None
    dice: tuple[int, ...]
    faces: tuple[int, ...]
    total: int
    skill: str | None
    base: int | None
    effective: int | None
    grade: str | None = None
    source: str
    throw: str
    carried: bool
    amended: bool


class ModifierRow(FighterRow, kw_only=True):
    """One modifier of a roll, a contest or a blow's damage."""

    applies_to: str
    parent: str
    rule: str
    title: str | None
    value: int
    asserted_by: str | None


class ContestRow(FighterRow, kw_only=True):
    """One contest. The combatant is its attacker."""

    kind: str
    weapon: str | None
    declaration: str | None
    defender: str
    defender_name: Named
    defender_external_id: Named | None
    defender_declaration: str | None
    attack_roll: str | None
    defence_roll: str | None
    outcome: str
    rule: str
    hit: bool
    p_hit: float | None
    p_critical: float | None
    p_fumble: float | None
    riposte_outcome: str | None
    riposte_hit: bool | None
    riposte_p_hit: float | None
    riposte_p_critical: float | None
    riposte_p_fumble: float | None


class DamageRow(FighterRow, kw_only=True):
    """One change of a combatant's health, by a blow, a correction or on joining."""

    cause: str
    declaration: str | None = None
    contest: str | None = None
    dealer: str | None = None
    dealer_name: Named | None = None
    dealer_external_id: Named | None = None
    dealer_declaration: str | None = None
    weapon: str | None = None
    part: str | None = None
    rule: str | None = None
    rolled: int | None = None
    amount: int
    wounds: int
    bruises: int
    hp_before: int
    hp_after: int


class ActionRow(FighterRow, kw_only=True):
    """The action of the sheet that a revealed maneuver uses. It has the key of its `DeclarationRow`."""

    action: str


class InitiativeRow(FighterRow, kw_only=True):
    """One combatant's initiative as the fight's first turn was played."""

    initiative: int
    first: bool


class EffectRow(FighterRow, kw_only=True):
    """One effect on a combatant, from its beginning to its end."""

    effect: Named
    contest: str | None
    rounds: int | None
    modifier: int
    applies_to: tuple[str, ...]
    secret: bool
    damage: int = 0
    healing: int = 0
    ended: str | None = None
    ended_round: int | None = None


class FreeRollRow(EventRow, kw_only=True):
    """One free roll, in a combat or a campaign, for a fighter or for nobody."""

    voided: bool
    actor: str
    player: Named | None
    combatant: str | None
    name: Named | None
    purpose: str
    label: Prose | None
    expression: Prose | None
    dice: tuple[int, ...]
    faces: tuple[int, ...]
    total: int
    needs: int | None
    succeeds: str | None
    success: bool | None
    secret: str | None
    against: str | None
    applied: str | None
    source: str
    throw: str
    disputes: tuple[str, ...] = ()


class SeatRow(EventRow, kw_only=True):
    """One stretch of a log in which a seat, under one name, played one combatant or character."""

    seat: str
    player: Named
    id: Named | None
    until: int | None = None


class CampaignRow(Row, kw_only=True):
    """One campaign."""

    name: Named
    closed: bool
    fights: int
    opened_at: datetime
    updated_at: datetime
    events: int
    receipt: str
    forked_from: str | None


class CampaignFightRow(Row, kw_only=True):
    """One combat that is a campaign's fight, or a fork of one."""

    campaign: str


class CharacterRow(EventRow, kw_only=True):
    """One character or creature of a campaign, as last seen."""

    id: Named
    name: Named
    side: Named
    external_id: Named | None
    kind: str
    max_hp: int
    hp: int
    conditions: tuple[str, ...]
    fights: tuple[str, ...]
    rests: int
    departed: bool


# The tables of version 1, which later versions have unchanged.
FIRST_TABLES: dict[str, type[Row]] = {
    "combats": CombatRow,
    "combatants": CombatantRow,
    "declarations": DeclarationRow,
    "rolls": RollRow,
    "modifiers": ModifierRow,
    "contests": ContestRow,
    "damage": DamageRow,
    "undos": UndoRow,
    "disputes": DisputeRow,
}
TABLES: dict[str, type[Row]] = FIRST_TABLES | {
    "actions": ActionRow,
    "initiatives": InitiativeRow,
    "effects": EffectRow,
    "free_rolls": FreeRollRow,
    "seats": SeatRow,
    "campaigns": CampaignRow,
    "campaign_fights": CampaignFightRow,
    "characters": CharacterRow,
}
