"""Games that are installed for some tests only: the example, and those in tests/games/plug_ins/packages."""

import os
from contextlib import contextmanager

import pytest

from events.log.games import catalogue
from tests.support.service import ROOT

EXAMPLE = ROOT / "examples/skirmish"
SKIRMISH = {"skirmish": "skirmish:GAME"}
BRAWL = [
    {"id": "ada", "name": "Ada", "side": "red", "preset": "sentry"},
    {"id": "grub", "name": "Grub", "side": "blue", "preset": "troll"},
]


def install(folder, games):
    """Write these entry points into `folder`, as pip would. Returns the paths that make them importable."""
    record = folder / "plug_ins-1.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Name: plug-ins\nVersion: 1\n")
    points = "".join(f"{name} = {value}\n" for name, value in games.items())
    (record / "entry_points.txt").write_text(f"[clashlog.games]\n{points}")
    return [str(path) for path in (folder, EXAMPLE, ROOT / "tests/games/plug_ins/packages")]


@contextmanager
def installed(folder, games):
    """Let this process find these games for a while."""
    with pytest.MonkeyPatch.context() as patch:
        for path in install(folder, games):
            patch.syspath_prepend(path)
        catalogue.cache_clear()
        yield
    catalogue.cache_clear()


def environment_with(folder, games):
    """The variables under which a process finds these games."""
    return {"PYTHONPATH": os.pathsep.join(install(folder, games))}
