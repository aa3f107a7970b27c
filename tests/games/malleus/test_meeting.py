import pytest

from events.log.play import Contested
from tests.games.malleus.arena import AT_ANN, AT_BO, FIVES, KNIFE, MISS, SABRE, SLOW, Arena, sheet
from tests.support.fight import do


def misses(*attackers):
    return {f"{id} attack ann": MISS for id in attackers}


def test_m36_aimed_first_then_the_base_defence_then_extras_then_desperation():
    foes = ("bo", "cy", "di", "ed")
    fight = Arena(cy=sheet(), di=sheet(), ed=sheet())
    dice = {"ann attack bo": MISS, "ann dodge cy": 1, "ann parry di": 1, "ann desperate ed": 1}
    ann = [do("extra_parry"), do("dodge"), do("extra_attack", "bo")]
    rolled = fight.exchange(dice | misses(*foes), ann=ann, **dict.fromkeys(foes, AT_ANN))
    assert rolled["ann desperate ed"] == 14


def test_m36_a_defence_that_meets_nothing_is_not_rolled():
    fight = Arena()
    assert fight.exchange(ann=[do("parry", "bo")], bo=[do("dodge", "ann")]) == {}


def test_m37_each_desperate_roll_is_five_worse_until_he_declares_again():
    fight = Arena(sheet(agility=6, wits=6), cy=sheet(), di=sheet())
    for _ in range(2):
        dice = {"ann attack bo": MISS, "ann desperate cy": 1, "ann desperate di": 1} | misses("cy", "di")
        rolled = fight.exchange(dice, ann=AT_BO, cy=AT_ANN, di=AT_ANN)
        assert (rolled["ann desperate cy"], rolled["ann desperate di"]) == (9, 4)
    assert "ann desperate bo" not in fight.exchange(misses("bo"), bo=AT_ANN)


def test_m37_he_continues_whatever_is_highest_against_this_attacker():
    fight = Arena(sheet(KNIFE, skills={"mobility": 15}), cy=sheet(), di=sheet(KNIFE))
    ann = [do("dodge", "bo"), do("extra_parry", "cy")]
    assert (
        fight.exchange({"ann desperate di": 1} | misses("di"), ann=ann, di=AT_ANN)["ann desperate di"] == 14
    )
    ann = [do("dodge", "bo"), do("extra_parry", "di")]
    assert (
        fight.exchange({"ann desperate cy": 1} | misses("cy"), ann=ann, cy=AT_ANN)["ann desperate cy"] == 10
    )


def test_m37_an_aimed_blow_and_a_surprise_are_not_continued():
    ann = [do("attack", "bo", situation={"surprise": True}), do("aimed_blow")]
    dice = {"ann attack bo": MISS, "ann desperate cy": 1} | misses("cy")
    assert Arena(cy=sheet()).exchange(dice, ann=ann, cy=AT_ANN)["ann desperate cy"] == 9


def test_m37_a_pass_changes_nothing():
    fight = Arena(sheet(SABRE, {**KNIFE, "actions": 1}, **SLOW))
    fight.exchange(ann=[do("parry")])
    rolled = fight.exchange({"ann desperate bo": 1} | misses("bo"), ann=[do("pass")], bo=AT_ANN)
    assert rolled["ann desperate bo"] == 14


def test_m37_a_declaration_with_no_roll_leaves_nothing_to_continue():
    fight = Arena()
    fight.exchange(bo=[do("parry")])
    fight.blow()
    assert [len(contest.marks) for contest in fight.all(Contested)] == [1]


@pytest.mark.parametrize(
    ("option", "damage", "wounds"), [(False, {}, 0), (True, {"ann damage cy": FIVES}, 13)]
)
def test_m37_a_desperate_attack_wounds_only_by_option(option, damage, wounds):
    fight = Arena(cy=sheet(), options={"desperate_damage": option})
    fight.exchange(
        {"ann attack bo": MISS, "ann desperate cy": 8} | misses("cy") | damage, ann=AT_BO, cy=AT_ANN
    )
    assert fight["cy"].wounds == wounds


@pytest.mark.parametrize(("modifier", "rolls"), [(0, {}), (1, {"bo desperate ann": 1})])
def test_m37_a_roll_that_could_only_fumble_is_neither_made_nor_counted(modifier, rolls):
    fight = Arena(bo=sheet(skills={"blade": 5}, **SLOW))
    fight.trade(MISS, MISS)
    if modifier:
        fight.correct("bo", modifier=modifier)
    made = fight.exchange({"ann attack bo": MISS, **dict.fromkeys(rolls, 2)}, ann=AT_BO)
    assert (made, fight["bo"].desperate_rolls) == ({"ann attack bo": 14, **rolls}, len(rolls))


def test_m20_nobody_who_is_out_resists_a_disarm():
    fight = Arena(bo=sheet(hp=16), cy=sheet())
    assert list(fight.blow(extras=[do("disarm", "bo")])) == ["ann attack bo", "ann damage bo"]
    assert fight["bo"].out


@pytest.mark.parametrize(("struck", "conditions"), [([], ("in_cover",)), (["cover"], ())])
def test_m16_cover_is_a_claim_that_can_be_held(struck, conditions):
    fight = Arena(options={"claims": "held"})
    fight.send("add_seat", name="Ann's player", combatants=["ann"])
    (seat,) = fight.combat.table.seats
    fight.declare("ann", do("dodge", cover=True), actor=seat)
    fight.declare("bo", do("walk"))
    (prompt,) = fight.view().prompts
    assert prompt.claims == ("cover",)
    fight.send("rule_on_claim", prompt=prompt.id, strike=struck)
    assert fight["ann"].conditions == conditions
