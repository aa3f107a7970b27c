import codecs
import csv
import os
import signal

import duckdb
import pytest

from events.refusal import Refusal
from projections.analytics.rows import TABLES
from service.analytics import folder, workers
from service.analytics.sources import from_files
from tests.support.analyst import Numbered, run, save, sql
from tests.support.campaign import Campaign
from tests.support.combat import DUEL, ok
from tests.support.tenants import issue_key

NAMED = [{**DUEL[0], "name": "Åsa"}, {**DUEL[1], "name": "Győző"}]


def test_the_files_do_not_depend_on_the_number_of_cores(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "ROWS_IN_A_PART", 30)
    monkeypatch.setattr(workers, "EVENTS_AHEAD", 100)
    logs, written = save(tmp_path / "logs", *map(Numbered, range(1, 13))), []
    for cores in (1, 3):
        monkeypatch.setattr(workers, "cores_available", lambda cores=cores: cores)
        run("export", logs, "--format", "csv", "--out", out := tmp_path / str(cores))
        written.append({file.relative_to(out): file.read_bytes() for file in out.rglob("*.*")})
    assert written[0] == written[1]
    assert sql(out, "SELECT key FROM combats") == [(f"{n:020x}",) for n in range(1, 13)]


def _die(log):
    os.kill(os.getpid(), signal.SIGKILL)


def test_a_worker_that_is_killed_is_reported(tmp_path):
    refs = list(from_files([save(tmp_path, Numbered(1))], print))
    with pytest.raises(Refusal, match="ended before its work did"):
        list(workers.read_logs(refs, _die))


_CONNECTIONS = []


def _free_connections(log):
    _CONNECTIONS.clear()
    return log.header.combat


def test_workers_inherit_no_duckdb_connection_to_crash_on(tmp_path):
    refs = list(from_files([save(tmp_path, Numbered(1))], print))
    _CONNECTIONS.append(duckdb.connect(config={"threads": 4}))
    try:
        assert [made for _, made in workers.read_logs(refs, _free_connections)] == [f"{1:020x}"]
    finally:
        _CONNECTIONS.clear()


def test_csv_for_a_spreadsheet_has_a_byte_order_mark_and_plain_times(tmp_path):
    fights = [Numbered(n, NAMED) for n in (1, 2)]
    logs, out = save(tmp_path / "logs", *fights), tmp_path / "out"
    arguments = ("export", logs, "--format", "csv", "--out", out)
    run(*arguments, "--spreadsheet")
    fights[0].send("undo", to=fights[0].begun)
    run(*arguments, "--spreadsheet", save(logs, fights[0]))
    assert {file.read_bytes().count(codecs.BOM_UTF8) for file in out.glob("*/part-*")} == {1}
    for file in out.glob("combatants/*"):
        with file.open(encoding="utf-8-sig", newline="") as lines:
            cells = [(row["name"], row["time"]) for row in csv.DictReader(lines)]
        assert cells == [("Åsa", "2026-01-01 20:00:00.000"), ("Győző", "2026-01-01 20:00:00.000")]

    run("export", logs, "--out", tmp_path / "parquet")
    for table in ("combats", "rolls"):
        query = f"FROM all_{table} ORDER BY key"
        assert sql(out, query) == sql(tmp_path / "parquet", query)
    assert "written with --spreadsheet" in run(*arguments, status=1).stderr
    assert "needs --format csv" in run("export", logs, "--spreadsheet", status=2).stderr


@pytest.mark.parametrize(
    ("format", "damage"),
    [
        ("parquet", lambda data: data[:-30]),
        ("jsonl", lambda data: data[:-30]),
        ("csv", lambda data: data[:-30]),
        ("csv", lambda data: data.replace(b",", b";")),
    ],
)
def test_a_refresh_refuses_to_copy_an_altered_part(format, damage, tmp_path):
    logs, out = save(tmp_path / "logs", Numbered(1), Numbered(2)), tmp_path / "out"
    run("export", logs, "--format", format, "--out", out)
    [file] = out.glob("rolls/*")
    file.write_bytes(damage(file.read_bytes()))
    result = run("export", logs / f"{1:020x}.jsonl", "--format", format, "--out", out, status=1)
    assert f"{file} is not as it was exported" in result.stderr
    assert len(list(out.glob("*/part-*"))) == len(TABLES)


def test_campaigns_are_exported_and_counted_apart(api, service, tmp_path):
    token = issue_key(api, "open")["token"]
    with service.client(token) as tenant:
        own, foreign = Campaign(tenant), Campaign(api)
        fight = own.fight()
        ok(tenant.post("/v1/imports", content=foreign.get("export").content))
    for key, campaigns in ((token, [own.id, foreign.id]), (own.gm_token, [own.id])):
        out = tmp_path / str(len(campaigns))
        printed = run("export", "--url", service.url, "--key", key, "--out", out).stdout
        assert printed.splitlines() == [
            f"Combats in {out}: 1 written, 0 unchanged, 0 removed.",
            f"Campaigns: {len(campaigns)} written, 0 unchanged, 0 removed.",
        ]
        assert set(sql(out, "SELECT key FROM campaigns")) == {(id,) for id in campaigns}
        assert sql(out, "SELECT key, campaign FROM campaign_fights") == [(fight.id, own.id)]

    run("export", "--url", service.url, "--key", own.gm_token, "--format", "logs", "--out", tmp_path / "logs")
    assert "Campaigns: 0 written, 1 unchanged" in run("export", tmp_path / "logs", "--out", out).stdout
