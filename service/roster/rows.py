"""Reads one row as a character, new or changed."""

import re
from typing import Any

import msgspec

from events.log.values import Json
from events.names import spelled_as
from events.reading import read
from events.refusal import Refusal
from rules.commands.typed_input.sheets import as_json, preset_of, read_sheet, sheet_of_preset
from rules.engine.plug_in.game import Game
from service.roster.cells import BadCell, read_cell, tidy_text
from service.roster.columns import SHEET, Column
from service.roster.entries import Entry
from service.roster.errors import RosterRemark, remark
from service.roster.faults import MISSING, Fault, fault_of, faults_in, heading_at
from service.roster.files.table import Row
from service.roster.merging import Given, Merger, Place

_USUAL_SIDES = {"character": "party", "creature": "foes"}
_WHOLE_WITH_FRACTION = re.compile(r"\d+(?=[.,]0+$)")


class RowReader:
    """One row's values, and the errors found in it so far."""

    def __init__(self, game: Game, columns: list[Column], row: Row) -> None:
        self._game, self._columns, self.number = game, columns, row.number
        self._merger = Merger(game)
        self._values: list[Given] = []
        self._refused: list[Column] = []
        self._disregarded = False
        self.errors: list[RosterRemark] = []
        for column in columns:
            if column.position in row.cells:
                try:
                    self._values.append(Given(column, _value(row, column)))
                except BadCell as problem:
                    self._refused.append(column)
                    self.errors.append(remark(self.number, column.position, column.heading, str(problem)))
        self._own = {it.column.path[0].name: it.value for it in self._values if it.column.path[0] != SHEET}
        self._read_preset()

    @property
    def is_blank(self) -> bool:
        """Whether it has nothing but dashes in the columns that are read."""
        return not (self.errors or self.name) and all(given.value is None for given in self._values)

    @property
    def has_only_a_name(self) -> bool:
        """Whether it leaves out all the other columns that are not the sheet's."""
        return set(self._own) == {"name"}

    @property
    def id(self) -> str | None:
        return self._own.get("id")

    @property
    def name(self) -> str | None:
        """The name that it gives, or without an id its preset's."""
        preset = None if self.id else self._own.get("preset")
        return self._own.get("name") or (preset and preset_of(self._game, preset).name)

    def disregard(self, field: str, detail: str) -> None:
        """Note an error that makes the row no character's, so that no other is looked for."""
        self.refuse(field, detail)
        self._disregarded = True

    def refuse(self, field: str, detail: str) -> None:
        """Note an error in one of the columns that are not the sheet's."""
        self._note(Fault((field,), detail))

    def entry(self, was: Entry | None) -> Entry | None:
        """The character that `was`, or a new one, with this row's values. None if the row has errors."""
        fields: Json = self._merger.merge(self._base(was), self._values) or {}
        fields.setdefault("side", _USUAL_SIDES[fields.get("kind", "character")])
        if was:
            fields["id"] = was.id
            for field, text in (("name", was.name), ("side", was.side)):
                if fields.get(field) == tidy_text(text):  # as a written roster reads back
                    fields[field] = text
        # Any of these would make the row seem to lack every figure too.
        if self._disregarded or self._is_refused(("preset",)):
            return None
        if "name" not in fields and not self._is_refused(("name",)):
            self.refuse("name", "This row needs a `name`, or a `preset`. If it is no character, delete it.")
            return None
        sheet = self._sheet(fields.get("sheet", {}))
        try:
            entry = read(fields | {"sheet": sheet}, Entry)
        except Refusal as refusal:
            self._note(fault_of(refusal))
            return None
        return None if self.errors else entry

    def _read_preset(self) -> None:
        if typed := self._own.pop("preset", None):
            self._values = [it for it in self._values if it.column.path[0].name != "preset"]
            try:
                preset_of(self._game, typed)
                self._own["preset"] = spelled_as(typed, self._game.presets.fighters)
            except Refusal as refusal:
                self.disregard("preset", refusal.detail)

    def _base(self, was: Entry | None) -> Json:
        """What the row's values are laid over. A preset starts the sheet afresh only if it is another."""
        base: Json = msgspec.structs.asdict(was) if was else {}
        preset = self._own.get("preset")
        if preset and preset != base.get("preset"):
            base.setdefault("name", preset_of(self._game, preset).name)
            base |= {"preset": preset, "sheet": as_json(sheet_of_preset(self._game, preset))}
        return base

    def _sheet(self, sheet: Any) -> Json:
        try:
            if not isinstance(sheet, dict):
                self._note(Fault(("sheet",), "A whole sheet is a JSON object."))
                return {}
            return as_json(read_sheet(self._game, sheet, {}))
        except RecursionError:
            self._note(Fault(("sheet",), "This is nested too deeply."))
        except Refusal as refusal:
            for fault in faults_in(self._game, sheet) or [fault_of(refusal)]:
                self._note(fault)
        return {}

    def _is_refused(self, place: Place) -> bool:
        """Whether a cell that would fill this field has had its error, so that the gap is none."""
        outline = _outline(place)
        return any(_outline_of(it)[: len(outline)] == outline for it in self._refused)

    def _note(self, fault: Fault) -> None:
        if fault.place != ("sheet",) and self._is_refused(fault.place):
            return
        if column := self._column_of(fault):
            self.errors.append(remark(self.number, column.position, column.heading, fault.detail))
        else:
            self.errors.append(remark(self.number, None, heading_at(self._game, fault.place), fault.detail))

    def _column_of(self, fault: Fault) -> Column | None:
        """The column to blame for a fault, as nearly as it can be told."""
        origins, depth = self._merger.origins, len(fault.place)
        if fault.detail != MISSING:
            inside = [column for place, column in origins.items() if place[:depth] == fault.place]
            # A game's own check names the field, or quotes its value, but gives no path.
            for given in self._values:
                if given.column in inside and f"`{given.column.path[-1].name}`" in fault.detail:
                    return given.column
            quoted = [it for it in self._values if it.column in inside and f"`{it.value}`" in fault.detail]
            if quoted or (inside and depth > 1):
                return quoted[-1].column if quoted else inside[0]
        for length in range(depth, 0, -1):
            if fault.place[:length] in origins:
                return origins[fault.place[:length]]
        # An empty cell: its column is beside one that filled the same object.
        beside = [
            it.path[: depth - 1] for place, it in origins.items() if place[: depth - 1] == fault.place[:-1]
        ]
        for column in self._columns:
            if _outline_of(column) == _outline(fault.place) and (depth < 3 or column.path[:-1] in beside):
                return column
        return None


def _value(row: Row, column: Column) -> Any:
    value = read_cell(row.cells[column.position], column.shape)
    # On a sheet, text that is a number is a fixed damage or the like. In a name, 2.0 is not 2.
    if column.path[0] == SHEET and isinstance(value, str) and (whole := _WHOLE_WITH_FRACTION.match(value)):
        return whole[0]
    return value


def _outline(place: Place) -> tuple[str, ...]:
    return tuple("*" if isinstance(step, int) else step for step in place)


def _outline_of(column: Column) -> tuple[str, ...]:
    return tuple("*" if step.to in ("number", "id") else step.name for step in column.path)
