"""A long command draws its bar on a terminal, and prints to a pipe just what it would without one."""

import json
import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest

from tests.support.analyst import Numbered, save
from tests.support.combat import DUEL, Combat, ok
from tests.support.service import CLASHLOG, ROOT, clashlog, environment

TERMINAL = {"TERM": "xterm", "COLUMNS": "200"}


def on_a_terminal(*arguments, env=None):
    """What a command prints to a pipe, and the text that it draws on the terminal at its standard error."""
    ours, theirs = pty.openpty()
    command, settings = [*CLASHLOG, *map(str, arguments)], environment(TERMINAL | (env or {}))
    with subprocess.Popen(command, cwd=ROOT, env=settings, stdout=subprocess.PIPE, stderr=theirs) as process:
        os.close(theirs)
        drawn = b""
        with suppress(OSError):  # how Linux tells that the terminal's other end is closed
            while more := os.read(ours, 4096):
                drawn += more
        os.close(ours)
        return process.stdout.read().decode(), re.sub(r"\x1b\[[0-9;?]*\w", "", drawn.decode())


@pytest.fixture
def logs(tmp_path):
    return save(tmp_path / "logs", Numbered(0xBA1), Numbered(0xBA2))


def test_an_export_counts_its_logs_and_names_a_refused_one_on_a_line_of_its_own(logs, tmp_path):
    (logs / "[red].jsonl").touch()
    arguments = ("export", logs, "--format", "jsonl", "--out", tmp_path / "out")
    printed, drawn = on_a_terminal(*arguments)
    assert printed == f"Combats in {tmp_path / 'out'}: 2 written, 0 unchanged, 0 removed.\n"
    assert re.search("Reading logs .* 2 of 2", drawn)
    refusal = f"{logs}/[red].jsonl: left out. The file is empty."
    assert refusal in drawn.splitlines()
    piped = clashlog(*arguments, env=TERMINAL | {"FORCE_COLOR": "1"})
    assert piped.stderr == f"{refusal}\nError: 1 could not be read.\n"


def test_verify_counts_events(logs):
    printed, drawn = on_a_terminal("verify", next(logs.iterdir()))
    assert printed.startswith("Combat")
    assert re.search(r"Checking the rules .* \d+ of \d+", drawn)


def test_stats_counts_logs_and_then_answers(logs):
    printed, drawn = on_a_terminal("stats", logs, "--only", "combats", "--only", "hits", "--json")
    assert list(json.loads(printed)) == ["combats", "hits"]
    assert re.search("Reading logs .* 2 of 2", drawn)
    assert re.search("Answering .* 2 of 2", drawn)


def test_simulate_counts_runs(tmp_path):
    (encounter := tmp_path / "duel.json").write_text(json.dumps({"ruleset": "malleus", "combatants": DUEL}))
    printed, drawn = on_a_terminal("simulate", encounter, "--runs", 3, "--cores", 1, "--json")
    assert json.loads(printed)["runs"] == 3
    assert re.search("Fighting .* 3 of 3", drawn)


def test_an_operators_commands_count_combats(api, service, redis_url, tmp_path):
    combat, key = Combat(api), {"CLASHLOG_API_KEY": service.key}
    ok(combat.post("close"))
    store = ("--data-dir", tmp_path / "data", "--redis-url", redis_url)
    for arguments, line, bar in (
        (("archive", combat.id, "--to", tmp_path, "--url", service.url), combat.id, "Archiving .* 1 of 1"),
        (("import", tmp_path, "--url", service.url), "imported", "Importing .* 1 of 1"),
        (("backup", tmp_path / "backup.gz", *store), "Combats saved", r"Saving combats .* \d"),
        (("restore", tmp_path / "backup.gz", *store), "Combats restored", r"Restoring .* ([\d,]+) of \1"),
        (("erase", combat.id, "--yes", "--url", service.url), "Erased", "Erasing"),
    ):
        printed, drawn = on_a_terminal(*arguments, env=key)
        assert (line in printed, printed.count("\n")) == (True, 1), drawn
        assert re.search(bar, drawn)
