"""Archiving and erasing combats."""

import gzip

import pytest
import redis
from click.testing import CliRunner

from events.store import INDEX
from service.cli import main
from service.runtime.local.folder import DataFolder
from tests.support.service import Service, eventually
from tests.system.operations.playing import Duel, next_event_id, post


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """One of its own, as these tests sweep it and fill it."""
    with Service(tmp_path_factory.mktemp("removal")) as running:
        yield running


@pytest.fixture
def store(service):
    with redis.Redis.from_url(DataFolder(service.data_dir).redis_url) as client:
        yield client


def run(service, *arguments, **details):
    env = {"CLASHLOG_URL": service.url, "CLASHLOG_API_KEY": service.key}
    return CliRunner().invoke(main, list(map(str, arguments)), env=env, catch_exceptions=False, **details)


def test_an_archived_combat_leaves_redis_and_can_be_imported_again(service, api, store, tmp_path):
    closed, running = Duel(api), Duel(api)
    closed.close(api)
    log = closed.export(api)
    assert run(service, "archive", "--all-closed", "--to", tmp_path).exit_code == 0
    [file] = tmp_path.glob(f"{closed.id}*")
    assert gzip.decompress(file.read_bytes()) == log
    assert store.keys(f"*{closed.id}*") == []
    assert store.zscore(INDEX, closed.id) is None
    assert (api.get(closed.path).status_code, api.get(running.path).status_code) == (404, 200)
    assert run(service, "import", file).exit_code == 0
    assert closed.export(api) == log
    assert run(service, "archive", closed.id, "--to", tmp_path).exit_code == 0


def test_only_a_closed_combat_whose_whole_log_was_saved_is_archived(service, api, tmp_path):
    duel = Duel(api)
    early = {"combat": duel.id, "receipt": duel.play_phase(api)["receipt"]}
    assert api.post("/v1/archivals", json=early).json()["code"] == "not_closed"
    assert "Close it first" in run(service, "archive", duel.id, "--to", tmp_path).output
    assert list(tmp_path.iterdir()) == []
    whole = {"combat": duel.id, "receipt": duel.close(api)["receipt"]}
    assert api.post("/v1/archivals", json=early).json()["code"] == "stale_receipt"
    assert post(api, "/v1/archivals", whole, key="k") == post(api, "/v1/archivals", whole, key="k")
    assert api.post("/v1/archivals", json=whole).status_code == 404
    assert api.post("/v1/archivals", json=early, headers={"Idempotency-Key": "k"}).status_code == 422


def test_an_archive_never_overwrites_another_log(service, api, tmp_path):
    duel, other = Duel(api), Duel(api)
    duel.close(api)
    (tmp_path / f"{duel.id}.jsonl.gz").write_bytes(other.export(api))
    assert "holds other events" in run(service, "archive", duel.id, "--to", tmp_path).output
    assert api.get(duel.path).status_code == 200


def test_an_erased_combat_is_gone_from_memory_disk_and_viewers(service, api, store):
    duel = Duel(api)
    with service.client(duel.gm_token) as master:
        assert master.post("/v1/erasures", json={"combat": duel.id}).status_code == 403
        assert run(service, "erase", duel.id, input="n\n").exit_code == 1
        with master.stream("GET", f"{duel.path}/stream", params={"after": 0}) as feed:
            lines = feed.iter_lines()
            next_event_id(lines)
            assert f"Erased combat {duel.id}" in run(service, "erase", duel.id, "--yes").output
            list(lines)  # It ends.
        assert master.post(f"{duel.path}/close").status_code in (401, 404)
    assert store.keys(f"*{duel.id}*") == []

    def on_disk():
        try:
            return any(duel.id.encode() in file.read_bytes() for file in service.data_dir.rglob("*.aof"))
        except FileNotFoundError:  # The rewrite took it away just now.
            return True

    eventually(lambda: not on_disk())
    assert "There is no combat" in run(service, "erase", duel.id, "--yes").output


def test_a_port_out_of_range_is_refused_and_not_wrapped_round(service):
    result = run(service, "erase", "0" * 20, "--yes", "--url", f"http://127.0.0.1:{service.port + 2**16}")
    assert "Invalid value for '--url'" in result.output


def test_a_repeated_opening_is_answered_when_redis_is_full(api, store):
    opened = post(api, "/v1/combats", {"ruleset": "malleus"}, key="before it filled")
    store.config_set("maxmemory", 1)
    try:
        assert post(api, "/v1/combats", {"ruleset": "malleus"}, key="before it filled") == opened
    finally:
        store.config_set("maxmemory", 0)


def test_erasing_works_when_redis_is_full(api, store):
    duel = Duel(api)
    store.config_set("maxmemory", 1)
    try:
        assert api.post(f"{duel.path}/close").status_code == 503
        assert post(api, "/v1/erasures", {"combat": duel.id}, key="room")["combat"] == duel.id
    finally:
        store.config_set("maxmemory", 0)
