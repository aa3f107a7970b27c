import pytest

from events.log.play import Contested, Hurt
from games.malleus.rules.damage import wound_conditions
from games.malleus.types.events import BlowLost
from tests.games.malleus.arena import AT_ANN, AT_BO, BOW, FIVES, KNIFE, MISS, SABRE, Arena, sheet, shot
from tests.support.fight import do

FOIL = {"id": "foil", "skill": "fencing"}


@pytest.mark.parametrize(
    ("die", "blow", "wounds"),
    [(7, {}, 0), (8, {"bo damage cy": FIVES}, 13), (5, {"bo damage cy": FIVES * 2}, 28)],
)
def test_m39_a_fighter_put_out_by_a_higher_roll_loses_all_but_a_critical(die, blow, wounds):
    fight = Arena(bo=sheet(hp=10, skills={"blade": 5 if die == 5 else 14}), cy=sheet())
    dice = {"ann attack bo": 8, "bo desperate ann": 15, "ann damage bo": FIVES, "bo attack cy": die, **blow}
    if die == 5:
        del dice["bo desperate ann"]  # M37: it would be at 0
    fight.exchange(dice, ann=AT_BO, bo=[do("attack", "cy")])
    assert (fight["cy"].wounds, len(fight.all(BlowLost))) == (wounds, 0 if blow else 1)


def test_m39_a_blow_on_someone_just_put_out_still_wounds():
    fight = Arena(sheet(hp=16), cy=sheet())
    dice = {"bo attack ann": 3, "cy attack ann": 9, "bo damage ann": [1, 1, 4], "cy damage ann": FIVES}
    fight.exchange(dice, bo=AT_ANN, cy=AT_ANN)
    assert [hurt.by for hurt in fight.all(Hurt)] == ["cy", "bo"]
    assert fight["ann"].has("dead")


@pytest.mark.parametrize(
    ("choice", "shield", "damage", "wounds", "kept"),
    [
        ("damage", True, FIVES * 2, 22, True),
        ("shield", True, FIVES, 7, False),
        ("shield", False, FIVES * 2, 25, False),
    ],
)
def test_m40_a_critical_adds_three_dice_or_breaks_the_shield(choice, shield, damage, wounds, kept):
    fight = Arena(bo=sheet(shield=shield))
    dice = {"ann attack bo": 14, "bo attack ann": 6, "ann damage bo": damage}
    fight.exchange(dice, ann=[do("attack", "bo", on_critical=choice)], bo=AT_ANN)
    assert (fight["bo"].wounds, fight["bo"].kit.shield) == (wounds, kept)


def test_m41_a_beaten_critical_wounds_through_a_parry_and_can_disarm():
    fight = Arena(sheet(skills={"blade": 7, "disarm": 9}))
    dice = {
        "ann attack bo": 7,
        "bo parry ann": 16,
        "ann damage bo": FIVES,
        "ann disarm bo": 5,
        "bo resist ann": 4,
    }
    fight.exchange(dice, ann=[*AT_BO, do("disarm")], bo=[do("parry")])
    contest = fight.all(Contested)[0]
    assert (contest.outcome, contest.winner, contest.rule) == ("partial_win", "bo", "M41")
    assert (fight["bo"].wounds, fight["bo"].kit.main_hand) == (13 - 8, None)


def test_m41_it_does_not_cancel_the_blow_that_beat_it():
    fight = Arena(sheet(hp=5, skills={"blade": 7}), sheet(hp=5))
    fight.trade(7, 10, {"ann damage bo": FIVES, "bo damage ann": FIVES})
    assert (fight["ann"].out, fight["bo"].out, fight.play.winner) == (True, True, None)


@pytest.mark.parametrize(
    ("bo", "bonus"),
    [
        (sheet(), 3),
        (sheet(shield=True), 5),
        (sheet({**SABRE, "parry": "none"}), 0),
        (sheet({**SABRE, "parry": "none"}, shield=True), 5),
        (sheet(main_hand=None, skills={"wrestling": 15}), 0),
    ],
)
def test_m42_a_lower_success_adds_to_armour(bo, bonus):
    fight = Arena(bo=bo)
    fight.trade(9, 5, {"ann damage bo": FIVES})
    assert fight["bo"].wounds == 13 - bonus


@pytest.mark.parametrize(
    ("bo", "bonus"),
    [
        (sheet(FOIL, KNIFE, off_hand="knife", skills={"fencing": 14}), 6),
        (sheet(FOIL, SABRE, off_hand="sabre", skills={"fencing": 14}), 3),
        (sheet(SABRE, KNIFE, off_hand="knife"), 3),
        (sheet(modern_style=True), 6),
    ],
)
def test_m43_fencers_parry_with_the_whole_value(bo, bonus):
    fight = Arena(bo=bo)
    fight.trade(9, 6, {"ann damage bo": FIVES})
    assert fight["bo"].wounds == 13 - bonus


def test_m43_not_if_the_light_weapon_attacks():
    fight = Arena(sheet(FOIL, KNIFE, off_hand="knife", skills={"fencing": 14}))
    fight.trade(6, 9, {"ann offhand_attack bo": MISS, "bo damage ann": FIVES}, [do("off_hand_attack")])
    assert fight["ann"].wounds == 13 - 3


@pytest.mark.parametrize(
    ("quality", "dice", "broken"),
    [
        (1, (), ["ann"]),
        (3, (), ["bo"]),
        (2, (3, 19), ["ann"]),
        (2, (19, 3), ["bo"]),
        (2, (7, 7), ["ann", "bo"]),
    ],
)
def test_m44_a_tie_breaks_the_worse_or_unluckier_weapon(quality, dice, broken):
    fight = Arena(sheet({**SABRE, "quality": quality}))
    fight.trade(8, 8, dict(zip(("ann tiebreak bo", "bo tiebreak ann"), dice, strict=False)))
    assert [id for id in ("ann", "bo") if fight[id].kit.broken] == broken
    assert not fight.all(Hurt)
    assert fight.refusal(broken[0], do("draw", weapon="sabre")).rule == "M44"


@pytest.mark.parametrize(
    ("bo", "die", "options"),
    [
        (sheet(), 8, {"ties_break_weapons": False}),
        (sheet(), MISS, {}),
        (sheet(main_hand=None, skills={"wrestling": 15}), 8, {}),
    ],
)
def test_m44_nothing_breaks_on_failures_on_bare_hands_or_by_option(bo, die, options):
    fight = Arena(sheet({**SABRE, "quality": 0}), bo, options=options)
    fight.trade(die, die)
    assert fight["ann"].kit.broken == fight["bo"].kit.broken == ()


def test_m45_there_is_always_one_die_and_never_less_than_no_damage():
    fight = Arena(sheet({**SABRE, "damage_dice": -7}))
    fight.blow([6])
    fight.blow([1])
    assert [hurt.amount for hurt in fight.all(Hurt)] == [4, 0]


@pytest.mark.parametrize(
    ("stability", "check", "prone"),
    [(15, None, False), (14, 9, False), (14, 10, True), (6, 1, False), (5, None, True)],
)
def test_m46_the_roll_before_armour_is_held_against_stability(stability, check, prone):
    fight = Arena(bo=sheet(stability=stability, agility=9, armour=20))
    fight.blow(dice={"bo knockdown": check} if check else {})
    assert fight["bo"].has("prone") == prone


def test_m46_the_new_wound_hampers_the_check_but_not_the_threshold():
    fight = Arena(bo=sheet(hp=24, stability=6, agility=9))
    assert fight.blow(dice={"bo knockdown": 1})["bo knockdown"] == 4


def test_m46_a_rider_checks_riding_and_falls_through_his_armour():
    fight = Arena(bo=sheet(stability=10, mounted=True, armour=15, skills={"riding": 6}))
    assert fight.blow(dice={"bo knockdown": 7, "bo fall": 4})["bo knockdown"] == 6
    assert (fight["bo"].wounds, fight["bo"].conditions) == (4, ("prone",))


@pytest.mark.parametrize("bo", [sheet(stability=10, prone=True), sheet(stability=10, hp=15)])
def test_m46_no_check_for_someone_prone_or_out(bo):
    assert "bo knockdown" not in Arena(bo=bo).blow()


def test_m47_past_half_every_check_is_at_minus_five():
    fight = Arena()
    dice, bo = {"ann attack bo": MISS, "bo dodge ann": 1}, [do("dodge")]
    fight.correct("bo", damage=30)
    assert fight.exchange(dice, ann=AT_BO, bo=bo)["bo dodge ann"] == 11
    fight.correct("bo", damage=1)
    assert fight.exchange(dice, ann=AT_BO, bo=bo)["bo dodge ann"] == 6


@pytest.mark.parametrize(
    ("wounds", "bruises", "state"),
    [
        (22, 0, "half_hp"),
        (23, 0, "unconscious"),
        (20, 3, "unconscious"),
        (29, 9, "unconscious"),
        (30, 0, "dead"),
    ],
)
def test_m48_three_quarters_is_unconscious_and_all_is_dead(wounds, bruises, state):
    assert wound_conditions(30, wounds, bruises)[-1] == state


def test_m48_exactly_three_quarters_decides_the_fight_and_healing_reopens_it():
    fight = Arena(bo=sheet(hp=20, armour=0))
    fight.blow()
    assert (fight.play.status, fight.play.winner) == ("decided", "red")
    fight.correct("bo", heal=15)
    assert (fight.play.status, fight["bo"].conditions) == ("running", ())


@pytest.mark.parametrize(
    ("figures", "serious"),
    [({"hp": 26}, True), ({"hp": 27}, False), ({"serious_wound": 13}, True), ({"serious_wound": 14}, False)],
)
def test_m49_one_large_blow_is_a_serious_wound(figures, serious):
    fight = Arena(bo=sheet(**figures))
    fight.blow()
    assert fight["bo"].has("seriously_wounded") == serious


def test_m50_a_fumbled_shot_or_desperate_parry_drops_the_weapon():
    fight = Arena(sheet(BOW), cy=sheet())
    dice = {"ann attack bo": 20, "bo desperate ann": 20}
    fight.exchange(dice, ann=shot("bo", 1), bo=[do("parry", "cy")])
    assert fight["ann"].kit.main_hand is fight["bo"].kit.main_hand is None


def test_m50_a_shield_is_not_dropped_and_a_dodger_falls():
    fight = Arena(bo=sheet(shield=True))
    fight.exchange({"ann attack bo": MISS, "bo parry ann": 20}, ann=AT_BO, bo=[do("parry", weapon="shield")])
    assert (fight["bo"].kit.shield, fight["bo"].kit.main_hand) == (True, "sabre")
    fight.exchange({"ann attack bo": MISS, "bo dodge ann": 20}, ann=AT_BO, bo=[do("dodge")])
    assert fight["bo"].conditions == ("prone",)
