"""The files in deploy/, as far as they can be run without a container engine or a booted systemd."""

import shutil
import socket
import ssl
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from ruamel.yaml import YAML

from service.cli.commands.serve import command as serve
from tests.support.needs import require_program
from tests.support.service import ROOT, Service, environment, eventually, free_port
from tests.system.operations.playing import Duel, next_event_id, post

DEPLOY = ROOT / "deploy"


def adapted(name, changes):
    text = (DEPLOY / name).read_text()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def proxy(service, tmp_path):
    """A TLS client of nginx, which runs deploy/nginx.conf with only its ports and paths changed."""
    nginx, port = require_program("nginx"), free_port()
    certify = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=clashlog "
        "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    )
    subprocess.run([require_program("openssl"), *certify.split()], cwd=tmp_path, check=True)
    changes = {
        "127.0.0.1:8000": f"127.0.0.1:{service.port}",
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/clashlog": tmp_path,
        "/var/log/nginx": tmp_path,
    }
    scratch = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log error.log; events {}\n"
        f"http {{ access_log access.log; {scratch}\n{adapted('nginx.conf', changes)} }}"
    )
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            eventually(lambda: process.poll() is not None or listening(port))
            trust = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
            with httpx.Client(
                base_url=f"https://127.0.0.1:{port}", verify=trust, trust_env=False, timeout=60
            ) as client:
                yield client
        finally:
            process.terminate()


@pytest.fixture
def service(tmp_path, redis_url):
    """One of its own, to be stopped behind the proxy."""
    with Service(tmp_path, redis_url=redis_url) as running:
        yield running


def test_nginx_passes_the_live_feed_on_at_once_and_logs_no_ticket(proxy, service, api, tmp_path):
    duel = Duel(api)
    ticket, seq = post(api, f"{duel.path}/tickets")["ticket"], api.get(duel.path).json()["seq"]
    query = {"ticket": ticket, "after": seq}
    with proxy.stream("GET", f"{duel.path}/stream", params=query) as feed:
        assert feed.status_code == 200
        proxy.headers["Authorization"] = f"Bearer {duel.gm_token}"
        duel.play_phase(proxy)
        assert next_event_id(feed.iter_lines()) == seq + 1
    assert proxy.get("/metrics").status_code == 404
    assert proxy.post("/v1/imports", content=b" " * 2**21).headers["Content-Type"].endswith("problem+json")

    service.stop()
    assert proxy.get(f"{duel.path}/stream", params=query).status_code == 502
    eventually(lambda: f'{duel.path}/stream" 502' in (tmp_path / "clashlog.log").read_text())
    assert not any(ticket.rpartition(".")[2] in log.read_text() for log in tmp_path.glob("*.log"))


def test_systemd_finds_nothing_wrong_with_the_unit(tmp_path):
    unit = tmp_path / "clashlog.service"
    unit.write_text(adapted(unit.name, {"/opt/clashlog/bin": Path(sys.executable).parent}))
    result = subprocess.run(
        [require_program("systemd-analyze"), "verify", unit], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert unit.name not in result.stderr  # An unknown key is only a warning.


def test_compose_gives_the_service_a_durable_redis_and_demands_a_key(tmp_path):
    plugin = shutil.which("docker") and not subprocess.run(["docker", "compose", "version"]).returncode
    compose = ["docker", "compose"] if plugin else [require_program("docker-compose")]

    def config(key):
        (tmp_path / "env").write_text(f"CLASHLOG_API_KEY={key}\n")
        command = [*compose, "--env-file", tmp_path / "env", "-f", DEPLOY / "compose.yaml", "config"]
        return subprocess.run(command, env=environment(), capture_output=True, text=True)

    assert "Set the operator key" in config("").stderr
    services = YAML(typ="safe").load(config("key").stdout)["services"]
    assert "--appendonly yes --appendfsync always" in " ".join(services["redis"]["command"])
    assert "ports" not in services["redis"]
    known = {"CLASHLOG_API_KEY", *(option.envvar for option in serve.params)}
    assert set(services["clashlog"]["environment"]) <= known
