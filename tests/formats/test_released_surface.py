"""Every schema name, field, operation id and command-line flag of every release is still offered."""

import re
from pathlib import Path

import pytest

from service.http.openapi.document import document
from tests.formats.surface import api_surface, command_surface

RELEASES = sorted((Path(__file__).parent / "released").glob("*.surface.txt"))
# Each shared its title with another schema, which keeps it. Generators refuse a title that is used twice.
RETITLED = re.compile(r"schema (events\.rogues\.\S+|rules\.simulation\.report\.Difference) titled ")


def titles(surface):
    return {line.partition(" titled ")[2] for line in surface}


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name.partition(".")[0])
def test_all_that_a_release_offered_is_still_offered(release):
    offered = {*api_surface(document()), *command_surface()}
    released = set(release.read_text("utf-8").splitlines())
    assert titles(released) - titles(offered) == set()
    assert {line for line in released - offered if not RETITLED.match(line)} == set()


def test_no_new_schema_is_named_after_a_module():
    released = {line.split()[1] for release in RELEASES for line in release.read_text("utf-8").splitlines()}
    assert [
        name for name in document()["components"]["schemas"] if "." in name and name not in released
    ] == []
