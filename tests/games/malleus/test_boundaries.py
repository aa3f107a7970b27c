"""Where a rule turns, and what it must leave alone."""

import pytest

from events.log.play import Contested
from games.malleus.rules.checks import grade
from tests.games.malleus.arena import AT_BO, FIVES, KNIFE, MISS, SABRE, SLOW, Arena, sheet
from tests.support.fight import do


@pytest.mark.parametrize(
    ("effective", "die", "expected"),
    [
        (19, 20, "fumble"),
        (19, 19, "critical"),
        (20, 20, "critical"),
        (20, 19, "success"),
        (21, 19, "critical"),
    ],
)
def test_m01_nothing_fails_from_a_skill_of_exactly_twenty(effective, die, expected):
    assert grade(die, effective).grade == expected


def test_m03_at_a_skill_of_twenty_only_the_twenty_is_critical():
    assert [die for die in range(1, 21) if grade(die, 20).grade == "critical"] == [20]


def test_m22_a_won_contest_leaves_body_contact_as_it_was():
    arena = Arena()
    arena.trade(9, 3, {"ann damage bo": [1, 1, 1]}, extras=[do("close_in", "bo")])
    arena.trade(8, 3, {"ann damage bo": [1, 1, 1]})
    assert "body_contact" in arena["ann"].conditions


def test_m12_someone_who_is_put_out_does_not_go_on_to_move():
    arena = Arena(bo=sheet(hp=12), at={"ann": 0, "bo": 1})
    arena.exchange(
        {"ann attack bo": 6, "ann damage bo": FIVES}, ann=AT_BO, bo=[do("run", to={"x": 9, "y": 0})]
    )
    assert (arena["bo"].out, arena["bo"].position.x) == (True, 1)


def test_m34_only_a_ranged_weapon_is_aimed():
    assert Arena().refusal("ann", do("aim", "bo")).rule == "M34"


def test_m35_is_cited_for_two_weapons_against_one_roll():
    arena = Arena(sheet(SABRE, KNIFE, off_hand="knife", skills={"two_weapons": 10}))
    arena.trade(18, 17, {"ann offhand_attack bo": 18}, extras=[do("off_hand_attack", "bo")])
    assert arena.all(Contested)[-1].rule == "M35"


def test_m40_is_cited_for_a_winning_critical():
    arena = Arena()
    arena.trade(14, 18, {"ann damage bo": [1] * 6})
    assert arena.all(Contested)[-1].rule == "M40"


def test_m44_a_tie_has_no_winner():
    arena = Arena(options={"ties_break_weapons": False})
    arena.trade(7, 7)
    assert (arena.all(Contested)[-1].outcome, arena.all(Contested)[-1].winner) == ("tie", None)


def test_m45_the_one_die_that_is_always_rolled_is_a_d6():
    arena = Arena(sheet({**SABRE, "damage_dice": -3}))
    arena.blow([6])
    assert arena["bo"].wounds == 4


def test_m23_what_is_in_hand_cannot_be_drawn():
    refusal = Arena().refusal("ann", do("parry"), do("draw", weapon="sabre"))
    assert (refusal.rule, refusal.field) == ("M23", "items[0].maneuvers[1].weapon")


def test_m37_a_shield_parry_goes_on_with_the_shield():
    arena = Arena(bo=sheet(shield=True, skills={"shield": 9}, **SLOW))
    arena.exchange(bo=[do("parry", weapon="shield")])
    arena.exchange({"ann attack bo": MISS, "bo desperate ann": 3}, ann=AT_BO)
    assert arena.all(Contested)[-1].marks[1].skill == "shield"


def test_m49_a_serious_wound_lasts_until_the_last_wound_is_healed():
    arena = Arena(bo=sheet(serious_wound=10))
    arena.blow()
    arena.correct("bo", heal=12)
    assert "seriously_wounded" in arena["bo"].conditions
    arena.correct("bo", heal=1)
    assert "seriously_wounded" not in arena["bo"].conditions
