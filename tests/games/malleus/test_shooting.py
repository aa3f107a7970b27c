import pytest

from events.log.play import Rolled
from events.log.values import Modifier
from tests.games.malleus.arena import AT_ANN, BOW, FIVES, JAVELIN, MISS, PISTOL, SLOW, Arena, sheet, shot
from tests.support.fight import do

INTO_COVER = [do("dodge", cover=True)]


def volley(fight, dice, ann=None, **situation):
    """Bo and Cy shoot at Ann, and miss."""
    shots = {"bo": shot("ann", 9), "cy": shot("ann", 9, **situation)}
    dice = {"bo attack ann": 19, "cy attack ann": 19, **dice}
    return fight.exchange(dice, **shots, **({"ann": ann} if ann else {}))


def missed_shot(fight, metres=9, **situation):
    return fight.exchange({"ann attack bo": 19}, ann=shot("bo", metres, **situation))["ann attack bo"]


def test_m16_a_dodge_into_cover_meets_every_shot():
    fight = Arena(bo=sheet(BOW), cy=sheet(BOW))
    rolled = volley(fight, {"ann dodge bo": 1, "ann dodge cy": 1}, INTO_COVER)
    assert (rolled["ann dodge bo"], rolled["ann dodge cy"], rolled["cy attack ann"]) == (11, 11, 13)
    fight.exchange(ann=[do("parry")])
    assert fight["ann"].conditions == ("in_cover",)
    fight.exchange(ann=[do("walk")])
    assert fight["ann"].conditions == ()


def test_m16_a_shot_around_the_cover_is_not_among_them():
    fight = Arena(bo=sheet(BOW), cy=sheet(BOW))
    dodge = [do("dodge", "bo", cover=True)]
    assert (
        volley(fight, {"ann dodge bo": 1, "ann desperate cy": 1}, dodge, around_cover=True)[
            "ann desperate cy"
        ]
        == 6
    )


def test_m16_the_first_shot_spends_an_untargeted_dodge():
    fight = Arena(bo=sheet(BOW), cy=sheet(BOW))
    rolled = volley(fight, {"ann dodge bo": 1, "ann desperate cy": 1}, INTO_COVER, around_cover=True)
    assert (rolled["ann dodge bo"], rolled["ann desperate cy"]) == (11, 6)


def test_m16_continued_it_takes_no_penalty_against_shots():
    fight = Arena(sheet(**SLOW), sheet(BOW), cy=sheet(BOW))
    fight.exchange(ann=INTO_COVER)
    rolled = volley(fight, {"ann desperate bo": 1, "ann desperate cy": 1})
    assert (rolled["ann desperate bo"], rolled["ann desperate cy"]) == (11, 11)


def test_m17_a_javelin_leaves_the_hand():
    fight = Arena(sheet(JAVELIN))
    fight.exchange({"ann attack bo": 4, "ann damage bo": FIVES}, ann=shot("bo", 9, "throw"))
    assert (fight["bo"].wounds, fight["ann"].kit.main_hand) == (13, None)


def test_m17_a_pistol_stays_and_is_empty_until_every_reload_is_done():
    fight, fire = Arena(sheet(PISTOL)), shot("bo", 9, "throw")
    fight.exchange({"ann attack bo": MISS}, ann=fire)
    for _ in range(2):
        assert fight.refusal("ann", *fire).rule == "M17"
        fight.exchange(ann=[do("reload")])
    fight.exchange({"ann attack bo": 4, "ann damage bo": 3}, ann=fire)
    assert fight["bo"].wounds == 10


def test_m34_a_bow_is_shot_not_thrown_and_loaded_only_when_empty():
    fight = Arena(sheet(BOW))
    assert fight.refusal("ann", *shot("bo", 9, "throw")).rule == "M17"
    assert fight.refusal("ann", do("reload")).rule == "M34"
    missed_shot(fight)
    assert fight.refusal("ann", *shot("bo", 9)).rule == "M34"


@pytest.mark.parametrize(
    ("before", "effective"),
    [
        ([do("aim", "bo")], 18),
        (shot("bo", 60, "aim"), 18),
        ([do("aim", "bo"), do("aim", "bo")], 18),
        ([do("aim", "bo"), do("walk")], 13),
        ([do("aim", "cy")], 13),
    ],
)
def test_m34_an_aim_helps_the_very_next_shot_at_that_target(before, effective):
    fight = Arena(sheet(BOW), cy=sheet())
    for maneuver in before:
        fight.exchange(ann=[maneuver])
    assert missed_shot(fight) == effective


def test_m38_at_arm_s_length_a_blow_opposes_the_shot_and_lands_unresisted():
    fight = Arena(sheet(PISTOL))
    dice = {"ann attack bo": 3, "bo attack ann": 9, "bo damage ann": FIVES}
    fight.exchange(dice, ann=[*shot("bo", 2, "throw"), do("extra_parry", weapon="bare_hands")], bo=AT_ANN)
    assert (fight["ann"].wounds, fight["bo"].wounds) == (13, 0)


@pytest.mark.parametrize(
    ("shield", "defence", "roll", "wounds"),
    [
        (False, "parry", {}, 7),
        (True, "parry", {"bo parry ann": 9}, 0),
        (False, "dodge", {"bo dodge ann": 9}, 0),
    ],
)
def test_m38_from_afar_only_a_dodge_or_a_shield_meets_a_shot(shield, defence, roll, wounds):
    fight = Arena(sheet(BOW), sheet(shield=shield))
    dice = {"ann attack bo": 3, **(roll or {"ann damage bo": [4, 4]})}
    fight.exchange(dice, ann=shot("bo", 2.5), bo=[do(defence, "ann")])
    assert fight["bo"].wounds == wounds


def test_m38_a_shot_needs_a_distance_within_range():
    fight = Arena(sheet(BOW))
    assert fight.refusal("ann", *shot("bo", 61.5)).rule == "M38"
    assert fight.refusal("ann", do("shoot", "bo")).field.endswith("situation.distance")
    assert Arena(sheet(BOW), at={"ann": 0, "bo": 62}).refusal("ann", *shot("bo", 1)).rule == "M38"


def test_m55_each_friend_in_the_way_costs_five_on_the_word_of_whoever_said_so():
    fight = Arena(sheet(BOW))
    assert missed_shot(fight, friends_in_way=2) == 3
    assert fight.all(Rolled)[0].modifiers == (Modifier("M55", -10, "gm"),)


@pytest.mark.parametrize(("metres", "effective"), [(30.5, 13), (30.6, 8), (61, 8)])
def test_m56_more_than_half_the_range_costs_five(metres, effective):
    assert missed_shot(Arena(sheet(BOW)), metres) == effective
    assert missed_shot(Arena(sheet(BOW), at={"ann": 0, "bo": metres})) == effective


@pytest.mark.parametrize("posture", [{"prone": True}, {"in_cover": True}, {"prone": True, "in_cover": True}])
def test_m57_a_target_lying_or_in_cover_costs_five_once(posture):
    assert missed_shot(Arena(sheet(BOW), sheet(**posture))) == 8
