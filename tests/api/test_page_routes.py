"""What the service serves for the table page: its files, and links with their QR codes."""

from pathlib import Path

import httpx
import pytest
import segno

from tests.support.service import Service


def test_a_link_and_its_qr_code_use_the_public_url(tmp_path: Path, redis_url: str):
    with (
        Service(tmp_path, "--public-url", "http://table.example:8000", redis_url=redis_url) as lan,
        lan.client() as api,
    ):
        invitation = api.post("/v1/qr", json={"token": "a+b.c"}).json()
    link = "http://table.example:8000/#token=a%2Bb.c"
    image = segno.make_qr(link, error="m").svg_data_uri(scale=6, light="white")
    assert invitation == {"link": link, "image": image, "local": False}


def test_without_a_public_url_a_link_is_marked_local(api: httpx.Client, service: Service):
    invitation = api.post("/v1/qr", json={"token": "abc"}).json()
    assert (invitation["link"], invitation["local"]) == (f"{service.url}/#token=abc", True)


@pytest.mark.parametrize("token", ["", "two words", "x" * 201, "å"])
def test_no_link_is_made_of_what_is_no_token(api: httpx.Client, token: str):
    refusal = api.post("/v1/qr", json={"token": token})
    assert (refusal.status_code, refusal.json()["field"]) == (400, "token")


@pytest.mark.parametrize("path", ["/", "/docs", "/web/main.js", "/shared/styles/base.css"])
def test_files_carry_a_strict_policy_and_are_revalidated(api: httpx.Client, path: str):
    headers = api.get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert api.get(path, headers={"If-None-Match": headers["ETag"]}).status_code == 304
