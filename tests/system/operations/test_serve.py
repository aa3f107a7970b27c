"""Starting and stopping the service, and what it says when it cannot start."""

import json
import os
import socket
import stat
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
import redis
from click.testing import CliRunner

from service.cli import SUBCOMMANDS, main
from service.runtime.durability import redis_warnings
from service.runtime.local.folder import DataFolder
from service.runtime.local.server import PrivateRedis
from tests.support.service import Service, clashlog, eventually, free_port
from tests.system.operations.playing import Duel, next_event_id, the_one_line
from tests.system.operations.processes import all_ended, descendants

OWN_KEY = {"CLASHLOG_API_KEY": ""}


def test_a_first_start_makes_a_key_and_a_demo_that_the_next_start_keeps(tmp_path):
    folder = tmp_path / "größe #1 %41" / ("long" * 30)
    with Service(folder, "--demo", env=OWN_KEY) as service:
        greeting = service.output
        link = parse_qs(urlsplit(greeting.split()[-1]).fragment)
        with service.client(link["token"][0]) as master:
            assert master.get(f"/v1/combats/{link['combat'][0]}").json()["status"] == "running"
    assert stat.S_IMODE((folder / "operator.key").stat().st_mode) == 0o600
    with service, service.client() as api:
        assert service.output == greeting
        assert len(api.get("/v1/combats").json()["items"]) == 1
        assert len(api.get("/v1/campaigns").json()["items"]) == 1
        api.delete(f"/v1/combats/{link['combat'][0]}").raise_for_status()
    with service:
        assert service.output.split()[-1] == greeting.split()[-1].partition("&")[0]


def test_each_request_is_one_json_line_with_no_token(service, api):
    duel = Duel(api)
    with service.client(duel.seat_token) as player:
        player.get(duel.path, headers={"X-Request-Id": duel.id})
        player.get(f"{duel.path}/{duel.gm_token}", params={"ticket": duel.seat_token})
    eventually(lambda: service.log.count(f'"combat":"{duel.id}"') == 4)
    [entry] = [e for e in map(json.loads, service.log.splitlines()) if e.get("request_id") == duel.id]
    assert (entry["level"], entry["combat"], entry["status"]) == ("info", duel.id, 200)
    assert not any(
        secret in service.log + service.output for secret in (service.key, duel.seat_token, duel.gm_token)
    )


def test_a_shutdown_finishes_requests_and_does_not_wait_for_viewers(tmp_path):
    with Service(tmp_path) as service, service.client() as api:
        duel, children = Duel(api), descendants(service.pid)
        with (
            api.stream("GET", f"{duel.path}/stream", params={"after": 0}) as feed,
            socket.create_connection(("127.0.0.1", service.port), timeout=60) as slow,
        ):
            lines = feed.iter_lines()
            next_event_id(lines)
            head = f"POST {duel.path}/close HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {service.key}\r\n"
            slow.sendall(f"{head}Content-Length: 2\r\nExpect: 100-continue\r\n\r\n".encode())
            assert b"100 Continue" in slow.recv(1000)
            service.process.terminate()
            with suppress(httpx.TransportError):
                list(lines)  # The feed is ended while the other request is still under way.
            slow.sendall(b"{}")
            assert b"200 OK" in slow.recv(1000)
        assert service.process.wait(60) == 0
    assert '"level":"error"' not in service.log
    eventually(lambda: all_ended(children))


def test_a_busy_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = clashlog("serve", env={"CLASHLOG_PORT": str(port), "CLASHLOG_DATA_DIR": str(tmp_path)})
    assert f"Port {port} on 127.0.0.1 is in use" in the_one_line(result)


def test_a_locked_data_folder_gets_one_line(tmp_path):
    with DataFolder(tmp_path).locked():
        result = clashlog("serve", "--port", 0, "--data-dir", tmp_path)
    assert f"in use by process {os.getpid()}" in the_one_line(result)


def test_an_old_server_and_nowhere_to_fetch_one_get_one_line(tmp_path):
    old = tmp_path / "redis-server"
    old.write_text("#!/bin/sh\necho Redis server v=6.2.0\n")
    old.chmod(0o755)
    bare = {
        "PATH": str(tmp_path),
        "XDG_CACHE_HOME": str(tmp_path),
        "CLASHLOG_CONDA_CHANNEL": (tmp_path / "nothing").as_uri(),
    }
    result = clashlog("serve", "--port", 0, "--data-dir", tmp_path / "data", env=bare)
    assert "no redis-server or valkey-server 7+ on PATH, and fetching one failed" in the_one_line(result)


def test_a_damaged_store_gets_one_line(tmp_path):
    folder = DataFolder(tmp_path)
    with PrivateRedis(folder):
        pass
    next(folder.redis.rglob("*.incr.aof")).write_text("not a command\n")
    assert "server.log" in the_one_line(clashlog("serve", "--port", 0, "--data-dir", tmp_path))


@pytest.mark.parametrize(
    ("flags", "key", "complaint"),
    [
        (["--redis-url", "localhost"], "k", "--redis-url cannot be used"),
        (["--cors-origin", "https://example.org/table"], "k", "with no path"),
        (["--public-url", "example.org"], "k", "should look like https://"),
        (["--workers", "0"], "k", "--workers"),
        ([], "två ord", "not plain ASCII"),
        ([], " , ", "holds no operator key"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, flags, key, complaint):
    result = clashlog("serve", "--port", 0, "--data-dir", tmp_path, *flags, env={"CLASHLOG_API_KEY": key})
    assert result.returncode != 0
    assert complaint in result.stderr
    assert "Traceback" not in result.stderr


def test_an_outside_redis_that_could_lose_a_combat_is_warned_of(tmp_path):
    with PrivateRedis(DataFolder(tmp_path)) as server, redis.Redis.from_url(server.url) as client:
        assert redis_warnings(server.url) == []
        client.config_set("appendfsync", "everysec")
        assert "appendfsync always" in redis_warnings(server.url)[0]
        client.config_set("appendonly", "no", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru")
        with Service(tmp_path, redis_url=server.url) as service:
            assert "appendonly yes" in service.log
            assert "maxmemory-policy noeviction" in service.log


def test_the_service_starts_while_its_redis_is_away(tmp_path):
    url = f"redis://:hunter2@127.0.0.1:{free_port()}"
    with Service(tmp_path, redis_url=url) as service, service.client() as api:
        assert api.get("/readyz").status_code == 503
        assert "clashlog_store_up 0.0" in api.get("/metrics").text
    assert "could not be checked" in service.log
    assert "hunter2" not in service.log


def test_help_lists_every_command():
    result = CliRunner().invoke(main, ["--help"], catch_exceptions=False)
    assert all(f"\n  {name} " in result.output for name in SUBCOMMANDS)
