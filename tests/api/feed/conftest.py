import sys
from collections.abc import Iterator

import httpx
import pytest

from tests.support.feed import Table
from tests.support.service import Service

# The real service, but with 128 file descriptors and a quicker heart.
_SMALL = """
import resource, service.cli, service.feed.broadcast
resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))
service.feed.broadcast.QUIET_SECONDS = 0.2
service.cli.main()
"""


@pytest.fixture
def table(service: Service, api: httpx.Client) -> Table:
    return Table(service, api)


@pytest.fixture(scope="session")
def neighbour(tmp_path_factory: pytest.TempPathFactory, redis_url: str) -> Iterator[Service]:
    """A second worker on the same store."""
    folder, program = tmp_path_factory.mktemp("neighbour"), (sys.executable, "-c", _SMALL)
    origin = ("--cors-origin", "https://Table.example.org:443", "--cors-origin", "https://*.club.example.org")
    with Service(folder, *origin, redis_url=redis_url, program=program) as running:
        yield running
