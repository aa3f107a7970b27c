"""Every schema name, field, operation id and command-line flag of every release is still offered."""

from pathlib import Path

import pytest

from service.http.openapi.document import document
from tests.formats.surface import api_surface, command_surface

RELEASES = sorted((Path(__file__).parent / "released").glob("*.surface.txt"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name.partition(".")[0])
def test_all_that_a_release_offered_is_still_offered(release):
    offered = {*api_surface(document()), *command_surface()}
    assert set(release.read_text("utf-8").splitlines()) - offered == set()


def test_no_new_schema_is_named_after_a_module():
    released = {line.split()[1] for release in RELEASES for line in release.read_text("utf-8").splitlines()}
    assert [
        name for name in document()["components"]["schemas"] if "." in name and name not in released
    ] == []
