import pytest

from events.log.play import Checked, Contested
from tests.games.malleus.arena import (
    AT_ANN,
    AT_BO,
    BASTARD,
    BOW,
    FIVES,
    KNIFE,
    MISS,
    PIKE,
    SABRE,
    SLOW,
    Arena,
    sheet,
)
from tests.support.fight import do

TWIN = {**SABRE, "id": "twin"}


def to(x):
    return {"x": x, "y": 0}


def test_m13_an_attack_rolls_the_weapon_s_skill_and_an_empty_hand_wrestles():
    assert Arena().blow()["ann attack bo"] == 14
    fight = Arena(sheet(main_hand=None, skills={"wrestling": 12}), sheet(main_hand=None))
    assert fight.blow([5, 5])["ann attack bo"] == 12


def test_m13_an_attack_needs_a_melee_weapon_and_a_target_in_reach():
    assert Arena(sheet(BOW)).refusal("ann", *AT_BO).rule == "M13"
    assert Arena().refusal("ann", do("attack")).rule == "M13"
    assert Arena().refusal("ann", do("attack", "nobody")).rule == "M13"
    assert Arena(at={"ann": 0, "bo": 2.001}).refusal("ann", *AT_BO).rule == "M13"
    assert Arena(at={"ann": 0, "bo": 2}).blow()["ann attack bo"] == 14


def test_m14_a_parry_has_five_more_and_never_wounds():
    fight = Arena()
    rolled = fight.exchange({"ann attack bo": 13, "bo parry ann": 19}, ann=AT_BO, bo=[do("parry", "ann")])
    assert (rolled["bo parry ann"], fight["ann"].wounds, fight["bo"].wounds) == (19, 0, 0)


def test_m14_a_shield_parries_with_its_own_skill_and_no_length():
    parry = do("parry", weapon="shield")
    fight = Arena(sheet(PIKE), sheet(shield=True, skills={"shield": 8}))
    assert (
        fight.exchange({"ann attack bo": MISS, "bo parry ann": 2}, ann=AT_BO, bo=[parry])["bo parry ann"]
        == 13
    )
    assert fight.refusal("ann", parry).rule == "M14"


@pytest.mark.parametrize(
    ("skills", "fields", "effective"),
    [
        ({"acrobatics": 5}, {}, 11),
        ({"acrobatics": 7}, {}, 12),
        ({"dance": 4}, {"skill": "dance"}, 4),
        ({"acrobatics": 14}, {"difficulty": 2}, 9),
    ],
)
def test_m15_a_dodge_rolls_the_best_or_the_named_skill(skills, fields, effective):
    fight = Arena(bo=sheet(skills=skills))
    dice = {"ann attack bo": 9, "bo dodge ann": 3, "ann damage bo": FIVES}
    assert fight.exchange(dice, ann=AT_BO, bo=[do("dodge", **fields)])["bo dodge ann"] == effective
    assert fight["bo"].wounds == 13


def test_m15_no_other_skill_dodges():
    assert Arena().refusal("ann", do("dodge", skill="blade")).rule == "M15"


def test_m15_cover_gives_the_whole_parry_bonus():
    fight = Arena()
    dice = {"ann attack bo": 9, "bo dodge ann": 8, "ann damage bo": FIVES}
    fight.exchange(dice, ann=AT_BO, bo=[do("dodge", cover=True)])
    assert fight["bo"].wounds == 5


@pytest.mark.parametrize(
    ("rule", "maneuver", "metres", "options"),
    [
        ("M15", do("dodge"), 4, {}),
        ("M15", do("dodge", difficulty=1), 7, {}),
        ("M18", do("run"), 14, {}),
        ("M28", do("walk"), 7, {}),
        ("M34", do("sprint"), 21, {}),
        ("M34", do("sprint"), 28, {"sprint_factor": 4}),
    ],
)
def test_m15_m18_m28_m34_each_move_has_its_allowance(rule, maneuver, metres, options):
    fight = Arena(at={"ann": 0, "bo": -1}, options=options)
    assert fight.refusal("ann", {**maneuver, "to": to(metres + 0.01)}).rule == rule
    fight.exchange(ann=[{**maneuver, "to": to(metres)}])
    assert fight["ann"].position.x == metres


def test_m18_a_run_can_be_a_feat():
    fight = Arena(sheet(prone=True))
    assert fight.refusal("ann", do("run", feat="mount")).rule == "M18"
    for feat, conditions in (("stand_up", ()), ("mount", ("mounted",)), ("dismount", ())):
        fight.exchange(ann=[do("run", feat=feat)])
        assert fight["ann"].conditions == conditions


def mage(**spell):
    return sheet(spells=[{"id": "hex", "skill": "aim", **spell}])


HEX = [do("cast", "bo", spell="hex")]


def test_m19_the_third_phase_does_damage_less_armour_and_nothing_more():
    fight = Arena(mage(damage="1d10+30"), sheet(stability=1))
    fight.exchange(ann=[do("cast", spell="hex")])
    fight.exchange()
    fight.exchange(ann=HEX)
    assert fight.refusal("ann", do("cast", spell="hex")).rule == "M19"
    fight.exchange({"ann spell bo": 13, "ann damage bo": 2}, ann=HEX)
    assert (fight["bo"].wounds, fight["bo"].conditions, fight["ann"].spellwork) == (30, (), {})


def test_m19_damage_wipes_the_work_of_this_phase_and_earlier_ones():
    fight = Arena(mage(damage="1d6", phases=2))
    fight.exchange(ann=HEX)
    fight.exchange({"bo attack ann": 3, "bo damage ann": [1, 1, 1]}, ann=HEX, bo=AT_ANN)
    assert fight["ann"].spellwork == {}


def test_m19_a_spell_sets_its_condition_only_if_the_check_succeeds():
    fight = Arena(mage(condition="dazzled", phases=1))
    fight.exchange({"ann spell bo": 14}, ann=HEX)
    assert fight["bo"].conditions == ()
    fight.exchange({"ann spell bo": 12}, ann=HEX)
    assert fight["bo"].conditions == ("dazzled",)
    fight.correct("bo", remove_conditions=["dazzled"])
    assert fight["bo"].conditions == ()


@pytest.mark.parametrize(
    ("bo", "resistance", "die", "kept"),
    [
        (sheet(), 14, 7, None),
        (sheet(strength=17), 17, 8, "sabre"),
        (sheet({**SABRE, "hands": 2}), 19, 9, "sabre"),
    ],
)
def test_m20_a_hit_is_followed_by_a_contest_for_the_weapon(bo, resistance, die, kept):
    fight = Arena(sheet(skills={"disarm": 9}), bo)
    rolled = fight.blow(dice={"ann disarm bo": 8, "bo resist ann": die}, extras=[do("disarm", "bo")])
    assert (rolled["ann disarm bo"], rolled["bo resist ann"]) == (9, resistance)
    assert (fight["bo"].kit.main_hand, fight["bo"].wounds) == (kept, 13)


def test_m20_a_miss_still_costs_the_action():
    fight = Arena()
    fight.trade(MISS, MISS, extras=[do("disarm")])
    assert fight["ann"].general == 3


def test_m21_a_grip_has_its_own_figures_and_outlasts_a_correction():
    fight = Arena(sheet(BASTARD))
    fight.blow([1] * 5, extras=[do("change_grip", hands=2)])
    fight.correct("ann", sheet={"armour": 3})
    fight.blow([1] * 5)
    fight.blow([1] * 3, extras=[do("change_grip", hands=1)])
    assert fight["bo"].wounds == 3 + 3 + 1


@pytest.mark.parametrize(
    "ann", [sheet(), sheet(BASTARD, shield=True), sheet(BASTARD, KNIFE, off_hand="knife")]
)
def test_m21_two_hands_need_a_grip_and_a_free_hand(ann):
    assert Arena(ann).refusal("ann", do("change_grip", hands=2)).rule == "M21"


def test_m22_contact_is_entered_and_left_by_winning():
    fight = Arena()
    assert fight.refusal("ann", *AT_BO, do("break_away")).rule == "M22"
    fight.trade(2, 3, {"bo damage ann": FIVES}, [do("close_in", "bo")])
    assert fight["ann"].contacts == ()
    fight.exchange({"ann parry bo": 2}, ann=[do("parry", "bo"), do("close_in", "bo")])
    assert (fight["bo"].contacts, fight["bo"].conditions) == (("ann",), ("body_contact",))
    fight.exchange({"bo parry ann": 2}, bo=[do("parry", "ann"), do("break_away", "ann")])
    assert fight["ann"].conditions == fight["bo"].conditions == ()


def test_m22_contact_ends_when_one_is_out():
    fight = Arena(bo=sheet(hp=30), cy=sheet())
    fight.blow(extras=[do("close_in")])
    assert fight["ann"].contacts == ("bo",)
    fight.blow()
    assert (fight["bo"].out, fight["ann"].contacts, fight["ann"].conditions) == (True, (), ())


@pytest.mark.parametrize(("stow", "left", "dropped"), [(False, 4, (("sabre", "main"),)), (True, 3, ())])
def test_m23_the_old_weapon_drops_unless_it_is_stowed(stow, left, dropped):
    fight = Arena(sheet(SABRE, KNIFE))
    assert fight.refusal("ann", do("attack", "bo", weapon="knife")).rule == "M23"
    fight.exchange(ann=[do("draw", weapon="knife", stow=stow)])
    assert (fight["ann"].kit.main_hand, fight["ann"].kit.dropped, fight["ann"].general) == (
        "knife",
        dropped,
        left,
    )


def test_m24_an_extra_attack_has_one_die_fewer():
    fight = Arena(cy=sheet())
    fight.blow(dice={"ann attack cy": 4, "ann damage cy": [5, 5]}, extras=[do("extra_attack", "cy")])
    assert (fight["bo"].wounds, fight["cy"].wounds) == (13, 8)


def test_m25_an_extra_parry_meets_another_foe_at_full_skill():
    dice = {"ann attack bo": MISS, "cy attack ann": 9, "ann parry cy": 10}
    rolled = Arena(cy=sheet()).exchange(dice, ann=[*AT_BO, do("extra_parry", "cy")], cy=AT_ANN)
    assert rolled["ann parry cy"] == 19


def test_m26_a_feint_needs_a_success_and_lasts_one_phase():
    fight = Arena(sheet(agility=20, wits=22), sheet(agility=20, wits=22))
    fight.trade(MISS, MISS, extras=[do("feint", "bo")])
    assert fight.trade(2, 3, {"bo damage ann": FIVES}, [do("feint", "bo")])["ann attack bo"] == 14
    assert fight.blow()["ann attack bo"] == 19
    assert fight.blow()["ann attack bo"] == 14


def test_m26_a_feint_with_a_lone_dodge_carries_into_the_next_round():
    fight = Arena(sheet(agility=6, wits=6), sheet(**SLOW))
    fight.exchange({"ann dodge bo": 3}, ann=[do("dodge", "bo"), do("feint", "bo")])
    assert fight.play.round == 2
    assert fight.blow()["ann attack bo"] == 19


def test_m27_a_skill_is_checked_and_recorded():
    fight = Arena(sheet(skills={"leadership": 9}))
    fight.exchange({"ann skill": 9}, ann=[do("use_skill", skill="leadership")])
    assert [(check.rule, check.grade) for check in fight.all(Checked)] == [("M27", "critical")]


@pytest.mark.parametrize(
    ("tied_to", "effective", "left"), [(None, 17, 3), ("blade", 17, 4), ("dance", 14, 4)]
)
def test_m27_a_talent_helps_for_one_phase_and_is_free_if_tied(tied_to, effective, left):
    fight = Arena(sheet(talents=[{"id": "gift", "tied_to": tied_to, "bonus": 3, "damage_dice": 1}]))
    rolled = fight.blow([1] * 4, extras=[do("use_talent", talent="gift")])
    assert (rolled["ann attack bo"], fight["ann"].general) == (effective, left)
    assert fight.blow()["ann attack bo"] == 14


def test_m28_a_walk_stands_alone_and_only_once():
    fight = Arena()
    assert fight.refusal("ann", do("walk"), do("walk")).rule == "M28"
    fight.exchange(ann=[do("walk", note="a cartwheel")])
    assert fight["ann"].general == 4


def test_m29_an_ignored_foe_does_not_get_the_parry():
    fight = Arena(cy=sheet())
    dice = {"bo attack ann": MISS, "cy attack ann": MISS, "ann desperate bo": 1, "ann parry cy": 1}
    fight.exchange(dice, ann=[do("parry"), do("ignore", "bo")], bo=AT_ANN, cy=AT_ANN)
    assert fight["ann"].general == 4


def test_m30_a_power_blow_adds_a_die_to_the_base_attack_only():
    fight = Arena(cy=sheet())
    extras = [do("extra_attack", "cy"), do("power_blow")]
    fight.blow([3] * 4, {"ann attack cy": 2, "ann damage cy": [3, 3]}, extras)
    assert fight["bo"].wounds == 10
    assert fight.refusal("ann", do("run"), *extras).rule == "M30"
    assert fight.refusal("ann", *AT_BO, do("power_blow"), do("power_blow")).rule == "M30"


def test_m31_an_aimed_blow_trades_five_for_three_dice():
    assert Arena().blow([1] * 6, extras=[do("aimed_blow")])["ann attack bo"] == 9


def test_m32_any_hit_keeps_the_weapon_on_the_ground():
    fight = Arena(bo=sheet(armour=30))
    fight.trade(MISS, 20)
    assert fight.refusal("bo", do("pick_up"), do("parry", weapon="sabre")).rule == "M32"
    fight.exchange({"ann attack bo": 2, "ann damage bo": FIVES}, ann=AT_BO, bo=[do("pick_up")])
    assert (fight["bo"].wounds, fight["bo"].kit.main_hand) == (0, None)
    fight.exchange({"ann attack bo": MISS}, ann=AT_BO, bo=[do("pick_up")])
    assert (fight["bo"].kit.main_hand, fight["bo"].kit.dropped) == ("sabre", ())


def test_m33_bruises_take_the_odd_point_and_go_with_a_rest():
    fight = Arena(bo=sheet(hp=13, serious_wound=14), cy=sheet())
    fight.blow(extras=[do("pulled_blow")])
    assert (fight["bo"].hp, fight["bo"].bruises, fight["bo"].conditions) == (7, 7, ("half_hp", "unconscious"))
    fight.correct("bo", rest=True)
    assert (fight["bo"].hp, fight["bo"].conditions) == (7, ())


def test_m33_a_serious_pulled_blow_knocks_out_instead():
    fight = Arena(bo=sheet(serious_wound=13))
    fight.blow(extras=[do("pulled_blow")])
    assert fight["bo"].conditions == ("unconscious",)


def two_sabres():
    return Arena(sheet(SABRE, TWIN, off_hand="twin", ambidextrous=True))


def test_m35_both_weapons_do_full_damage_in_one_contest():
    fight = two_sabres()
    dice = {"ann offhand_attack bo": 8, "ann damage bo": FIVES, "ann offhand_damage bo": FIVES}
    fight.trade(9, 4, dice, [do("off_hand_attack", "bo")])
    assert (fight["bo"].wounds, len(fight.all(Contested))) == (22, 1)


def test_m35_the_foe_must_beat_both_and_the_higher_parries():
    fight = two_sabres()
    fight.trade(2, 7, {"ann offhand_attack bo": 10, "ann offhand_damage bo": FIVES}, [do("off_hand_attack")])
    assert fight["ann"].wounds == 0
    fight.trade(2, 12, {"ann offhand_attack bo": 10, "bo damage ann": FIVES}, [do("off_hand_attack")])
    assert fight["ann"].wounds == 13 - 5


def test_m35_needs_a_second_weapon_and_a_first_attack():
    assert Arena().refusal("ann", *AT_BO, do("off_hand_attack", "bo")).rule == "M35"
    assert two_sabres().refusal("ann", do("parry", "bo"), do("off_hand_attack", "bo")).rule == "M35"
