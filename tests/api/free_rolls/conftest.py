import pytest

from tests.support.combat import Combat


@pytest.fixture
def fight(api):
    """A duel under way, with the tokens of Astrid's seat in `red` and of Björn's in `blue`."""
    fight = Combat(api)
    fight.red, fight.blue = fight.seat("astrid")["token"], fight.seat("bjorn")["token"]
    return fight
