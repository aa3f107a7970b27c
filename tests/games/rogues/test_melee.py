"""Melee, infighting, and the two defensive stances."""

import pytest

from events.log.play import Hurt
from games.rogues.rules.sums import layered
from games.rogues.types.events import Skipped
from tests.games.rogues.arena import (
    ATTACK,
    BUCKLER,
    HEAD,
    HIGH,
    LEFT_ARM,
    TORSO,
    Arena,
    attack,
    entrant,
    rogue,
    shoot,
)
from tests.support.fight import do

CLOSE_IN, BREAK_AWAY = do("close_in", "vazul"), do("break_away", "vazul")
WINS = {"ilona attack vazul": HIGH}


def locked_together(*others, **options):
    fight = Arena(rogue("knife"), None, *others, **options)
    fight.turn(CLOSE_IN, dice=WINS)
    fight.end_round()
    return fight


@pytest.mark.parametrize(("faces", "outcome"), [([3, 3], "miss"), ([3, 4], "tie"), ([4, 4], "win")])
def test_r04_an_attack_must_beat_the_defence(faces, outcome):
    fight = Arena()
    assert fight.turn(ATTACK, dice={"ilona attack vazul": faces}) == [10]
    assert (fight.defence, fight.contest.outcome) == (17, outcome)
    assert fight.vazul.wounds == (2 if outcome == "win" else 0)


@pytest.mark.parametrize(("held", "defence"), [("knife", 16), ("bow", 13), (None, 13)])
def test_r04_he_defends_with_his_melee_weapon_or_else_unarmed(held, defence):
    fight = Arena(vazul=rogue(held))
    fight.turn(ATTACK)
    assert fight.defence == defence


def test_r04_a_bow_is_no_melee_weapon_but_its_owner_has_bare_hands():
    fight = Arena(rogue("bow"), rogue(None)).stances()
    assert fight.refusal("ilona", ATTACK) == "R04"
    assert fight.turn(do("attack", "vazul", weapon="unarmed"), dice=WINS) == [2]
    assert fight.rolled[-1].dice == (3,)


def test_r04_on_a_map_melee_reaches_two_metres():
    assert Arena(apart=2).turn(ATTACK) == [10]
    assert Arena(apart=2.01).stances().refusal("ilona", ATTACK) == "R04"


@pytest.mark.parametrize(("faces", "outcome"), [([1, 3], "win"), ([1, 4], "tie"), ([1, 5], "miss")])
def test_r05_a_rolled_defence_replaces_the_eight(faces, outcome):
    fight = Arena(defence="rolled")
    fight.turn(ATTACK, dice={"ilona attack vazul": [2, 2], "vazul defence ilona": faces})
    assert (fight.defence, fight.contest.outcome) == (9 + sum(faces), outcome)


def test_r06_close_weapons_and_bare_hands_suffer_at_a_distance():
    assert Arena(rogue("knife")).turn(ATTACK) == [8 - 3]
    assert Arena(rogue(None)).turn(ATTACK) == [5 - 3]


def test_r06_infighting_lifts_the_penalty_against_that_foe_alone():
    assert locked_together().turn(ATTACK) == [8]
    assert locked_together(entrant("zita", "blue")).turn(do("attack", "zita")) == [5]


def test_r07_closing_in_does_no_damage_and_binds_both():
    fight = locked_together()
    assert fight["ilona"].conditions == fight.vazul.conditions == ("infighting",)
    assert not fight.all(Hurt)


def test_r07_it_neither_takes_nor_gives_the_bonus_for_later_attacks():
    assert Arena().turn(CLOSE_IN, ATTACK, CLOSE_IN) == [10, 7, 4]


def test_r07_it_takes_the_other_melee_modifiers():
    fight = Arena(rogue("knife")).stances(vazul=[do("sidestep")])
    assert fight.turn({**CLOSE_IN, "situation": {"from": "behind"}}) == [8 - 2 + 3]


def test_r07_breaking_away_must_be_won():
    fight = locked_together()
    fight.turn(BREAK_AWAY)
    assert fight.vazul.infighting == ("ilona",)
    fight.turn(do("break_away", "ilona"), dice={"vazul attack ilona": HIGH})
    assert fight["ilona"].conditions == fight.vazul.conditions == ()


def test_r07_what_is_already_so_is_refused_or_skipped():
    assert locked_together().stances().refusal("ilona", CLOSE_IN) == "R07"
    fight = Arena().stances()
    assert fight.refusal("ilona", BREAK_AWAY) == "R07"
    assert fight.turn(CLOSE_IN, CLOSE_IN, dice=WINS) == [10]
    assert fight.all(Skipped)[0].why == "already_infighting"


def test_r07_a_break_away_after_a_failed_closing_is_skipped():
    fight = Arena()
    assert fight.turn(CLOSE_IN, BREAK_AWAY) == [10]
    assert fight.all(Skipped)[0].why == "not_infighting"


def test_r07_a_try_at_one_foe_does_not_excuse_a_break_away_from_another():
    fight = Arena(None, None, entrant("zita", "blue")).stances()
    assert fight.refusal("ilona", CLOSE_IN, do("break_away", "zita")) == "R07"


def test_r07_infighting_ends_when_one_is_knocked_out():
    fight = locked_together(entrant("zita", "blue"))
    fight.hit(HEAD, 4, faint=6)
    assert "infighting" not in fight["ilona"].conditions + fight.vazul.conditions


@pytest.mark.parametrize(
    "change", [{"hidden": True}, {"add_conditions": ["fled"]}, {"position": {"x": 9, "y": 0}}]
)
def test_r07_infighting_ends_when_they_are_parted(change):
    fight = locked_together(apart=1)
    fight.correct("vazul", **change)
    assert fight["ilona"].infighting == fight.vazul.infighting == ()


def test_r11_a_sidestep_hinders_melee_for_one_round():
    fight = Arena().stances(vazul=[do("sidestep")])
    assert fight.turn(attack()) == [8]
    fight.end_round()
    assert fight.turn(attack()) == [10]


def test_r11_a_sidestep_does_nothing_against_missiles():
    assert Arena(rogue("bow")).stances(vazul=[do("sidestep")]).turn(shoot()) == [8]


def guarding(*parts, ilona=None, **sheet):
    return Arena(ilona, rogue(shield=BUCKLER, **sheet)).stances(vazul=[do("guard", parts=parts)])


@pytest.mark.parametrize(("location", "wounds"), [(TORSO, 2), (LEFT_ARM, 5)])
def test_r12_the_shield_protects_the_guarded_parts_alone(location, wounds):
    fight = guarding("torso", "head")
    fight.hit(location, 5)
    assert fight.vazul.wounds == wounds


def test_r12_a_guard_stops_missiles_and_lasts_one_round():
    fight = guarding("torso", ilona=rogue("bow"))
    dice = {**WINS, "ilona location vazul": TORSO, "ilona damage vazul": 4}
    fight.turn(shoot(), dice=dice)
    fight.end_round()
    fight.turn(shoot(), dice=dice)
    assert [hurt.amount for hurt in fight.all(Hurt)] == [1, 4]


@pytest.mark.parametrize("parts", [[], ["head", "head"], ["head", "torso", "left_leg"]])
def test_r12_a_guard_names_parts_that_the_shield_can_cover(parts):
    assert Arena(rogue(shield=BUCKLER)).refusal("ilona", do("guard", parts=parts)) == "R12"


def test_r12_a_guard_that_leaves_its_parts_out_is_refused_by_the_rule():
    assert Arena(rogue(shield=BUCKLER)).refusal("ilona", do("guard")) == "R12"


def test_r12_a_guard_needs_a_shield():
    assert Arena().refusal("ilona", do("guard", parts=["head"])) == "R12"


@pytest.mark.parametrize(
    ("difference", "bonus"),
    [(0, 5), (4, 5), (5, 4), (8, 4), (9, 3), (14, 3), (15, 2), (20, 2), (21, 1), (26, 1), (27, 0)],
)
def test_r13_the_bonus_shrinks_as_the_layers_differ(difference, bonus):
    assert layered(10, 10 + difference) == layered(10 + difference, 10) == 10 + difference + bonus


def test_r13_the_bonus_is_at_most_the_lesser_armour():
    fight = guarding("torso", armour={"torso": 5})
    fight.hit(TORSO, 12)
    assert fight.vazul.wounds == 12 - (5 + 3)
