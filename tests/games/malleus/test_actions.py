import pytest

from tests.games.malleus.arena import AT_BO, BOW, FIVES, IDLE, KNIFE, MISS, SABRE, SLOW, Arena, sheet, shot
from tests.support.fight import do


def test_m05_a_round_lasts_until_everyone_is_out_of_actions():
    fight = Arena(sheet(agility=6, wits=6), sheet(**SLOW))
    fight.exchange()
    assert (fight.play.round, fight.play.phase, fight.play.declarers) == (1, 2, ("ann",))
    fight.exchange()
    assert (fight.play.round, fight.play.phase, fight.play.declarers) == (2, 1, ("ann", "bo"))


def test_m05_a_latecomer_waits_for_the_next_round():
    fight = Arena()
    fight.send("join", combatant={"id": "cy", "name": "Cy", "side": "blue", "sheet": sheet()})
    fight.exchange()
    assert "cy" not in fight.play.declarers
    fight.finish_round()
    assert "cy" in fight.play.declarers


@pytest.mark.parametrize(("agility", "wits", "actions"), [(14, 11, 4), (18, 15, 6), (10, 4, 2), (1, 0, 1)])
def test_m06_actions_are_agility_and_wits_over_six(agility, wits, actions):
    assert Arena(sheet(agility=agility, wits=wits))["ann"].general == actions


def test_m07_each_hindrance_costs_an_action_from_the_next_round():
    fight = Arena(bo=sheet(hp=25, stability=0, agility=12, wits=18))
    fight.blow()
    assert fight["bo"].conditions == ("half_hp", "prone", "seriously_wounded")
    assert fight["bo"].general == 4
    fight.finish_round()
    assert fight["bo"].general == 2


def test_m07_one_action_is_always_left():
    assert Arena(sheet(prone=True, **SLOW))["ann"].general == 1


@pytest.mark.parametrize(
    ("level", "weapon", "actions"),
    [(15, 0, 0), (16, 0, 1), (19, 0, 1), (20, 0, 2), (27, 0, 3), (32, 0, 5), (3, 2, 2), (16, -3, 0)],
)
def test_m08_skill_and_weapon_give_bonus_actions(level, weapon, actions):
    fight = Arena(sheet({**SABRE, "actions": weapon}, skills={"blade": level}))
    assert fight["ann"].bonus.get("sabre", 0) == actions


def test_m08_belt_and_dodges_have_pools_but_not_off_hand_fists_or_shield():
    skills = {"blade": 16, "dance": 16, "wrestling": 20, "shield": 20}
    fight = Arena(sheet(SABRE, KNIFE, {**SABRE, "id": "spare"}, off_hand="knife", shield=True, skills=skills))
    assert fight["ann"].bonus == {"sabre": 1, "spare": 1, "dance": 1}


def test_m08_a_fourth_pool_is_closed():
    fight = Arena(sheet(skills=dict.fromkeys(("blade", "dance", "mobility", "acrobatics"), 16)))
    for skill in ("dance", "mobility", "acrobatics"):
        fight.exchange(ann=[do("dodge", skill=skill)])
    assert fight["ann"].general == 5
    fight.exchange(ann=[do("parry")])
    assert fight["ann"].general == 4


@pytest.mark.parametrize(("level", "bonus"), [(9, {}), (10, {"knife": 1}), (20, {"knife": 3})])
def test_m09_two_weapons_give_the_off_hand_a_pool(level, bonus):
    assert Arena(sheet(SABRE, KNIFE, off_hand="knife", skills={"two_weapons": level}))["ann"].bonus == bonus


@pytest.mark.parametrize(
    "maneuvers",
    [
        [],
        [do("parry"), do("dodge")],
        [do("sprint"), do("walk")],
        [do("walk"), do("extra_parry")],
        [do("pass")],
        [do("use_talent", talent="free")],
        [do("parry"), *[do("extra_parry")] * 5],
    ],
)
def test_m10_a_declaration_has_a_shape_and_a_price(maneuvers):
    fight = Arena(sheet(talents=[{"id": "free", "tied_to": "blade"}]))
    assert fight.refusal("ann", *maneuvers).rule == "M10"


def test_m10_bonus_actions_go_first_but_only_to_their_own_weapon():
    fight = Arena(sheet(skills={"blade": 28}))
    extras = [do("power_blow"), do("feint"), do("close_in"), do("walk")]
    fight.blow([1] * 4, extras=extras)
    assert (fight["ann"].general, fight["ann"].bonus) == (3, {"sabre": 1})


def test_m10_a_bow_s_pool_pays_for_aiming_and_reloading():
    fight = Arena(sheet({**BOW, "actions": 3}))
    fight.exchange({"ann attack bo": MISS}, ann=shot("bo", 9))
    fight.exchange(ann=[do("reload")])
    fight.exchange(ann=[do("aim", "bo")])
    assert (fight["ann"].general, fight["ann"].bonus) == (5, {"bow": 0})


def test_m10_pass_gives_up_the_bonus_actions():
    fight = Arena(sheet(skills={"blade": 24}, **SLOW))
    fight.exchange()
    assert fight.refusal("ann", *IDLE).rule == "M10"
    fight.exchange(ann=[do("pass")])
    assert fight.play.declarers == ("bo",)


@pytest.mark.parametrize("base", ["attack", "parry", "dodge"])
def test_m11_one_roll_against_each_foe(base):
    refusal = Arena().refusal("ann", do(base, "bo"), do("extra_attack", "bo"))
    assert (refusal.rule, refusal.field) == ("M11", "items[0].maneuvers[1].target")


def test_m12_an_attack_comes_before_the_target_s_move():
    fight = Arena(bo=sheet(prone=True), at={"ann": 0, "bo": 1})
    leaving = [do("run", feat="stand_up"), do("walk", to={"x": 8, "y": 0})]
    rolled = fight.exchange({"ann attack bo": 3, "ann damage bo": FIVES}, ann=AT_BO, bo=leaving)
    assert rolled["ann attack bo"] == 19
    assert (fight["bo"].wounds, fight["bo"].position.x, fight["bo"].conditions) == (13, 8, ())


def test_m12_a_skill_is_checked_after_the_phase_s_wounds():
    fight = Arena(bo=sheet(hp=24))
    dice = {"ann attack bo": 3, "ann damage bo": FIVES, "bo skill": 2}
    assert fight.exchange(dice, ann=AT_BO, bo=[do("use_skill", skill="aim")])["bo skill"] == 13 - 5


def test_m08_a_weapon_with_no_bonus_actions_shows_none_left():
    ann, _ = Arena(sheet({**SABRE, "actions": -2}, skills={"dance": 16})).view().combatants
    assert ann.actions.bonus == {"sabre": 0, "dance": 1}
