"""Rows as characters: values, parts of sheets, errors, and updates."""

import pytest

from service.roster.reading import Upload, read_roster
from tests.support.rosters import EXAMPLE, entries, errors, workbook


def knight(heading, cell):
    return f"name;preset;{heading}\nAda;knight;{cell}\n"


def sheet(file, ruleset="malleus"):
    [entry] = entries(file, ruleset=ruleset)
    return entry.sheet


@pytest.mark.parametrize(
    ("cell", "metres"),
    [
        *((it, 12.5) for it in ("12.5", "12,5", "+12,50", "1.25e1", "１２．５", "12.5000")),
        *((it, 1200.5) for it in ("1,200.5", "1.200,5", "1\xa0200,5", "1'200.5")),
        ("0,125", 0.125),
        ("1 200", 1200),
        ("1,000,000", 1_000_000),
    ],
)
def test_a_number_is_read_however_it_is_written(cell, metres):
    assert sheet(knight("weapons.bow.range", cell))["weapons"][-1]["range"] == metres


@pytest.mark.parametrize(
    ("heading", "cell", "cause"),
    [
        ("hp", "1,200", "Write 1200 or 1,2."),
        ("hp", "12.000", "two ways"),
        *(
            ("hp", it, "not a whole number from 1 up to 10000")
            for it in ("12.5", "0", "NaN", "1e99", "12 hp")
        ),
        ("hp", "#N/A", "formula"),
        ("hp", "-", "needs a value"),
        ("shield", "maybe", "neither yes nor no"),
        ("kind", "creture", "Did you mean `creature`?"),
        ("side", "Bj\ufffdrn", "U+FFFD"),
        ("side", "x" * 201, "at most 200"),
        ("id", "a b", "no space"),
        ("skills", "sword 12", "Give each a column"),
        ("weapons", "sword, dager", "Did you mean `dagger`?"),
        ("weapons", "[sword", "JSON"),
        ("weapons.sword.damage", "2x6", "At character 2"),
        ("main_hand", "axe", "not among the `weapons`"),
        ("sheet", "[]", "JSON object"),
    ],
)
def test_an_error_gives_row_column_and_cause(heading, cell, cause):
    [error] = errors(knight(heading, cell))
    assert (error.row, error.column, error.cell) == (2, heading, "C2")
    assert cause in error.detail


def test_all_errors_come_at_once():
    file = (
        "The party\n"
        "name,preset,hp,strenght,wits,weapons.1.id,weapons.1.skill,weapons.2.id,weapons.2.skill\n"
        "Ada,knight,many,,101\n"
        "\n"
        "Bo,knigt,0\n"
        ",,12\n"
        "ada,bandit\n"
        "Cy,knight,,,,sword,,pike,\n"
        "Di,knight,12,5,,,,,,x\n"
    )
    assert [(it.cell, it.column) for it in errors(file)] == [
        ("D2", "strenght"),
        ("C3", "hp"),
        ("E3", "wits"),
        ("B5", "preset"),
        ("C5", "hp"),
        ("A6", "name"),
        ("A7", "name"),
        ("G8", "weapons.1.skill"),
        ("I8", "weapons.2.skill"),
        ("J9", None),
    ]


def test_each_figure_that_a_row_lacks_is_named():
    found = errors("name,dexterity,fitness\nAda,,x\n", ruleset="rogues")
    assert [(it.cell, it.column) for it in found] == [("B2", "dexterity"), ("C2", "fitness"), (None, "cool")]


@pytest.mark.parametrize(
    ("heading", "cause"),
    [
        ("armor", "Did you mean `armour`?"),
        ("NAME", "means the same"),
        ("hp.max", "has no parts"),
        ("weapons.1.damge", "Did you mean `damage`?"),
        ("weapons.damage", "Number its items"),
        ("skills.", "missing"),
    ],
)
def test_a_mistyped_heading_is_an_error(heading, cause):
    [error] = errors(knight(heading, "3"))
    assert (error.cell, cause in error.detail) == ("C1", True)


def test_an_unknown_column_is_ignored_with_a_warning_unless_it_is_marked():
    roster = read_roster("malleus", Upload(knight("player;#armor;Sword", "Sam;1;2").encode()), [])
    assert [line.entry for line in roster.lines] == entries(knight("", ""))
    assert [(it.column, it.detail) for it in roster.warnings] == [
        ("player", "Ignored. There is no such column."),
        ("Sword", "Ignored. There is no such column. Did you mean `skills.sword`?"),
    ]


def test_a_row_of_totals_is_no_character():
    [error] = errors("name,dexterity,fitness,cool\nAda,1,2,3\nTotal,1,2,3\n", ruleset="rogues")
    assert (error.row, "totals" in error.detail) == (3, True)


def test_a_row_needs_only_a_preset():
    character, creature = entries("preset,kind\nknight,\nogre,creature\n")
    assert (character.name, character.side, character.kind) == ("Knight", "party", "character")
    assert (creature.name, creature.side) == ("Ogre", "foes")


@pytest.mark.parametrize(
    ("heading", "skill"),
    [("skills.Lore.Old", "Lore.Old"), ("SKILLS.LORE", "lore"), ("Skills.Blind Fighting", "blind_fighting")],
)
def test_a_skill_keeps_its_spelling_but_not_the_style_of_the_header(heading, skill):
    assert sheet(f"name,dexterity,fitness,cool,{heading}\nAda,1,2,3,4\n", "rogues")["skills"] == {skill: 4}


def test_objects_and_lists_are_given_by_their_parts():
    headings = ["preset", "armour.Left Arm", "shield.armour", "shield.parts", "weapons", "main_hand"]
    headings += [f"weapons[0].{field}" for field in ("id", "skill", "damage", "close")]
    file = workbook(Party=[headings, ["wolf", 2, 3.0, 1, "bite", "Claw", "claw", "unarmed", 4, True]])
    wolf = sheet(file, "rogues")
    assert (wolf["armour"], wolf["shield"]) == ({"left_arm": 2}, {"armour": 3, "parts": 1})
    assert wolf["weapons"][0]["id"] == "bite"
    assert wolf["weapons"][1:] == [{"id": "claw", "skill": "unarmed", "damage": "4", "close": True}]
    assert wolf["main_hand"] == "claw"


def test_a_cell_may_hold_json():
    spells = sheet(knight("spells", '[{"id": "zap", "skill": "wits", "damage": "1d6"}]'))["spells"]
    assert spells == [{"id": "zap", "skill": "wits", "damage": "1d6"}]


def test_the_same_file_again_changes_nothing():
    present = entries(EXAMPLE)
    assert entries(EXAMPLE, present) == present


def test_an_update_keeps_what_its_row_leaves_out_and_a_dash_removes():
    present = entries(EXAMPLE)
    [bjorn] = entries("name,preset,hp,armour,skills.LANCE,skills.bow\nBJÖRN,knight,,7,-,5\n", present)
    skills = {name: level for name, level in present[0].sheet["skills"].items() if name != "lance"}
    assert bjorn.id == "bjorn"
    assert bjorn.sheet == present[0].sheet | {"armour": 7, "skills": skills | {"bow": 5}}


def test_another_preset_starts_the_sheet_afresh():
    [bjorn] = entries("name,preset\nBjörn,peasant\n", entries(EXAMPLE))
    assert (bjorn.id, bjorn.sheet) == ("bjorn", sheet("preset\npeasant\n"))


def test_an_id_renames_and_tells_namesakes_apart():
    guards = entries("id,name,preset\ng1,Guard,knight\ng2,Guard,bandit\n")
    assert [(it.id, it.name) for it in entries("id,name\ng2,Captain\ng1,\n", guards)] == [
        ("g2", "Captain"),
        ("g1", "Guard"),
    ]
    [error] = errors("name,hp\nGuard,5\n", guards)
    assert "`g1`, `g2`" in error.detail


def test_a_new_id_does_not_double_a_character():
    [error] = errors("id,name,preset\na1,Astrid,bandit\n", entries(EXAMPLE))
    assert (error.column, "already here, as `astrid`" in error.detail) == ("id", True)


def test_ids_are_made_from_names_and_never_clash():
    file = (
        "name,preset,id\nBjörn Ek,knight\nBjorn/Ek,knight\n???,knight\nПётр,knight\nAda,knight,bjorn-ek-2\n"
    )
    assert [it.id for it in entries(file)] == ["bjorn-ek", "bjorn-ek-3", "character", "петр", "bjorn-ek-2"]


def test_freeform_actions_and_stats_are_given_by_their_parts():
    file = (
        "name;hp;stats.dex;stats.skills.sword;counters.potions;actions.sword.roll;actions.sword.against;"
        "actions.sword.damage;actions.sword.critical.on;actions.potion.heal;actions.potion.spends\n"
        "Ada;20;2;5;3;1d20+@skills.sword;10,0;1d8;19, 20;2d4;potions\n"
    )
    ada = sheet(file, "freeform")
    assert (ada["stats"], ada["counters"]) == ({"dex": 2, "skills": {"sword": 5}}, {"potions": 3})
    assert ada["actions"] == [
        {
            "id": "sword",
            "roll": "1d20+@skills.sword",
            "against": 10,
            "damage": "1d8",
            "critical": {"on": [19, 20]},
        },
        {"id": "potion", "heal": "2d4", "spends": "potions"},
    ]
    found = errors(file.replace("1d8", "1d8+@str"), ruleset="freeform")
    assert [it.column for it in found] == ["actions.sword.damage"]


@pytest.mark.parametrize(
    ("heading", "cell", "expected"),
    [
        ("weapons.sword.quality", "4", [("weapons.sword.quality", None, 4)]),
        ("weapons", "bow, sword, dagger", [("weapons", "sword, dagger", "bow, sword, dagger")]),
    ],
)
def test_a_change_to_a_list_names_only_what_differs(heading, cell, expected):
    present = entries("name,preset\nAda,knight\n")
    [line] = read_roster("malleus", Upload(knight(heading, cell).encode()), present).lines
    assert [(it.column, it.before, it.after) for it in line.changes] == expected
