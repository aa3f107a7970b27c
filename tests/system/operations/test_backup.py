"""A backup of a running service, restored into another folder, plays on as the original does."""

import gzip
import json
import stat
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from redis import Redis

from events.store import keys_of
from service.cli import main
from service.runtime.durability import redis_warnings
from service.runtime.local.folder import DataFolder
from tests.support.service import Service, eventually, free_port
from tests.system.faults.servers import Server
from tests.system.operations.playing import Duel, post


def run(*arguments):
    unset = {"CLASHLOG_REDIS_URL": None}
    return CliRunner().invoke(main, list(map(str, arguments)), env=unset, catch_exceptions=False)


def parts_of(backup):
    return [json.loads(line) for line in gzip.decompress(backup.read_bytes()).splitlines()]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    with Service(folder / "data") as service, service.client() as api:
        closed, duel = Duel(api), Duel(api)
        closed.close(api)
        duel.play_phase(api)
        seat = post(api, f"{duel.path}/seats", {"name": "Late"}, key="late")
        reader = post(api, "/v1/keys", {"name": "reports", "scope": "read"})
        file = folder / "backup.gz"
        assert run("backup", file, "--data-dir", service.data_dir).output == "Combats saved: 2\n"
        url = DataFolder(service.data_dir).redis_url
        yield SimpleNamespace(
            redis_url=url, api=api, closed=closed, duel=duel, seat=seat, reader=reader, file=file
        )


def test_a_restored_service_has_the_same_logs_tokens_and_retries(original, tmp_path):
    duel = original.duel
    assert stat.S_IMODE(original.file.stat().st_mode) == 0o600
    assert "restored: 2." in run("restore", original.file, "--data-dir", tmp_path).output
    with Service(tmp_path) as service, service.client() as api:
        assert api.get("/v1/combats").json() == original.api.get("/v1/combats").json()
        assert original.closed.export(api) == original.closed.export(original.api)
        assert duel.export(api) == duel.export(original.api)
        assert post(api, f"{duel.path}/seats", {"name": "Late"}, key="late") == original.seat
        for token in (duel.seat_token, original.reader["token"]):
            with service.client(token) as client:
                assert client.get(duel.path).status_code == 200
        with service.client(duel.gm_token) as master:
            duel.play_phase(master)
        later = duel.export(api)

        api.delete(f"/v1/keys/{original.reader['id']}").raise_for_status()
        post(api, "/v1/erasures", {"combat": original.closed.id})
        assert (
            "restored: 1. Already there: 1." in run("restore", original.file, "--data-dir", tmp_path).output
        )
        assert duel.export(api) == later
        with service.client(original.reader["token"]) as revoked:
            assert revoked.get(duel.path).status_code == 401
        # The seed came too, so closing can reveal it.
        assert "seed_revealed" in [event["type"] for event in duel.close(api)["events"]]
    assert run("backup", tmp_path / "again.gz", "--data-dir", tmp_path).output == "Combats saved: 2\n"


def test_a_backup_moves_combats_onto_a_cluster_and_off_it_again(original, tmp_path):
    with Server(tmp_path / "node", "--cluster-enabled", "yes", "--cluster-port", free_port()) as node:
        node("CONFIG", "SET", "cluster-announce-ip", "127.0.0.1")
        node("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        eventually(lambda: b"cluster_state:ok" in node("CLUSTER", "INFO"))
        cluster = ("--redis-url", node.url, "--redis-cluster")
        assert "restored: 2." in run("restore", original.file, *cluster).output
        assert b"expires=0" in node("INFO", "keyspace")
        run("backup", tmp_path / "again.gz", *cluster)
        node("CONFIG", "SET", "appendfsync", "no")
        [doubt] = redis_warnings(node.url, cluster=True)
        assert f"127.0.0.1:{node.port} answers before" in doubt
    assert parts_of(tmp_path / "again.gz") == parts_of(original.file)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_unzipped_backup_can_be_read(original, tmp_path, encoding):
    text = gzip.decompress(original.file.read_bytes()).decode()
    (tmp_path / "plain").write_text(text + "\n", encoding, newline="\r\n")
    assert run("restore", tmp_path / "plain", "--check").output == "The backup is whole. Combats: 2\n"


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda lines: gzip.compress(b"".join(lines))[:-30], "is damaged"),
        (lambda lines: b"".join(lines[:-1]), "cut off"),
        (lambda lines: b"".join(lines[:1] + lines[2:]), "should hold 2 combats"),
        (lambda lines: b"".join(lines).replace(b"Astrid", b"Ingrid"), "line 2 do not match their hashes"),
        (lambda lines: b"".join(lines + lines), "line 5 is out of place"),
        (lambda lines: b'{"format":"clashlog"}\n', "use `clashlog import`"),
        (lambda lines: b"", "does not begin as a backup"),
    ],
)
def test_a_spoilt_backup_is_refused_before_anything_is_written(original, tmp_path, spoil, complaint):
    (tmp_path / "spoilt").write_bytes(spoil(gzip.decompress(original.file.read_bytes()).splitlines(True)))
    result = run("restore", tmp_path / "spoilt", "--data-dir", tmp_path / "data")
    assert result.exit_code == 1
    assert complaint in result.output
    assert not (tmp_path / "data").exists()


def test_a_failed_backup_leaves_the_last_one_alone(tmp_path):
    (tmp_path / "backup").write_text("yesterday")
    assert "There is no store" in run("backup", tmp_path / "backup", "--data-dir", tmp_path / "typo").output
    assert "Redis failed" in run("backup", tmp_path / "backup", "--redis-url", f"unix://{tmp_path}/no").output
    assert [file.read_text() for file in tmp_path.iterdir()] == ["yesterday"]


def test_a_backup_holds_no_record_of_a_request_whose_events_it_lacks(original, tmp_path):
    """As when a command is stored while the backup is being made."""
    key = keys_of(original.duel.id).requests
    with Redis.from_url(original.redis_url) as redis:
        records = {field.decode(): value.decode() for field, value in redis.hgetall(key).items()}
        redis.hset(key, "later", json.dumps(["digest", 10_000, 10_001, ""]))
        run("backup", tmp_path / "backup.gz", "--redis-url", original.redis_url)
        redis.hdel(key, "later")
    [saved] = [part for part in parts_of(tmp_path / "backup.gz") if part.get("id") == original.duel.id]
    assert (saved["requests"], any(records.values())) == (records, True)
