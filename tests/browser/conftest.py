"""Real Chromium. Any script error or breach of the page's CSP fails the test that caused it."""

from collections.abc import Iterator

import pytest
from playwright.sync_api import Browser, BrowserContext, Page

from tests.support.page.basics import Visit
from tests.support.service import Service

PATIENCE_MS = 30_000  # only keeps a broken test from hanging
PHONE = {"viewport": {"width": 390, "height": 720}, "is_mobile": True, "has_touch": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}


@pytest.fixture
def visit(chromium: Browser, service: Service) -> Iterator[Visit]:
    """Opens an address in a browser of its own, with nothing shared."""
    contexts: list[BrowserContext] = []
    faults: list[str] = []

    def open_page(address: str = "", *, phone: bool = False) -> Page:
        context = chromium.new_context(base_url=service.url, **(PHONE if phone else LAPTOP))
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
