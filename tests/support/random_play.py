"""Seeded random fights, by the private part of `clashlog.testing` that plays them."""

from clashlog._testing.random_play import RandomTable  # noqa: PLC2701

__all__ = ["RandomTable", "random_fight"]


def random_fight(ruleset, seed, *, fighters=2, dice="server", phases=200):
    """Presets playing random legal declarations, until one side is left or `phases` have been played."""
    table = RandomTable(ruleset, seed, fighters=fighters, dice=dice)
    table.play(phases)
    return table.fight
