from clashlog.testing import Fight, GameChecks, do
from skirmish import GAME

DUEL = [{"id": "ada", "side": "red", "preset": "sentry"}, {"id": "grub", "side": "blue", "preset": "troll"}]


class TestSkirmish(GameChecks):
    game = GAME


def test_guarding_stops_a_blow_and_adds_3_to_the_next_strike():
    fight = Fight("skirmish", DUEL)
    fight.phase({"grub attack ada": [5, 6]}, ada=[do("guard")], grub=[do("strike", "ada")])
    dice = {"ada attack grub": [2, 3], "ada damage grub": 6}
    fight.phase(dice, ada=[do("strike", "grub")], grub=[do("guard")])
    assert (fight["ada"].hp, fight["grub"].hp) == (12, 20)
