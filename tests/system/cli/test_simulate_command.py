import json

import pytest
from click.testing import CliRunner
from ruamel.yaml import YAML

from events.log.files import export
from events.log.table import Closed
from events.refusal import Refusal
from service.cli import main
from service.simulation.encounter_file import EncounterFile
from tests.support.service import ROOT

EXAMPLES = [ROOT / "examples" / name for name in ("duel.json", "ambush.yaml", "cellar.toml")]
DUEL, AMBUSH, CELLAR = EXAMPLES


def clashlog(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def simulate(file, *flags):
    return clashlog("simulate", file, "--runs", 10, "--seed", 1, "--cores", 1, *flags)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_the_first_win_of_each_side_exports_as_a_log_that_verifies(example, tmp_path):
    for side in json.loads(simulate(example, "--json").stdout)["baseline"]["sides"]:
        if run := side["wins"]["first_run"]:
            log = tmp_path / "run.jsonl"
            log.write_bytes(simulate(example, "--export", run).stdout_bytes)
            assert clashlog("verify", log).exit_code == 0
            assert [e.winner for e in export.load(log).events if isinstance(e, Closed)] == [side["side"]]


def test_runs_are_a_limit_on_a_precision_and_falling_short_is_said():
    result = simulate(DUEL, "--precision", 1, "--json")
    assert json.loads(result.stdout)["runs"] == 10
    assert "--runs 10 is too few for --precision 1." in result.stderr


@pytest.mark.parametrize("points", ["0", "-1", "nan", "inf", "1%"])
def test_a_precision_is_a_number_of_points(points):
    result = simulate(DUEL, "--precision", points)
    assert (result.exit_code, "--precision" in result.stderr) == (2, True)


def test_the_table_shows_names_as_text(tmp_path):
    encounter = json.loads(DUEL.read_bytes())
    encounter["combatants"][0] |= {"name": "[bold]Ast\x1b[2Jrid", "side": "[/red]"}
    (tmp_path / "odd.json").write_text(json.dumps(encounter))
    table = simulate(tmp_path / "odd.json").stdout
    assert "[bold]Ast[2Jrid" in table
    assert "[/red]" in table


def test_a_name_in_the_json_cannot_steer_the_terminal():
    printed = simulate(DUEL, "--json", "--compare", 'astrid.name="As\\x9b2J\\u202e"').stdout
    assert printed.replace("\n", "").isprintable()
    assert json.loads(printed)["variant"]["fighters"][0]["name"] == "As\x9b2J\u202e"


def test_a_name_that_the_terminal_cannot_show_does_not_stop_the_table():
    result = CliRunner(charset="ascii").invoke(main, ["simulate", str(DUEL), "--runs", "1"])
    assert (result.exit_code, "Bj?rn" in result.stdout) == (0, True)


def test_a_change_compares_like_a_file_with_that_change(tmp_path):
    encounter = json.loads(DUEL.read_bytes()) | {"options": {"critical_value": "twenty"}}
    encounter["combatants"][1]["sheet"] = {"armour": 15}
    YAML().dump(encounter, tmp_path / "plate.yaml")
    by_file = simulate(DUEL, "--json", "--compare", tmp_path / "plate.yaml")
    changes = ("--compare", "bjorn.sheet.armour=15", "--compare", "options.critical_value=twenty")
    assert json.loads(by_file.stdout) == json.loads(simulate(DUEL, "--json", *changes).stdout)
    assert "Variant: Duel at the ford" in simulate(DUEL, *changes).stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--compare", "bjorm.sheet.armour=9"), "Did you mean `bjorn`?"),
        (("--compare", "bjorn.sheet.armor=9"), "Did you mean `armour`?"),
        (("--compare", "options.rounding=up"), "options.rounding"),
        (("--compare", "bjorn.armour=9"), "It belongs in `sheet`."),
        (("--compare", "bjorn.wounds=9"), "damage, heal, hp"),
        (("--compare", "options.critical_value=20"), "twenty"),
        (("--compare", "missing.json"), "missing.json: No such file"),
    ],
)
def test_a_bad_variant_is_explained(flags, message):
    result = simulate(DUEL, *flags)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_file_reads_the_same_however_it_is_saved_or_named(example, encoding, newline):
    saved = example.read_text("utf-8").replace("\n", newline).encode(encoding)
    clean = EncounterFile.load(example).encounter
    assert EncounterFile(example.name, saved).encounter == EncounterFile("a.txt", saved).encounter == clean


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_a_file_copied_from_a_web_page_reads_the_same(example):
    copied = "```text\n" + example.read_text("utf-8").replace(" ", "\xa0") + "```\n"
    assert EncounterFile(example.name, copied.encode()).encounter == EncounterFile.load(example).encounter


def test_yaml_reads_numbers_and_dates_as_they_are_typed():
    text = b"ruleset: rogues\nname: 2026-01-01\ncombatants: [{side: a, wounds: 012, bruises: 3.0}]"
    encounter = EncounterFile("a.yaml", text).encounter
    assert (encounter.name, encounter.combatants[0].wounds, encounter.combatants[0].bruises) == (
        "2026-01-01",
        12,
        3,
    )


@pytest.mark.parametrize(
    ("example", "old", "new", "messages"),
    [
        (DUEL, '"mercenary"', '"mercenery"', ["line 6", "combatants[1].preset", "Did you mean `mercenary`?"]),
        (DUEL, '"mercenary"}', '"mercenary"},', ["Line ", "Remove the comma"]),
        (DUEL, '  "name": "Duel', '  // a note\n  "name": "Duel', ["Line 3", "no comments"]),
        (DUEL, '"side": "red"', '"side": "red", "side": "blue"', ["`side` stands twice"]),
        (DUEL, '"blue"', '"red"', ["at least two sides"]),
        (AMBUSH, "wounds: 3", "wonds: 3", ["line 12", "Did you mean `wounds`?"]),
        (AMBUSH, "skills:", "skils:", ["line 23", "combatants[6].sheet.skils", "Did you mean `skills`?"]),
        (AMBUSH, "    name: Torkel", "\tname: Torkel", ["Line 8", "not tabs"]),
        (AMBUSH, "name: Torkel", "id: Torkel", ["Line 8", "`id` stands twice"]),
        (AMBUSH, "name: Torkel", "name: !!python/name:os.getcwd", ["Line 8", "not YAML"]),
        (AMBUSH, "wounds: 3", "hp: 3", ["line 12", "It belongs in `sheet`."]),
        (AMBUSH, "wounds: 3", "mood: 3", ["The fields are side, name, id, preset"]),
        (AMBUSH, "wounds: 3", "wounds: 3 HP", ["plain number"]),
        (AMBUSH, "wounds: 3", "conditions: prone", ["Write a list"]),
        (AMBUSH, "name: Torkel", "name: true", ["line 8", "Put it in quotes."]),
        (AMBUSH, "name: Torkel", "name: Torkel: the Grey", ["Line 8", "its quotes"]),
        (AMBUSH, "{x: -4, y: 1}", "[-4, 1]", ["Its fields are x, y."]),
        (AMBUSH, "  - id: lookout", " - id: lookout", ["Line 16", "indentation"]),
        (CELLAR, '"random"', '"Random"', ["combatants[4].bot", "Write one of random, sensible, tactical."]),
        (CELLAR, '"dim"', '"dusk"', ["options.light", "dark"]),
        (CELLAR, "[options]", "", ["It belongs in `options`."]),
        (CELLAR, "light =", "lihgt =", ["options.lihgt", "Did you mean `light`?"]),
        (CELLAR, '"dim"', "dim", ["line 6"]),
    ],
)
def test_a_mistake_gets_its_place_and_a_suggestion(example, old, new, messages, tmp_path):
    file = tmp_path / example.name
    file.write_text(example.read_text("utf-8").replace(old, new), "utf-8")
    result = simulate(file)
    assert result.exit_code == 2
    assert [message for message in [example.name, *messages] if message not in result.stderr] == []


def test_a_mistyped_skill_gets_a_warning(tmp_path):
    file = tmp_path / "typo.yaml"
    file.write_text(AMBUSH.read_text("utf-8").replace("crossbow: 11", "crosbow: 11, cooking: 9"), "utf-8")
    result = simulate(file, "--compare", "astrid.sheet.skills.Swrod=3")
    assert (result.exit_code, result.stderr.splitlines()) == (
        0,
        [
            "Warning: `lookout` has the unknown skill `crosbow`. Did you mean `crossbow`?",
            "Warning: `astrid` has the unknown skill `Swrod`. Did you mean `sword`?",
        ],
    )
    assert [simulate(example).stderr for example in EXAMPLES] == ["", "", ""]


@pytest.mark.parametrize(
    "data", [b"", b"[1]", b"\xff\x00\xfe", b"name: Bj\xf6rn", b"[\n" * 2000, b"a: &a [*a]"]
)
@pytest.mark.parametrize("name", ["a.json", "a.yaml", "a.toml"])
def test_what_is_no_encounter_is_refused_by_name(name, data):
    with pytest.raises(Refusal, match=name):
        EncounterFile(name, data)


def test_yaml_is_version_1_2_but_for_yes_and_no_where_a_boolean_is_expected():
    text = b"""
ruleset: malleus
name: 1:30.5
options: {ties_break_weapons: Off}
combatants:
  - {side: on, name: No, hidden: yes, dormant: no, sheet: {shield: ON, skills: {no: 3}}}
"""
    encounter = EncounterFile("a.yaml", text).encounter
    (it,) = encounter.combatants
    assert (encounter.name, encounter.options) == ("1:30.5", {"ties_break_weapons": False})
    assert (it.side, it.name, it.hidden, it.dormant) == ("on", "No", True, False)
    assert it.sheet == {"shield": True, "skills": {"no": 3}}


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("astrid.sheet.shield=no", "astrid.sheet.shield=false"),
        ("options.ties_break_weapons=off", "options.ties_break_weapons=false"),
        ("astrid.sheet.skills.Sword=null", "astrid.sheet.skills.sword=0"),
    ],
)
def test_a_variant_reads_booleans_and_nulls_as_a_file_does(typed, plain):
    one, other = (simulate(DUEL, "--json", "--compare", change).stdout for change in (typed, plain))
    assert json.loads(one) == json.loads(other)


def test_a_variant_that_changes_nothing_or_lacks_a_skill_gets_a_warning():
    assert "changes nothing about Astrid" in simulate(DUEL, "--compare", "astrid.side=RED").stderr
    assert "the skill `sword`" in simulate(DUEL, "--compare", "astrid.sheet.skills.sword=null").stderr


def test_an_alias_that_holds_itself_is_refused():
    with pytest.raises(Refusal, match="too deeply"):
        EncounterFile("a.yaml", b"ruleset: rogues\ncombatants: [{side: a, sheet: &s {x: *s}}]")


def test_copies_are_simulated_and_a_house_rule_can_be_compared(tmp_path):
    (file := tmp_path / "pair.yaml").write_text(
        "{ruleset: malleus, combatants: [{side: a, preset: knight}, {side: b, preset: bandit, count: 2}]}"
    )
    result = json.loads(simulate(file, "--json", "--compare", "options.house_rules.M45=0").stdout)
    assert [it["name"] for it in result["variant"]["fighters"]] == ["Knight", "Bandit 1", "Bandit 2"]
    assert result["variant"]["fighters"] != result["baseline"]["fighters"]
