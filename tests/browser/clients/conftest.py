from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import Browser, Page


@pytest.fixture
def tab(chromium: Browser) -> Iterator[Page]:
    with chromium.new_context() as context:
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        context.set_default_timeout(60_000)
        yield context.new_page()
        assert errors == []


@pytest.fixture
def site(tmp_path: Path) -> Iterator[str]:
    """The origin of another site, which serves `tmp_path`."""
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        Thread(target=server.serve_forever, args=[0.05]).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()
