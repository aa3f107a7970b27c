"""Logs leave one service and enter another, over HTTP."""

import gzip
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from events.log.files import export
from tests.support.fights import CAST, Evening, Forgery, verified
from tests.support.games import GAMES
from tests.support.service import Service, clashlog

_seeds = count(1000)


@pytest.fixture(scope="module")
def elsewhere(tmp_path_factory):
    """A second service, with a store of its own."""
    with Service(tmp_path_factory.mktemp("elsewhere")) as service, service.client() as client:
        yield client


def ok(answer):
    assert answer.is_success, answer.text
    return answer.json()


def refusal(answer):
    return answer.status_code, answer.json()["code"]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


class Hosted:
    """A fight on the service, in which bots play against a seat that is never there."""

    def __init__(self, api, game=GAMES[0]):
        bots = [{**fighter, "bot": "random", "dice": "server"} for fighter in CAST[1:]]
        opened = ok(api.post("/v1/combats", json={"ruleset": game, "combatants": [CAST[0], *bots]}))
        self.api, self.id, self.gm_token = api, opened["id"], opened["gm_token"]
        self.path = f"/v1/combats/{self.id}"
        self.seat = self.post("seats", name="Red", combatants=["astrid"])
        self.post("start")
        self.play()

    def post(self, route, **body):
        answer = ok(self.api.post(f"{self.path}/{route}", json=body))
        self.receipt = answer["receipt"]
        return answer

    def play(self):
        for _ in range(4):
            if ok(self.api.get(self.path))["status"] == "running":
                self.post("advance")

    def export(self, **details):
        answer = self.api.get(f"{self.path}/export", **details)
        assert answer.status_code == 200, answer.text
        return answer.content


def stranger():
    """A fight that no service has seen."""
    fight = Evening(GAMES[0], next(_seeds))
    fight.fork()
    fight.until_rolled()
    return fight


@pytest.mark.parametrize("game", GAMES)
def test_an_import_gives_the_same_state_audit_and_hashes(api, elsewhere, game):
    fight = Hosted(api, game)
    fight.post("undo", reason="Too hasty")
    fight.play()
    fight.post("close")
    data = fight.export()
    assert verified(data, fight.receipt).checks.dice.status == "passed"

    imported = ok(elsewhere.post("/v1/imports", content=data))
    assert (imported["id"], imported["receipt"], imported["outcome"]) == (fight.id, fight.receipt, "imported")
    for route in ("", "/contests", "/timeline"):
        assert ok(elsewhere.get(fight.path + route)) == ok(api.get(fight.path + route))
    for route in ("/export", f"/export?as={fight.seat['id']}"):
        there = elsewhere.get(fight.path + route)
        assert (there.status_code, there.content) == (200, api.get(fight.path + route).content)
    assert fight.id in [combat["id"] for combat in ok(elsewhere.get("/v1/combats"))["items"]]


def test_a_seat_exports_what_it_may_see_and_that_verifies(api):
    fight = Hosted(api)
    fight.post("seed")
    token = bearer(fight.seat["token"])
    data = fight.export(headers=token)
    assert data == fight.export(params={"as": fight.seat["id"]})
    shown = [line["event"] for line in Forgery(data).lines if "event" in line]
    assert shown == ok(api.get(f"{fight.path}/events?limit=1000", headers=token))["items"]
    report = verified(data, fight.receipt)
    assert (report.sound, report.checks.dice.status, report.withheld > 0) == (True, "passed", True)
    assert api.get(f"{fight.path}/export?as=gm", headers=token).status_code == 403


def test_no_export_holds_a_token_or_a_secret_seed(api):
    fight = Hosted(api)
    before = fight.export().decode()
    [seed] = [event["seed"] for event in fight.post("seed")["events"] if "seed" in event]
    assert not [
        secret for secret in (seed, fight.gm_token[21:], fight.seat["token"][21:]) if secret in before
    ]


def test_an_unfinished_fight_arrives_read_only_and_goes_on_by_fork(api, elsewhere):
    fight = Hosted(api)
    ok(elsewhere.post("/v1/imports", content=fight.export()))
    assert refusal(elsewhere.post(f"{fight.path}/undo")) == (409, "read_only")
    assert elsewhere.get(fight.path, headers=bearer(fight.gm_token)).status_code == 401

    fork = f"/v1/combats/{ok(elsewhere.post(f'{fight.path}/fork'))['id']}"
    for route in ("undo", "advance", "close"):
        ok(elsewhere.post(f"{fork}/{route}"))
    assert verified(elsewhere.get(f"{fork}/export").content, fight.receipt).sound


def test_importing_again_is_harmless_and_a_longer_log_extends(api):
    fight = stranger()
    short = fight.export()
    fight.close()
    resaved = gzip.compress(short.decode().replace("\n", "\r\n").encode("utf-16"))
    files = (resaved, short, fight.export(), short)
    outcomes = [ok(api.post("/v1/imports", content=data))["outcome"] for data in files]
    assert outcomes == ["imported", "unchanged", "extended", "unchanged"]
    assert api.get(f"/v1/combats/{fight.combat.table.id}/export").content == fight.export()


def test_of_imports_at_the_same_instant_one_writes(api):
    data = stranger().export()
    with ThreadPoolExecutor(4) as pool:
        outcomes = pool.map(lambda _: ok(api.post("/v1/imports", content=data))["outcome"], range(4))
    assert sorted(outcomes) == ["imported", "unchanged", "unchanged", "unchanged"]


def test_a_repeated_key_gets_the_first_answer(api):
    fight, key = stranger(), {"Idempotency-Key": "import-1"}
    first, again = (ok(api.post("/v1/imports", content=fight.export(), headers=key)) for _ in range(2))
    assert first == again
    fight.close()
    reused = api.post("/v1/imports", content=fight.export(), headers=key)
    assert refusal(reused) == (422, "idempotency_key_reused")


def test_an_import_never_replaces_a_history(api):
    fight = stranger()
    earlier = fight.export()
    fight.send("add_entropy", entropy="heads")
    ok(api.post("/v1/imports", content=fight.export()))
    other = Forgery(fight.export().replace(b'"heads"', b'"tails"')).rechained()
    assert refusal(api.post("/v1/imports", content=other)) == (409, "other_history")
    assert ok(api.post("/v1/imports", content=earlier))["outcome"] == "unchanged"


def test_an_import_cannot_play_in_a_combat_that_lives_here(api):
    fight = Hosted(api)
    fight.post("entropy", entropy="heads")
    log = Forgery(fight.export())
    assert ok(api.post("/v1/imports", content=log.as_edited()))["outcome"] == "unchanged"
    log.lines += json.loads(json.dumps(log.lines[-2:]))
    assert refusal(api.post("/v1/imports", content=log.rechained())) == (409, "played_here")


def test_a_bad_file_is_refused_whole_with_its_line(api):
    fight = stranger()
    log = Forgery(fight.export())
    last = log.lines[-1]["event"]
    last["round"] += 1
    line = f"Line {last['seq'] + 1}:"
    for data, expected, words in [
        (fight.export()[:-20], (400, "damaged_log"), line),
        (log.as_edited(), (400, "damaged_log"), line),
        (log.rechained(), (422, "unsound_log"), line),
        (fight.export(fight.seat), (422, "partial_log"), "seat's export"),
        (b"", (400, "not_a_log"), "empty"),
    ]:
        answer = api.post("/v1/imports", content=data)
        assert (refusal(answer), words in answer.json()["detail"]) == (expected, True)
    assert api.get(f"/v1/combats/{fight.combat.table.id}").status_code == 404


def test_only_the_operator_imports(api):
    answer = api.post("/v1/imports", content=stranger().export(), headers=bearer(Hosted(api).gm_token))
    assert answer.status_code == 403


def test_the_command_imports_a_folder_and_goes_on_past_a_bad_file(service, api, tmp_path):
    fight = stranger()
    (tmp_path / "a.jsonl").write_bytes(fight.export()[:-20])
    (tmp_path / "b.jsonl.gz").write_bytes(gzip.compress(fight.export()))
    result = clashlog("import", tmp_path, env={"CLASHLOG_URL": service.url, "CLASHLOG_API_KEY": service.key})
    assert result.returncode == 1
    assert "a.jsonl: refused. Line" in result.stderr
    assert f"imported: combat {fight.combat.table.id}" in result.stdout
    assert (
        export.parse(api.get(f"/v1/combats/{fight.combat.table.id}/export").content).records == fight.records
    )

    again = clashlog("import", tmp_path / "b.jsonl.gz", "--url", service.url, "--key", service.key)
    assert (again.returncode, "already there" in again.stdout) == (0, True)


def test_the_command_says_why_it_cannot_get_in(service, tmp_path):
    (tmp_path / "a.jsonl").write_bytes(stranger().export())
    assert "refuses the key" in clashlog("import", tmp_path, "--url", service.url, "--key", "wrong").stderr
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert "does not answer" in clashlog("import", tmp_path, "--url", url, "--key", "k").stderr
