import json

import pytest
from click.testing import CliRunner

from service.cli import main
from tests.analytics.analyst import Numbered, run, save, sql, stats
from tests.review.duel import Duel
from tests.support.combat import DUEL, Combat, ok


def test_the_ready_answers_of_a_known_fight(api, tmp_path):
    duel = Duel(api)
    duel.phase(astrid=8, damage=(6, 5))
    duel.phase(bjorn=3, damage=(2, 3))
    dispute = ok(duel.post("disputes", duel.red["token"], round=1, note="Hm"))
    ok(duel.post(f"disputes/{dispute['state']['open_disputes'][0]['id']}/ruling", verdict="stands"))
    duel.phase()
    ok(duel.post("undo"))
    answers, live = stats(save(tmp_path, duel)), ok(duel.get("stats"))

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
        {it["name"]: it["luck"]["net"] for it in live["combatants"]}, abs=1e-4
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
