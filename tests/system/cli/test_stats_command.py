import json

import pytest
from click.testing import CliRunner

from service.cli import main
from tests.support.analyst import Numbered, run, save, sql, stats
from tests.support.combat import DUEL, Combat, ok
from tests.support.duel import Duel


def test_the_ready_answers_of_a_known_fight(api, tmp_path):
    duel = Duel(api)
    duel.phase(astrid=8, damage=(6, 5))
    duel.phase(bjorn=3, damage=(2, 3))
    dispute = ok(duel.post("disputes", duel.red["token"], round=1, note="Hm"))
    ok(duel.post(f"disputes/{dispute['state']['open_disputes'][0]['id']}/ruling", verdict="stands"))
    duel.phase()
    ok(duel.post("undo"))
    answers, loaded = stats(save(tmp_path, duel)), ok(duel.get("stats"))

    assert [(it["name"], it["weapon"], it["damage"]) for it in answers["damage"]] == [
        ("Astrid", "sword", 9),
        ("Björn", "sword", 3),
    ]
    [attack] = answers["maneuvers"]
    assert (attack["uses"], attack["dealt_per_use"], attack["taken_per_use"]) == (6, 2, 2)
    [hits] = answers["hits"]
    assert (hits["attempts"], hits["hit_rate"]) == (4, 0.5)
    assert [(it["undos"], it["rolls_voided"]) for it in answers["undos"]] == [(1, 1)]
    assert [(it["verdict"], it["disputes"]) for it in answers["disputes"]] == [("stands", 1)]
    assert {it["name"]: it["luck"] for it in answers["luck"]} == pytest.approx(
        {it["name"]: it["luck"]["net"] for it in loaded["combatants"]}, abs=1e-4
    )


def test_voided_demo_and_inherited_play_counts_only_when_asked_for(api, tmp_path):
    duel, demo = Duel(api, tags=["north"]), Duel(api, tags=["demo"])
    begun = duel.state()["seq"]
    duel.phase()
    demo.phase()
    fork = Combat(api, opened=ok(duel.post("fork")))
    ok(duel.post("undo", to=begun))
    run("export", save(tmp_path / "logs", duel, demo, fork), "--out", tmp_path / "out")

    def counted(*flags):
        return sql(tmp_path / "out", "SELECT combat, count(*) FROM rolls GROUP BY ALL", *flags)

    assert counted() == []
    assert counted("--include-voided") == [(duel.id, 2)]
    assert counted("--include-demo") == [(demo.id, 2)]
    assert counted("--include-inherited") == [(fork.id, 2)]
    assert counted("--include-demo", "--include-voided", "--tag", "north") == [(duel.id, 2)]
    assert sql(tmp_path / "out", "SELECT forked_from FROM combats WHERE forked_from NOT NULL") == [(duel.id,)]
    assert "Demo combats are left out" in run("stats", tmp_path / "out").stderr


def test_times_are_utc(tmp_path):
    assert sql(save(tmp_path, Numbered(1)), "SELECT opened_at FROM combats") == [("2026-01-01T20:00:00Z",)]


def test_columns_of_one_name_are_all_kept(tmp_path):
    query = "SELECT c.name, f.name, 1 AS name_1 FROM combats c, combatants f WHERE id = 'astrid'"
    assert stats(save(tmp_path, Numbered(1)), "--sql", query) == [
        {"name": "Combat", "name_2": "Astrid", "name_1": 1}
    ]


def test_a_span_of_time_reads_as_one(tmp_path):
    logs, query = (
        save(tmp_path, Numbered(1)),
        "SELECT INTERVAL 90 MINUTE, updated_at - opened_at FROM combats",
    )
    assert run("stats", logs, "--sql", query).stdout.split()[-2:] == ["1:30:00", "0:00:00"]
    assert sql(logs, query) == [("PT5400S", "P0D")]


def test_a_mistyped_tag_is_pointed_out(tmp_path):
    logs = save(tmp_path, Numbered(1, tags=["north"]))
    assert "Did you mean `north`?" in run("stats", logs, "--tag", "North").stderr
    assert run("stats", logs, "--tag", "north").stderr == ""


@pytest.mark.parametrize("format", ["parquet", "csv", "jsonl"])
def test_a_damaged_table_is_named_with_a_remedy_that_works(format, tmp_path):
    export = ("export", save(tmp_path / "logs", Numbered(1)), "--format", format, "--out", tmp_path / "out")
    run(*export)
    before = stats(tmp_path / "out")
    [file] = (tmp_path / "out/rolls").iterdir()
    file.write_bytes(file.read_bytes()[:-20])
    complaint = run("stats", tmp_path / "out", status=1).stderr
    assert f"{file} is not as it was exported. Delete it and export again." in complaint
    file.unlink()
    run(*export)
    assert stats(tmp_path / "out") == before


def test_csv_that_a_spreadsheet_saved_is_read_rightly_or_refused(tmp_path):
    run("export", save(tmp_path / "logs", Numbered(1)), "--format", "csv", "--out", tmp_path / "out")
    before = stats(tmp_path / "out")
    [file] = (tmp_path / "out/rolls").iterdir()
    written = file.read_bytes()
    file.write_bytes(b"\xef\xbb\xbf" + written.replace(b"\n", b"\r\n").replace(b"false", b"FALSE"))
    assert stats(tmp_path / "out") == before
    for saved in (written.replace(b",", b";"), written.replace(b'"dice","faces"', b'"faces","dice"')):
        file.write_bytes(saved)
        assert "not as it was exported" in run("stats", tmp_path / "out", status=1).stderr


def test_tables_are_not_mistaken_for_another_source(service, tmp_path):
    run("export", save(tmp_path / "logs", Numbered(1)), "--out", tmp_path / "out")
    assert "not both" in run("stats", tmp_path / "out", "--url", service.url, status=2).stderr
    assert "holds tables" in run("export", tmp_path / "out", "--out", tmp_path / "csv", status=1).stderr


def test_a_name_cannot_steer_the_terminal(tmp_path):
    name = "[red]\x1b[2J\x9bAs\u202etrid"
    logs = save(tmp_path, Numbered(1, [{**DUEL[0], "name": name}, DUEL[1]]))
    for flags in ((), ("--json",), ("--sql", "SELECT name, [name] FROM combatants")):
        printed = run("stats", logs, *flags).stdout
        assert "[red]" in printed
        assert printed.replace("\n", "").isprintable()
    assert (name,) in sql(logs, "SELECT name FROM combatants")


def test_a_name_that_the_terminal_cannot_show_does_not_stop_the_answer(tmp_path):
    logs = save(tmp_path, Numbered(1, [{**DUEL[0], "name": "Åsa 龍"}, DUEL[1]]))
    command = ["stats", str(logs), "--sql", "SELECT name FROM combatants WHERE id = 'astrid'"]
    terminal = CliRunner(charset="latin-1")
    assert terminal.invoke(main, command).stdout == "name\nÅsa ?\n"
    assert json.loads(terminal.invoke(main, [*command, "--json"]).stdout_bytes) == [{"name": "Åsa 龍"}]


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (("--sql", "SELECT nmae FROM rolls"), 1, "nmae"),
        (("--sql", "SELEC"), 1, "syntax error"),
        (("--sql", " "), 2, "--sql"),
        (("--sql", "SELECT '\udcff'"), 1, "UTF-8"),
        (("--sql", "FROM rolls", "--only", "dice"), 2, "not both"),
    ],
)
def test_a_mistake_is_explained(arguments, status, complaint, tmp_path):
    assert complaint in run("stats", save(tmp_path, Numbered(1)), *arguments, status=status).stderr


def test_a_folder_without_logs_is_explained(tmp_path):
    assert "no exported log" in run("stats", tmp_path, status=1).stderr
