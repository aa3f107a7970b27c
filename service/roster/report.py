"""What an import changed, or would change."""

from typing import Literal

from msgspec import Struct

from events.log.commands import Kind
from projections.state.combat import AnyCombat, Fighter
from service.roster.errors import RosterRemark
from service.roster.flattening import RosterChange
from service.roster.reading import Line, Roster


class RosterHealth(Struct, frozen=True):
    """How a character stands. No column sets this, but a new sheet may change it."""

    hp: int
    max_hp: int
    conditions: tuple[str, ...]
    counters: dict[str, int]


class RosterRow(Struct, frozen=True, kw_only=True):
    """What became of one row. For a character who was added, `changes` is empty and `before` is null."""

    row: int
    id: str
    name: str
    kind: Kind
    outcome: Literal["added", "updated", "unchanged"]
    changes: list[RosterChange]
    before: RosterHealth | None
    after: RosterHealth


class RosterReport(Struct, frozen=True, kw_only=True):
    """The result of importing a roster: how many rows had each outcome, and each row in `items`.

    `seq` and `receipt` are the campaign's. A dry run writes nothing, and has no receipt.
    """

    dry_run: bool
    seq: int
    receipt: str | None
    added: int
    updated: int
    unchanged: int
    items: list[RosterRow]
    warnings: list[RosterRemark]


def report(roster: Roster, before: AnyCombat, after: AnyCombat, receipt: str | None) -> RosterReport:
    """The report of an import that led from one state to another. Without a receipt, it was a dry run."""
    items = [_row(line, before, after) for line in roster.lines]
    outcomes = [item.outcome for item in items]
    return RosterReport(
        dry_run=receipt is None,
        seq=after.seq if receipt else before.seq,
        receipt=receipt,
        added=outcomes.count("added"),
        updated=outcomes.count("updated"),
        unchanged=outcomes.count("unchanged"),
        items=items,
        warnings=roster.warnings,
    )


def _row(line: Line, before: AnyCombat, after: AnyCombat) -> RosterRow:
    fighter = after.play.fighters[line.id]
    return RosterRow(
        row=line.row,
        id=fighter.id,
        name=line.entry.name,
        kind=line.entry.kind,
        outcome="added" if not line.was else "unchanged" if line.was == line.entry else "updated",
        changes=line.changes,
        before=_health(before.play.fighters[fighter.id]) if line.was else None,
        after=_health(fighter),
    )


def _health(fighter: Fighter) -> RosterHealth:
    return RosterHealth(fighter.hp, fighter.max_hp, fighter.conditions, fighter.counters)
