"""The fight in memory, with the private names that the engine's own tests need too."""

from clashlog._testing.fight import TIME, roll_name  # noqa: PLC2701
from clashlog.testing import Fight, do

__all__ = ["TIME", "Fight", "do", "roll_name"]
