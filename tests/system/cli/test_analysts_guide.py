"""The examples of docs/analytics.md run, and the schema in docs/tables.md is the one that is written."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from projections.analytics.columns import columns_of
from projections.analytics.rows import TABLES, EventRow, FighterRow
from tests.support.analyst import sql
from tests.support.combat import ok
from tests.support.duel import Duel
from tests.support.service import ROOT, Service, environment

GUIDE = (ROOT / "docs/analytics.md").read_text("utf-8")
SCHEMA = (ROOT / "docs/tables.md").read_text("utf-8")


def test_the_examples_run(tmp_path):
    def run(language, *interpreter):
        script = "\n".join(re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL))
        ran = subprocess.run(
            [*interpreter, "-c", script], cwd=tmp_path, env=env, capture_output=True, text=True
        )
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    with Service(tmp_path / "data") as service, service.client() as api:
        duel = Duel(api)
        ok(duel.correct("astrid", modifier=2))
        duel.phase(astrid=8, damage=(6, 5))
        key = ok(api.post("/v1/keys", json={"name": "Analyst", "scope": "read"}))["token"]
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        env = environment({"URL": service.url, "KEY": key, "PATH": path, "no_proxy": "*"})
        printed = run("bash", "bash", "-e")

    assert re.search(r"name +damage\nBjörn +9\n", printed)
    [modifiers] = (json.loads(line) for line in printed.splitlines() if line.startswith("["))
    assert [tuple(it.values()) for it in modifiers] == [("malleus", "GM", "game master's modifier", 1, 1)]
    assert "Björn" in (tmp_path / "season.html").read_text("utf-8")
    assert "tables: 0 written, 1 unchanged" in printed
    assert sql(tmp_path / "shared", "SELECT name LIKE 'anon-%', amount FROM damage") == [(True, 9)]
    assert re.search(r"miss +│ +1 .*win +│ +1", run("python", sys.executable), re.DOTALL)


def documented(heading):
    section = SCHEMA.split(f"\n## {heading}\n")[1].split("\n#")[0]
    lines = re.findall(r"^\| (`.*?) \| (\w+) \|", section, re.MULTILINE)
    return {name: kind for names, kind in lines for name in re.findall(r"\w+", names)}


@pytest.mark.parametrize(("table", "shape"), TABLES.items())
def test_every_column_is_documented(table, shape):
    told = documented("Every table") | documented(table)
    if issubclass(shape, EventRow):
        told |= documented("Every table of events")
    if issubclass(shape, FighterRow):
        told |= documented("Every table of a fighter")
    assert told == {column.name: column.kind for column in columns_of(shape)}
