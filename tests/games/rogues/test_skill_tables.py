"""Every cell of the tables for darkness and two weapons, reached both by level and by test."""

import pytest

from events.log.play import Checked
from games.rogues.types.events import Skipped
from tests.games.rogues.arena import ATTACK, OFF_HAND, Arena, rogue, shoot
from tests.support.fight import do

NO = (None, -6)
# Least and greatest level, least and greatest test; then dim, dark and blind as (attack, defence).
DARKNESS = [
    ((0, 0), (3, 5), (-2, -2), (-4, -4), NO),
    ((1, 3), (6, 9), (-1, -1), (-3, -3), NO),
    ((4, 5), (10, 13), (-1, -1), (-2, -2), (-4, -4)),
    ((6, 7), (14, 17), (0, 0), (-1, -1), (-2, -2)),
    ((8, 9), (18, 23), (0, 1), (0, 0), (-1, -1)),
    ((10, 11), (24, 29), (0, 2), (0, 1), (0, 0)),
    ((12, 13), (30, 35), (0, 3), (0, 2), (0, 1)),
    ((14, 40), (36, 60), (0, 4), (0, 3), (0, 2)),
]
# The same rows: better hand, worse hand, defence.
TWO_WEAPONS = [
    (-3, -3, -3),
    (-2, -3, -2),
    (-1, -2, -1),
    (0, -1, 0),
    (0, 0, 1),
    (0, 0, 2),
    (0, 0, 3),
    (0, 0, 4),
]


def on_row(row, skill, light="normal", **sheet):
    """Duels in which both are at one end of this row. Each attacks at 10 and defends at 17, as ever."""
    levels, tests = DARKNESS[row][:2]
    for mode, level in [*(("level", level) for level in levels), *(("test", test - 2) for test in tests)]:
        # With no Dexterity, and ones on the dice, a test comes to the level + 2.
        both = rogue(dexterity=0, skills={"blade": 8, skill: level}, **sheet)
        yield Arena(both, both, skill_tables=mode, light=light)


@pytest.mark.parametrize("row", range(8))
@pytest.mark.parametrize(("column", "light"), [(2, "dim"), (3, "dark")])
def test_r21_poor_light_changes_attack_and_defence(row, column, light):
    attack, defence = DARKNESS[row][column]
    for fight in on_row(row, "blind_fighting", light):
        assert (fight.turn(ATTACK), fight.defence) == ([10 + attack], 17 + defence)


@pytest.mark.parametrize("row", range(8))
def test_r21_blindness_changes_attack_and_defence(row):
    attack, defence = DARKNESS[row][4]
    for fight in on_row(row, "blind_fighting", blind=True):
        fight.correct("ilona", sheet={"blind": False})
        assert (fight.turn(ATTACK), fight.defence) == ([10], 17 + defence)
        if attack is None:
            assert fight.refusal("vazul", do("attack", "ilona")) == "R21"
            assert set(fight.listed("vazul")) == {"move", "draw", "stow"}
        else:
            assert fight.turn(do("attack", "ilona")) == [10 + attack]


def test_r21_darkness_hinders_a_shot_but_leaves_its_difficulty():
    fight = Arena(rogue("bow"), rogue(skills={"blind_fighting": 3}), light="dark")
    assert (fight.turn(shoot()), fight.defence) == ([4], 18)
    assert not fight.vazul.tests


def test_r21_the_game_master_can_change_the_light():
    fight = Arena().stances()
    fight.send("correct", reason="dusk", options={"light": "dim"})
    assert fight.turn(ATTACK) == [8]


def test_r21_the_blind_do_not_care_about_the_light():
    fight = Arena(rogue(blind=True, skills={"blind_fighting": 6}), light="dark", skill_tables="level")
    assert fight.turn(ATTACK) == [8]


@pytest.mark.parametrize("row", range(8))
def test_r22_two_weapons_change_both_attacks_and_the_defence(row):
    better, worse, defence = TWO_WEAPONS[row]
    for fight in on_row(row, "two_weapons", off_hand="spare"):
        assert (fight.turn(ATTACK, OFF_HAND), fight.defence) == ([10 + better, 10 + worse], 17 + defence)


def ambidextrous():
    return Arena(rogue(off_hand="spare", skills={"two_weapons": 8}), skill_tables="level").stances()


def test_r22_both_hands_strike_in_one_action():
    assert ambidextrous().turn(*[ATTACK, OFF_HAND] * 4) == [10, 12, 9, 9, 6, 6, 3, 3]


@pytest.mark.parametrize(
    "maneuvers",
    [
        [OFF_HAND],
        [ATTACK, do("move"), OFF_HAND],
        [ATTACK, OFF_HAND, OFF_HAND],
        [{**ATTACK, "weapon": "spare"}, OFF_HAND],
        [ATTACK, {**OFF_HAND, "weapon": "sabre"}],
        [do("draw", weapon="spare"), ATTACK, OFF_HAND],
    ],
)
def test_r22_the_off_hand_only_follows_the_main_one(maneuvers):
    assert ambidextrous().refusal("ilona", *maneuvers) == "R22"


def test_r22_a_plain_attack_with_the_off_hand_weapon_uses_the_worse_column():
    fight = Arena(rogue(off_hand="spare", skills={"two_weapons": 6}), skill_tables="level")
    assert fight.turn({**ATTACK, "weapon": "spare"}) == [9]


def test_r23_the_test_is_rolled_once_when_first_needed():
    fight = Arena(rogue(off_hand="spare", skills={"two_weapons": 2}))
    fight.stances().end_round()
    assert not fight["ilona"].tests
    assert fight.turn(ATTACK, dice={"ilona two_weapons": [2, 2]}) == [9]
    assert fight.rolled[0].effective == 6
    fight.end_round()
    assert fight.turn(ATTACK) == [9]
    assert [check.purpose for check in fight.all(Checked)] == ["two_weapons"]


@pytest.mark.parametrize(("level", "mode"), [(0, "test"), (5, "level")])
def test_r23_there_is_no_roll_at_level_zero_or_by_level(level, mode):
    fight = Arena(rogue(skills={"blind_fighting": level}), light="dim", skill_tables=mode)
    fight.turn(ATTACK)
    assert [roll.purpose for roll in fight.rolled] == ["attack"]


def test_r23_a_blind_attack_is_accepted_and_skipped_if_the_test_fails():
    fight = Arena(rogue(blind=True, skills={"blind_fighting": 1}))
    assert fight.turn(ATTACK, dice={"ilona blind_fighting": [2, 2]}) == []
    assert fight.all(Skipped)[0].why == "cannot_fight"
    fight.end_round()
    assert fight.stances().refusal("ilona", ATTACK) == "R21"
