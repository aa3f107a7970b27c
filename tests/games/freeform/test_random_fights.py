"""Random fights in each turn order pass the checks that any game must pass."""

from clashlog.testing import GameChecks
from games.freeform.game import GAME


class InOrder(GameChecks):
    game = GAME
    seeds = (0, 1, 3, 5)  # with table dice, a meddling game master, both and neither
    phases = 20
    turn_order: str

    def options(self, random):
        return {"turn_order": self.turn_order}


class TestInitiative(InOrder):
    turn_order = "initiative"


class TestEachRound(InOrder):
    turn_order = "each_round"


class TestSides(InOrder):
    turn_order = "sides"


class TestPopcorn(InOrder):
    turn_order = "popcorn"


class TestSimultaneous(InOrder):
    turn_order = "simultaneous"
    phases = 8
