"""Imports a roster into a campaign, as one command."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from events.log import commands as c
from events.log.values import GM, Json
from events.refusal import Refusal
from projections.state.combat import DEAD, UNCONSCIOUS, AnyCombat
from rules.commands.typed_input.sheets import as_json, preset_of
from rules.engine.decide import decide
from rules.engine.emitter import CommandMetadata
from rules.engine.plug_in.game import Game, ruleset_of
from service.combat.handler import RequestIdentity
from service.combat.limits import require_room
from service.combat.repository import LoadedCombat
from service.combat.unit_of_work import UnitOfWork
from service.roster.entries import Entry
from service.roster.errors import BadRoster, RosterRemark, UntimelyRoster
from service.roster.faults import fault_of, heading_at
from service.roster.isolation import RosterProcesses
from service.roster.reading import Line, Roster, Upload, read_roster
from service.roster.report import RosterReport, report
from service.runtime.services import Services


def entries_of(campaign: AnyCombat) -> list[Entry]:
    """A campaign's characters and creatures, oldest first."""
    members = campaign.table.ledger.members
    return [
        Entry(
            id=id,
            name=fighter.own_name,
            side=fighter.side,
            kind=members[id].kind,
            preset=members[id].preset,
            sheet=as_json(fighter.sheet),
        )
        for id, fighter in campaign.play.fighters.items()
    ]


class RosterImport:
    """One uploaded file on its way into a campaign."""

    def __init__(self, services: Services, campaign: LoadedCombat, upload: Upload) -> None:
        self._services, self._campaign, self._upload = services, campaign, upload
        self._last: tuple[list[Entry], asyncio.Task[Roster]] | None = None

    async def rehearse(self) -> RosterReport:
        """What the import would do now. Nothing is written."""
        before = self._campaign.combat
        work = UnitOfWork(self._services.combats, self._campaign, None)
        await self._plan(work)
        return report(await self._read(before), before, work.combat, None)

    async def carry_out(self, identity: RequestIdentity) -> RosterReport:
        """Make the changes, at most once for an idempotency key. A retry gets the first report."""
        # Read first, so that the campaign's other commands do not wait for it. The plan raises any refusal.
        with suppress(Refusal):
            await self._read(self._campaign.combat)
        result = await self._services.handler.execute(self._campaign.id, identity, self._plan)
        before, seq = self._campaign.combat, result.events[0].seq - 1
        if before.seq != seq:
            before, _ = await self._services.combats.load(self._campaign.id, seq)
        return report(await self._read(before), before, result.combat, result.receipt)

    async def _read(self, campaign: AnyCombat) -> Roster:
        """The file against this state. It is read again only if the characters are others than last time."""
        present = await asyncio.to_thread(entries_of, campaign)
        if self._last is None or self._last[0] != present:
            work = partial(read_roster, campaign.table.ruleset, self._upload, present)
            self._last = present, asyncio.create_task(self._services.part(RosterProcesses).run(work))
        return await self._last[1]

    async def _plan(self, work: UnitOfWork) -> None:
        before, game = work.combat, ruleset_of(work.combat.table.ruleset)
        lines = [line for line in (await self._read(before)).lines if line.entry != line.was]
        if errors := list(_misfits(before, lines)):
            raise BadRoster(errors)
        if errors := list(_in_fights(before, lines)):
            raise UntimelyRoster(errors)
        command = c.FileCharacters(items=tuple(_filing(game, before, line) for line in lines), update=True)
        require_room(before, work.seat, command, ruling=False, quota=work.quota)
        try:
            # In a thread, since a game may check each of a thousand sheets against all the others.
            metadata = CommandMetadata(GM, work.time)
            work.adopt([await asyncio.to_thread(decide, before, command, work.dice, metadata)])
        except Refusal as refusal:  # such as a sheet that does not fit another's
            raise _in_its_row(game, refusal, lines) from None
        if errors := list(_put_out(before, work.combat, lines)):
            raise BadRoster(errors)


def _in_its_row(game: Game, refusal: Refusal, lines: list[Line]) -> Refusal:
    """The refusal of one of the command's items as an error in a row. Any other stays as it is."""
    match fault_of(refusal).place:
        case ("items", int(index), *place):
            return BadRoster(
                [RosterRemark(lines[index].row, heading_at(game, tuple(place)), None, refusal.detail)]
            )
    return refusal


def _filing(game: Game, campaign: AnyCombat, line: Line) -> c.Filing:
    entry, sheet = line.entry, line.entry.sheet
    if line.was and line.was.kind == "character" and sheet.get("counters") != line.was.sheet.get("counters"):
        # A sheet's counters are set all together, so those that he has go in as they now stand.
        left = campaign.play.fighters[line.id].counters
        sheet = sheet | {"counters": {name: left.get(name, it) for name, it in sheet["counters"].items()}}
    if entry.preset:
        sheet = _changes_to(preset_of(game, entry.preset).sheet, sheet)
    entrant = c.Entrant(id=entry.id, name=entry.name, side=entry.side, preset=entry.preset, sheet=sheet)
    return c.Filing(combatant=entrant, kind=entry.kind)


def _changes_to(base: Json, sheet: Json) -> Json:
    """What gives `sheet` when it is merged into `base`."""
    changes: Json = dict.fromkeys(base.keys() - sheet.keys())
    for key, value in sheet.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            changes[key] = _changes_to(base[key], value)
        elif key not in base or base[key] != value:
            changes[key] = value
    return changes


def _misfits(campaign: AnyCombat, lines: list[Line]) -> Iterator[RosterRemark]:
    """The rows that the campaign has no room for, or that would leave a seat with a creature."""
    room = c.MAX_CHARACTERS - len(campaign.play.fighters)
    for line in [line for line in lines if not line.was][room:][:1]:
        detail = f"A campaign holds at most {c.MAX_CHARACTERS:,} characters and creatures, and is full here."
        yield RosterRemark(line.row, None, None, detail)
    players = {id: seat.name for seat in campaign.table.seats.values() for id in seat.combatants}
    for line in lines:
        if line.was and line.entry.kind == "creature" and line.was.id in players:
            detail = f"The seat of {players[line.was.id]} plays {line.was.name}, and cannot play a creature."
            yield RosterRemark(line.row, "kind", None, detail)


def _in_fights(campaign: AnyCombat, lines: list[Line]) -> Iterator[RosterRemark]:
    for row, id, entry, was, _ in lines:
        fight = campaign.table.ledger.fight_of(id)
        if was and fight and (entry.sheet, entry.kind) != (was.sheet, was.kind):
            detail = f"{was.name} is in a fight. Close that first, or leave this row out."
            yield RosterRemark(row, None, None, detail)


def _put_out(before: AnyCombat, after: AnyCombat, lines: list[Line]) -> Iterator[RosterRemark]:
    """The rows whose sheets are too weak for their characters' wounds, as when 3 is typed for 30."""
    for line in lines:
        if was := before.play.fighters.get(line.id):
            now = after.play.fighters[was.id]
            if out := {DEAD, UNCONSCIOUS}.intersection(now.conditions).difference(was.conditions):
                detail = (
                    f"With {now.max_hp} HP in all, the wounds of {was.own_name} would mean `{min(out)}`. "
                    "Heal them first, or make this change to the character directly."
                )
                yield RosterRemark(line.row, None, None, detail)
