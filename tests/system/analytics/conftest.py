import pytest

from tests.support.analyst import run, save, stats
from tests.support.season import season
from tests.system.analytics.counting import Count

GAMES = ("malleus", "rogues", "freeform")
FIGHTS = 12


@pytest.fixture(scope="session")
def fights():
    return [it for index, game in enumerate(GAMES) for it in season(game, FIGHTS, 1 + 1000 * index)]


@pytest.fixture(scope="session")
def tables(fights, tmp_path_factory):
    folder = tmp_path_factory.mktemp("season")
    run("export", save(folder / "logs", *fights), "--out", folder / "tables")
    return folder / "tables"


@pytest.fixture(scope="session")
def answers(tables):
    return stats(tables)


@pytest.fixture(scope="session")
def counts(fights):
    return [Count(fight.events) for fight in fights]
