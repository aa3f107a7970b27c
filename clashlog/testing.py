"""What a game's own tests import. Nothing here needs Redis or a server.

    class TestSkirmish(GameChecks):
        game = GAME

docs/adding-a-game.md is the reference. These names are public, and are kept in every later release.
"""

from clashlog._testing.checks import GameChecks
from clashlog._testing.fight import Fight, do

__all__ = ["Fight", "GameChecks", "do"]
