"""Real Chromium. Any script error or breach of the page's CSP fails the test that caused it."""

from collections.abc import Iterator

import pytest
from playwright.sync_api import Browser, BrowserContext, Page, expect, sync_playwright

from tests.support.needs import require_program
from tests.support.service import Service
from tests.support.table_page import Visit

PATIENCE_MS = 30_000  # only keeps a broken test from hanging
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")  # no wider: Playwright's event loop would stand in other tests' way
def chromium() -> Iterator[Browser]:
    program = require_program("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=["--disable-gpu"]) as browser,
    ):
        yield browser


@pytest.fixture
def visit(chromium: Browser, service: Service) -> Iterator[Visit]:
    """Opens an address in a browser of its own, with nothing shared."""
    contexts: list[BrowserContext] = []
    faults: list[str] = []

    def open_page(address: str = "", *, phone: bool = False) -> Page:
        context = chromium.new_context(base_url=service.url, **(PHONE if phone else {}))
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda fault: faults.append(str(fault.error.stack)))
        context.on(
            "console", lambda said: faults.append(said.text) if "Security Policy" in said.text else None
        )
        page = context.new_page()
        page.goto(address or "/")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
