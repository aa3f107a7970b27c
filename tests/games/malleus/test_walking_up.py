"""M28: walking up to a foe and striking him in one phase."""

from random import Random

import pytest

from events.log.play import Hurt
from rules.bots.policies import declare_for_bots
from rules.commands.typed_input.sheets import as_json
from tests.games.malleus.arena import AT_ANN, AT_BO, FIVES, MISS, Arena, sheet
from tests.support.fight import do

HIT = {"ann attack bo": 6, "ann damage bo": FIVES}


def walk(x):
    return do("walk", to={"x": x, "y": 0})


def apart(metres, **options):
    return Arena(at={"ann": 0, "bo": metres}, options=options)


def listed(fight):
    return {entry.type: entry for entry in fight.view().prompts[0].legal}


@pytest.mark.parametrize(("metres", "to"), [(9, 7), (2, -7)])
def test_m28_a_blow_reaches_from_either_end_of_the_walk(metres, to):
    fight = apart(metres)
    fight.exchange(HIT, ann=[*AT_BO, walk(to)])
    assert (fight["bo"].hp, fight["ann"].position.x) == (47, to)


def test_m28_no_other_move_or_point_gives_reach():
    assert apart(9).refusal("ann", *AT_BO, walk(6.9)).rule == "M13"
    assert apart(3).refusal("ann", *AT_BO, walk(7)).rule == "M13"
    assert apart(6).refusal("ann", do("run", to={"x": 5, "y": 0}), do("extra_attack", "bo")).rule == "M24"
    assert apart(6).refusal("ann", do("parry", "bo"), do("close_in", "bo"), walk(5)).rule == "M22"


def test_m28_blows_on_the_walker_come_before_his_walk():
    fight = apart(6)
    fight.declare("ann", *AT_BO, walk(5))
    assert fight.refusal("bo", *AT_ANN).rule == "M13"


def test_m28_a_desperate_blow_does_not_reach_the_walker_either():
    fight = Arena(at={"ann": 0, "bo": 6, "cy": 7}, options={"desperate_damage": True}, cy=sheet())
    dice = {"ann attack bo": MISS, "bo desperate ann": 5, "bo attack cy": MISS}
    fight.exchange(dice, ann=[*AT_BO, walk(5)], bo=[do("attack", "cy")])
    assert fight.all(Hurt) == []


def test_m28_he_can_close_in_at_the_end_of_his_walk():
    fight = apart(6)
    fight.exchange(HIT, ann=[*AT_BO, do("close_in", "bo"), walk(5)])
    assert fight["ann"].contacts == ("bo",)


def test_m28_the_prompt_lists_an_attack_that_needs_a_walk():
    fight = apart(6)
    attack = listed(fight)["attack"]
    assert (attack.alone, attack.needs, attack.targets) == (False, ("walk",), ("bo",))
    fight.exchange(HIT, ann=as_json(attack.example))
    assert fight["bo"].hp == 47
    assert "attack" not in listed(apart(10))


def test_m28_a_sensible_bot_walks_up_and_strikes():
    fight = apart(6)
    fight.correct("ann", bot="sensible")
    (declaration,) = declare_for_bots(fight.combat, Random(0)).items
    assert [it["type"] for it in as_json(declaration.maneuvers)] == ["walk", "attack"]
