import csv
import gzip
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from msgspec import structs

from events.log.chain import GENESIS, seal
from events.log.files import export
from events.log.play import Rolled
from events.names import one_line
from projections.analytics.rows import TABLES
from service.analytics import folder, remote
from service.analytics.formats import FORMATS
from tests.support.analyst import Numbered, log_of, run, save, sql
from tests.support.combat import DUEL, Combat
from tests.support.service import free_port

SECRET = "a secret for the tests"
AWKWARD = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "'quoted", 'a "b",\r\n=c', "NULL", "Þóra 龍"]


def everything(tables):
    return {table: sql(tables, f"FROM all_{table} ORDER BY key") for table in TABLES}


def parts(tables):
    return {file: file.stat().st_mtime_ns for file in tables.glob("*/part-*")}


def awkward_fight(number):
    extra = {"side": "red", "preset": "bandit", "dormant": True}
    # A name is trimmed and put on one line. An external id is kept as it is given.
    extras = [extra | {"name": text, "external_id": text} for text in AWKWARD]
    return Numbered(number, [*DUEL, *extras], name="=cmd()", tags=["=tag", 'it\'s "so", \\ né'])


@pytest.mark.parametrize("format", FORMATS)
def test_a_refresh_equals_a_new_export_and_leaves_other_parts_alone(format, tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "ROWS_IN_A_PART", 30)
    fights = [Numbered(1), awkward_fight(2), *map(Numbered, range(3, 8))]
    logs, out = save(tmp_path / "logs", *fights), tmp_path / "it's [out]"
    arguments = ("export", logs, "--format", format, "--out", out)
    run(*arguments)
    before = parts(out)
    assert "0 written, 7 unchanged" in run(*arguments).stdout
    assert parts(out) == before

    fights[0].send("undo", to=fights[0].begun)
    save(logs, fights[0], Numbered(8))
    (logs / f"{7:020x}.jsonl").unlink()
    assert "2 written, 5 unchanged, 1 removed" in run(*arguments).stdout
    assert parts(out).items() & before.items()
    assert len(parts(out)) == len(TABLES) * len(folder.read_manifest(out).parts)
    run("export", logs, "--out", tmp_path / "anew")
    assert everything(out) == everything(tmp_path / "anew")


def test_keep_holds_on_to_combats_that_are_gone(tmp_path):
    run("export", save(tmp_path / "a", Numbered(1)), "--out", tmp_path / "out")
    run("export", save(tmp_path / "b", Numbered(2)), "--out", tmp_path / "out", "--keep")
    assert sql(tmp_path / "out", "SELECT count(*) FROM combats") == [(2,)]


def test_a_lost_part_is_written_again(tmp_path):
    logs, out = save(tmp_path / "logs", Numbered(1)), tmp_path / "out"
    run("export", logs, "--out", out)
    next(out.glob("rolls/*")).unlink()
    assert "is missing" in run("stats", out, status=1).stderr
    assert "1 written" in run("export", logs, "--out", out).stdout
    assert len(parts(out)) == len(TABLES)


def test_no_csv_cell_is_a_formula(tmp_path):
    run("export", save(tmp_path / "logs", awkward_fight(1)), "--format", "csv", "--out", tmp_path / "out")
    for table in ("combats", "combatants"):
        with next(tmp_path.glob(f"out/{table}/*")).open(newline="", encoding="utf-8") as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    read_back = sql(tmp_path / "out", "SELECT name, external_id FROM combatants ORDER BY seq")[2:]
    assert read_back == [(one_line(text), text) for text in AWKWARD]


def test_pseudonyms_are_stable_keyed_and_leave_no_name(tmp_path):
    fights = [
        Numbered(n, [{**DUEL[0], "external_id": "astrid@mail"}, DUEL[1]], name="Astrid's") for n in (1, 2)
    ]
    fights[0].send("raise_dispute", note="Astrid cheats", round=1)
    fights[0].send("undo", to=fights[0].begun, reason="Astrid asked")
    logs = save(tmp_path / "logs", *fights)
    names = []
    for out, secret in (("a", SECRET), ("b", SECRET), ("c", SECRET.upper())):
        run("export", logs, "--format", "jsonl", "--pseudonyms", secret, "--out", tmp_path / out)
        names.append(set(sql(tmp_path / out, "SELECT name FROM rolls")))
    assert (len(names[0]), names[0], names[0] & names[2]) == (2, names[1], set())
    written = "".join(file.read_text().lower() for file in (tmp_path / "a").rglob("*.json*"))
    assert not [word for word in ("astrid", "bjorn", "björn", '"red"', SECRET) if word in written]
    careless = run("export", logs, "--format", "jsonl", "--out", tmp_path / "a", status=1)
    assert "other --pseudonyms" in careless.stderr


def test_logs_as_people_save_them_and_the_longest_of_two(tmp_path):
    logs, longer = save(tmp_path / "logs", Numbered(1)), Numbered(1)
    longer.send("undo")
    (logs / "later.jsonl.gz").write_bytes(gzip.compress(log_of(longer)))
    (logs / "NOTEPAD.JSONL").write_bytes(log_of(Numbered(2)).decode().replace("\n", "\r\n").encode("utf-16"))
    (logs / "._twin.jsonl").write_bytes(b"\0\5")
    run("export", logs, "--format", "jsonl", "--out", logs / "tables")
    assert "2 unchanged" in run("export", logs, "--format", "jsonl", "--out", logs / "tables").stdout
    assert sql(logs / "tables", "SELECT count(*) FROM undos") == [(1,)]


def test_a_bad_log_is_named_and_does_not_stop_the_others(api, tmp_path):
    logs, combat, odd = save(tmp_path / "logs", Numbered(1)), Combat(api), Numbered(4)
    (logs / "cut.jsonl").write_bytes(log_of(Numbered(2))[:-40])
    (logs / "empty.jsonl").touch()
    (logs / "seat.jsonl").write_bytes(combat.get("export", combat.seat("astrid")["token"]).content)
    events = [structs.replace(e, combatant="nobody") if isinstance(e, Rolled) else e for e in odd.events]
    (logs / "odd.jsonl").write_bytes(export.write(seal(events, GENESIS), odd.combat.table.id, "malleus"))
    result = run("export", logs, "--out", tmp_path / "out", status=1)
    assert "1 written" in result.stdout
    for complaint in ("cut.jsonl: left out. Line", "is empty", "a seat's export", "do not fit together"):
        assert complaint in result.stderr


def test_a_saved_log_is_replaced_only_by_its_continuation(tmp_path):
    fight, out = Numbered(1), tmp_path / "out"
    early = save(tmp_path / "early", fight)
    run("export", early, "--format", "logs", "--out", out)
    fight.send("undo")
    run("export", save(tmp_path / "late", fight), "--format", "logs", "--out", out)
    assert "does not continue" in run("export", early, "--format", "logs", "--out", out, status=1).stderr
    assert [file.read_bytes() for file in out.iterdir()] == [log_of(fight)]


def test_a_folder_that_is_not_ours_or_is_busy_is_left_alone(tmp_path):
    logs = save(tmp_path / "logs", Numbered(1))
    (tmp_path / "rolls").mkdir()
    assert "no export made" in run("export", logs, "--out", tmp_path, status=1).stderr
    with folder.locked(tmp_path / "out"):
        assert "Another export" in run("export", logs, "--out", tmp_path / "out", status=1).stderr


def test_a_game_masters_token_exports_his_own_combat(api, service, tmp_path):
    combat, _ = Combat(api), Combat(api)
    run("export", "--url", service.url, "--key", combat.gm_token, "--out", tmp_path)
    assert sql(tmp_path, "SELECT key FROM combats") == [(combat.id,)]


def test_a_wrong_key_or_address_is_explained(service, tmp_path):
    def complaint(url, status):
        return run("export", "--url", url, "--key", "wrong", "--out", tmp_path, status=status).stderr

    assert "refuses the key" in complaint(service.url, 1)
    assert "does not answer" in complaint(f"http://127.0.0.1:{free_port()}", 1)
    assert "Give the service's address" in complaint(service.url.replace("http", "ftp"), 2)
    assert list(tmp_path.iterdir()) == []


@contextmanager
def scripted(answers):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = answers.pop(0)
            self.send_response(status)
            self.send_header("Retry-After", "3")
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_it_waits_when_told_to_and_fetches_only_what_has_changed(tmp_path, monkeypatch):
    waits, fight = [], Numbered(1)
    monkeypatch.setattr(remote, "sleep", waits.append)
    item = {"id": fight.combat.table.id, "receipt": fight.records[-1].hash, "seq": fight.combat.seq}
    empty, page = (
        json.dumps(it).encode() for it in ({"items": [], "next": 5}, {"items": [item], "next": None})
    )
    no_campaigns = (404, b'{"code": "not_found", "detail": "Not found"}')  # as release 0.1.0 answers
    answers = [(429, b""), (200, empty), (200, page), no_campaigns, (503, b"<html>"), (200, log_of(fight))]
    answers += [(200, page), no_campaigns]
    with scripted(answers) as url:
        arguments = ("export", "--url", url, "--key", "key", "--out", tmp_path)
        assert "1 written" in run(*arguments).stdout
        assert "1 unchanged" in run(*arguments).stdout
        assert (waits, answers) == ([3, 3], [])
        answers += [(503, b"")] * remote.MAX_TRIES
        assert "still answers 503" in run(*arguments, status=1).stderr
    assert sql(tmp_path, "SELECT count(*) FROM combats") == [(1,)]
