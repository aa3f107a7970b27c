"""`--root-path` behind a real nginx, set up as the manual says, and `--frame-ancestors`."""

import re
import subprocess
from contextlib import suppress
from urllib.parse import urljoin

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.combat import DUEL, ok
from tests.support.needs import require_program
from tests.support.service import ROOT, Service, clashlog, eventually, free_port

TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@pytest.fixture(scope="module")
def port():
    return free_port()


@pytest.fixture(scope="module")
def service(tmp_path_factory, redis_url, port):
    flags = ("--root-path", "/clashlog/", "--frame-ancestors", f"http://localhost:{port}")
    with Service(tmp_path_factory.mktemp("service"), *flags, redis_url=redis_url) as running:
        yield running


@pytest.fixture(scope="module")
def url(tmp_path_factory, service, port):
    """The service's address through nginx, which also serves `/vtt`, a page with a frame."""
    folder = tmp_path_factory.mktemp("nginx")
    [locations] = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/operations.md").read_text(), re.DOTALL)
    (folder / "nginx.conf").write_text(f"""
        daemon off; pid nginx.pid; events {{}}
        http {{
            access_log off; {" ".join(f"{it}_temp_path {it};" for it in TEMPORARY)}
            upstream clashlog {{ server 127.0.0.1:{service.port}; }}
            server {{
                listen 127.0.0.1:{port}; proxy_http_version 1.1; proxy_set_header Host $http_host;
                {locations}
                location /vtt {{ default_type text/html; return 200 "<iframe></iframe>"; }}
                location / {{ return 404; }}
            }}
        }}""")
    address = f"http://127.0.0.1:{port}/clashlog"

    def is_up():
        with suppress(httpx.TransportError):
            return httpx.get(f"{address}/healthz", trust_env=False).is_success

    command = [require_program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
    with subprocess.Popen(command) as nginx:
        try:
            eventually(is_up)
            yield address
        finally:
            nginx.terminate()


@pytest.fixture
def api(service, url):
    with service.client() as client:
        client.base_url = url
        yield client


@pytest.fixture
def fight(api):
    opened = ok(api.post("/v1/combats", json={"ruleset": "malleus", "name": "The ford", "combatants": DUEL}))
    return opened | ok(api.post("/v1/qr", json={"token": opened["gm_token"]}))


def test_a_link_opens_a_live_page_that_asks_for_nothing_outside_the_path(visit, api, url, fight):
    assert fight["link"].startswith(f"{url}/#token=")
    page, asked = visit("about:blank"), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(fight["link"])
    expect(page.get_by_text("Björn").first).to_be_visible()
    ok(
        api.post(
            f"/v1/combats/{fight['id']}/corrections",
            json={"combatant": "bjorn", "name": "Bear", "reason": "x"},
        )
    )
    expect(page.get_by_text("Bear").first).to_be_visible()
    page.goto(f"{url}/docs")
    expect(page.get_by_text("/v1/rulesets").first).to_be_visible()
    assert [it for it in asked if not it.startswith((f"{url}/", "data:"))] == []


def test_the_extension_points_under_the_path(api, url):
    manifest = ok(api.get("/owlbear/manifest.json"))
    for address in (manifest["icon"], manifest["action"]["icon"], manifest["action"]["popover"]):
        assert api.get(urljoin(url, address)).is_success
    assert api.get("/metrics").status_code == 404


def test_a_proxy_may_strip_the_path_or_leave_out_its_slash(service):
    with service.client() as direct:
        assert ok(direct.get("/v1/rulesets")) == ok(direct.get("/clashlog/v1/rulesets"))
        assert direct.get("/clashlog.js").is_success
        assert direct.get("/clashlog").headers["Location"] == "/clashlog/"


def test_the_page_shows_in_the_frames_of_the_named_site_alone(visit, api, port, fight):
    page = visit(f"http://localhost:{port}/vtt")
    page.locator("iframe").evaluate("(frame, link) => (frame.src = link)", fight["link"])
    expect(page.frame_locator("iframe").get_by_text("Björn").first).to_be_visible()
    assert f"; frame-ancestors http://localhost:{port};" in api.get("/").headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("flag", "value"),
    [("--root-path", "clashlog"), ("--root-path", "/v1"), ("--frame-ancestors", "https://a.test;img-src")],
)
def test_a_bad_setting_is_refused(tmp_path, flag, value):
    assert "should look like" in clashlog("serve", "--data-dir", tmp_path, flag, value).stderr


def test_the_contract_names_the_path_as_its_server(api):
    assert ok(api.get("/openapi.json"))["servers"] == [{"url": "/clashlog"}]
