"""The files of the table page and of the API reference."""

import httpx
import pytest


@pytest.mark.parametrize("path", ["/", "/docs", "/web/main.js", "/web/styles/lobby.css"])
def test_files_carry_a_strict_policy_and_are_revalidated(api: httpx.Client, path: str):
    headers = api.get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert api.get(path, headers={"If-None-Match": headers["ETag"]}).status_code == 304
