"""The machine around the service: its locale, its disk and its proxy settings."""

import re
import shlex
import shutil
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest
import redis
from click.testing import CliRunner
from litestar.testing import TestClient

from events.store import cause_of
from service.cli import main
from service.http.app import create_app
from service.runtime.client import client_for
from service.runtime.local import Unready
from service.runtime.local.folder import DataFolder
from service.runtime.local.server import PrivateRedis
from service.runtime.settings import Settings
from tests.support.combat import refused
from tests.support.service import ROOT, Service, clashlog
from tests.system.operations.playing import Duel, the_one_line


def stand_in_server(tmp_path, monkeypatch, script):
    """Put a shell script on PATH as `redis-server`."""
    program = tmp_path / "redis-server"
    program.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo v=8.0.0 && exit\n{script}\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")


def why_it_does_not_start(folder):
    with pytest.raises(Unready) as raised, PrivateRedis(DataFolder(folder)):
        pass
    return raised.value.detail


def test_the_private_redis_runs_in_the_c_locale(tmp_path, monkeypatch):
    """Redis 8 exits in a locale that is not installed. The Redis that CI has does not."""
    monkeypatch.setenv("LANG", "xx_XX.UTF-8")
    monkeypatch.setenv("LC_ALL", "xx_XX.UTF-8")
    with PrivateRedis(DataFolder(tmp_path / "real")):
        pass
    stand_in_server(tmp_path, monkeypatch, 'echo "locale $LC_ALL"')
    assert why_it_does_not_start(tmp_path / "data").endswith("locale C")


def test_a_full_disk_is_named_from_the_servers_log(tmp_path, monkeypatch):
    said = "echo 'Error writing to the AOF file: No space left on device'; echo Exiting..."
    stand_in_server(tmp_path, monkeypatch, said)
    assert "is full" in why_it_does_not_start(tmp_path / "data")
    stand_in_server(tmp_path, monkeypatch, "echo Something else")
    assert "is full" not in why_it_does_not_start(tmp_path / "data")


def test_a_full_disk_is_named_when_the_server_could_not_even_log(tmp_path, monkeypatch):
    stand_in_server(tmp_path, monkeypatch, "exit 1")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    assert f"The disk that holds {tmp_path}/data/redis is full" in why_it_does_not_start(tmp_path / "data")


def test_a_full_disk_is_named_to_the_caller(tmp_path, monkeypatch):
    folder = DataFolder(tmp_path)
    settings = Settings(redis_url=folder.redis_url, private_store=tmp_path, operator_keys=("key",))
    with TestClient(create_app(settings)) as api:
        assert "did not answer" in refused(api.get("/readyz"), 503, "store_away")["detail"]
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
        assert "disk is full" in refused(api.get("/readyz"), 503, "store_away")["detail"]


def test_an_outside_redis_with_a_full_disk_is_named():
    error = redis.ResponseError("MISCONF Errors writing to the AOF file: No space left on device")
    assert "disk" in cause_of(error)


@pytest.mark.parametrize("torn", [b"", b"*1\r\n$5\r\nMULTI\r\n*7\r\n$4\r\nXA"], ids=["between", "within"])
def test_the_hint_for_a_file_that_ends_in_zeros_repairs_it(tmp_path, torn):
    folder = tmp_path / "a folder"
    with Service(folder) as service, service.client() as api:
        duel = Duel(api)
        log = duel.export(api)
    with next(folder.rglob("*.incr.aof")).open("ab") as aof:
        aof.write(torn + bytes(100_000))
    hint = the_one_line(clashlog("serve", "--port", 0, "--data-dir", folder))
    assert "ends in zeros" in hint
    subprocess.run(shlex.split(hint.split("`")[1]), check=True)
    with service, service.client() as api:
        assert duel.export(api) == log
        duel.play_phase(api)


@pytest.fixture
def proxied(monkeypatch):
    """The URLs that a proxy, which every proxy variable names, has been asked for."""
    asked = []

    class Proxy(BaseHTTPRequestHandler):
        def refuse(self):
            asked.append(self.path)
            self.send_error(502)

        do_GET = do_POST = refuse

    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        for name in ("http_proxy", "https_proxy", "all_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.server_port}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        yield asked
        proxy.shutdown()


def test_no_command_sends_the_key_to_a_proxy_for_this_machine(proxied, tmp_path):
    with Service(tmp_path / "data") as service, service.client() as api:
        duel = Duel(api)
        duel.close(api)
        for arguments in (
            ["stats"],
            ["export", "--format", "logs", "--out", tmp_path / "logs"],
            ["archive", duel.id, "--to", tmp_path / "shelf"],
            ["import", tmp_path / "shelf"],
            ["erase", duel.id, "--yes"],
        ):
            env = {"CLASHLOG_URL": service.url, "CLASHLOG_API_KEY": service.key}
            result = CliRunner().invoke(main, list(map(str, arguments)), env=env)
            assert result.exit_code == 0, result.output
    assert proxied == []


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST", "127.1"])
def test_this_machine_is_known_by_its_other_names(proxied, service, host):
    with client_for(f"http://{host}:{service.port}", service.key, seconds=60) as client:
        assert client.get("/healthz").status_code == 200
    assert proxied == []


def test_another_machine_is_reached_through_the_proxy(proxied):
    with client_for("http://clashlog.invalid/base", "key", seconds=60) as client:
        client.get("/healthz")
    assert proxied == ["http://clashlog.invalid/base/healthz"]


def test_the_documented_backup_has_the_environment_of_the_systemd_unit():
    unit = re.search(r"^Environment=(.+)", (ROOT / "deploy/clashlog.service").read_text(), re.MULTILINE)
    command = re.search(r"runuser[^`]+", (ROOT / "docs/operations.md").read_text("utf-8"))
    assert set(unit[1].split()) <= set(command[0].split())
