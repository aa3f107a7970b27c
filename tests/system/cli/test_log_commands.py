"""`clashlog verify` as it is run, and what `clashlog import` refuses before it connects."""

import json

import pytest
from click.testing import CliRunner

from service.cli import main
from tests.support.fights import Evening, Forgery, eventful
from tests.support.games import GAMES


@pytest.fixture
def run(tmp_path):
    def verify(data, *flags):
        (tmp_path / "fight.jsonl").write_bytes(data)
        return CliRunner().invoke(main, ["verify", str(tmp_path / "fight.jsonl"), *flags])

    return verify


def test_a_sound_log_exits_with_0(run):
    fight = eventful(GAMES[0])
    result = run(fight.export(), "--receipt", fight.receipt)
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "Sound.")
    for words in (
        "Undos (3)",
        "fresh dice: Wrong target",
        "Corrections (1)",
        "Table dice",
        "receipt  passed",
    ):
        assert words in result.stdout


def test_a_seats_log_is_not_called_wholly_checked():
    fight = eventful(GAMES[0])
    result = CliRunner().invoke(main, ["verify", "-"], input=fight.export(fight.seat))
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "Sound, as far as it could be checked.")


def test_an_unsound_log_exits_with_1_and_names_the_event(run):
    log = Forgery(eventful(GAMES[0]).export())
    health = log.first("health_set")
    health["hp"] += 1
    result = run(log.rechained())
    assert result.exit_code == 1
    assert f"The first bad event is {health['seq']}, at line {health['seq'] + 1}." in result.stdout
    report = json.loads(run(log.rechained(), "--json").stdout)
    assert (report["sound"], report["checks"]["rules"]["fault"]["seq"]) == (False, health["seq"])


def test_a_strange_receipt_exits_with_1(run):
    assert run(eventful(GAMES[0]).export(), "--receipt", "a" * 64).exit_code == 1


def test_what_cannot_be_read_exits_with_2(run, tmp_path):
    result = run(b"name,hp\n", "--json")
    assert (result.exit_code, json.loads(result.stdout)["code"]) == (2, "damaged_log")
    assert "Line 1" in result.stderr
    assert run(eventful(GAMES[0]).export(), "--receipt", "yesterday").exit_code == 2
    for path in (tmp_path, tmp_path / "absent"):
        assert CliRunner().invoke(main, ["verify", str(path)]).exit_code == 2


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_a_reason_cannot_write_to_the_terminal(run, flags):
    fight = Evening(GAMES[0])
    fight.send("undo", reason="\x1b]0;x\x07\x9b2J\nrules    passed")
    printed = run(fight.export(), *flags).stdout
    assert "2J" in printed
    assert not {"\x1b", "\x07", "\x9b"} & set(printed)
    assert "rules    passed" not in printed.splitlines()


def test_a_reason_that_the_terminal_cannot_show_does_not_fail_the_log():
    fight = Evening(GAMES[0])
    fight.send("undo", reason="Åsa 龍")
    result = CliRunner(charset="latin-1").invoke(main, ["verify", "-"], input=fight.export())
    assert (result.exit_code, "Åsa ?" in result.stdout) == (0, True)


@pytest.mark.parametrize("url", ["nonsense", "http://[", "ftp://127.0.0.1", "http://127.0.0.1:99999"])
def test_import_refuses_a_mistyped_address(tmp_path, url):
    result = CliRunner().invoke(main, ["import", str(tmp_path), "--key", "k", "--url", url])
    assert (result.exit_code, "service's address" in result.stderr) == (2, True)
