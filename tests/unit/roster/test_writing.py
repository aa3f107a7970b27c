"""Written rosters read back the same, and are safe to open."""

import csv
import json
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from msgspec.structs import replace

from events.log.games import game_names
from rules.engine.plug_in.game import ruleset_of
from service.roster.writing import write_roster
from tests.support.rosters import EXAMPLE, entries

AWKWARD = ["=1+1", "+2", "-", "@dex", "'=x", "'Ali", '"Red" Erik', "a;b,c", "007", "2.0", "name", "太郎 👨‍🎨"]
both_formats = pytest.mark.parametrize("format", ["csv", "xlsx"])


def rows_of(file):
    return list(csv.DictReader(StringIO(file.decode("utf-8-sig"))))


def assert_reads_back(present, format, ruleset="malleus"):
    file = write_roster(ruleset, present, format)
    assert entries(file, present, ruleset) == present
    assert entries(file, [], ruleset) == [replace(it, preset=None) for it in present]
    return file


@both_formats
@pytest.mark.parametrize("ruleset", game_names())
def test_every_preset_reads_back_from_plain_columns(ruleset, format):
    present = entries("\n".join(["preset", *ruleset_of(ruleset).presets.fighters]), ruleset=ruleset)
    file = assert_reads_back(present, format, ruleset)
    assert format == "xlsx" or all("sheet" not in row for row in rows_of(file))


@both_formats
@pytest.mark.parametrize("ruleset", game_names())
def test_an_empty_roster_is_a_template(ruleset, format):
    assert entries(write_roster(ruleset, [], format), ruleset=ruleset) == []


def test_the_template_shows_how_parts_are_written():
    headings = write_roster("rogues", [], "csv").decode("utf-8-sig").strip().split(",")
    assert headings[:8] == ["name", "side", "kind", "preset", "id", "dexterity", "fitness", "cool"]
    assert {"skills.sword", "weapons", "armour.head", "shield.parts"} <= set(headings)


def test_preset_weapons_are_named_and_others_spelled_out():
    bjorn, astrid, *_ = rows_of(write_roster("malleus", entries(EXAMPLE), "csv"))
    assert (astrid["weapons"], astrid["weapons.1.id"], astrid["shield"]) == ("bow, short_sword", "", "no")
    assert (bjorn["weapons.1.quality"], bjorn["weapons.2.traits"]) == ("4", "knife, light")


@both_formats
def test_awkward_names_read_back_and_stay_text(format):
    [knight] = entries("preset\nknight")
    present = [replace(knight, id=f"-{n}", name=name, side=name) for n, name in enumerate(AWKWARD)]
    file = assert_reads_back(present, format)
    if format == "csv":
        assert not [it for row in rows_of(file) for it in row.values() if it.startswith(tuple("=+-@"))]
    else:
        assert b"<f>" not in ZipFile(BytesIO(file)).read("xl/worksheets/sheet1.xml")


@both_formats
def test_a_distance_in_millimetres_is_not_taken_for_thousands(format):
    present = entries("preset,weapons.bow.range\nknight,1.2340")
    assert present[0].sheet["weapons"][-1]["range"] == 1.234
    assert_reads_back(present, format)


@both_formats
def test_a_sheet_that_columns_cannot_hold_is_written_as_json(format):
    knight, bandit = entries("preset\nknight\nbandit")
    odd = replace(knight, sheet=knight.sheet | {"skills": {"a[1]": 1, "#N/A": 2, "-": 3}})
    file = assert_reads_back([odd, bandit], format)
    if format == "csv":
        assert [row["sheet"] and json.loads(row["sheet"]) for row in rows_of(file)] == [odd.sheet, ""]


def test_more_skills_than_there_may_be_columns_still_read_back():
    [knight] = entries("preset\nknight")
    sheets = [knight.sheet | {"skills": {f"s{n}_{k}": 1 for k in range(200)}} for n in range(4)]
    assert_reads_back([replace(knight, id=f"k{n}", sheet=it) for n, it in enumerate(sheets)], "csv")
