"""One real Redis and one real service for the whole run. Tests keep apart by opening their own combats."""

from collections.abc import Iterator

import httpx
import pytest
from playwright.sync_api import Browser, expect, sync_playwright

from service.runtime.local.folder import DataFolder
from service.runtime.local.server import PrivateRedis
from tests.support.needs import require_program
from tests.support.service import Service


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with PrivateRedis(DataFolder(tmp_path_factory.mktemp("redis"))) as server:
        yield server.url


@pytest.fixture(scope="session")
def service(tmp_path_factory: pytest.TempPathFactory, redis_url: str) -> Iterator[Service]:
    with Service(tmp_path_factory.mktemp("service"), redis_url=redis_url) as running:
        yield running


@pytest.fixture
def api(service: Service) -> Iterator[httpx.Client]:
    with service.client() as client:
        yield client


@pytest.fixture(scope="module")  # no wider: Playwright's event loop would stand in other tests' way
def chromium() -> Iterator[Browser]:
    program = require_program("chromium")
    expect.set_options(timeout=60_000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=["--disable-gpu"]) as browser,
    ):
        yield browser
