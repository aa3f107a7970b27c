"""The table page's tests have a service of their own, since they kill it."""

from collections.abc import Iterator

import pytest

from tests.support.page.mishaps import MISHAPS, Mishap
from tests.support.service import Service


@pytest.fixture(scope="session")
def service(tmp_path_factory: pytest.TempPathFactory, redis_url: str) -> Iterator[Service]:
    with Service(tmp_path_factory.mktemp("page"), redis_url=redis_url) as running:
        yield running


@pytest.fixture(params=MISHAPS)
def mishap(request: pytest.FixtureRequest, service: Service) -> Mishap:
    return Mishap(request.param, service)
