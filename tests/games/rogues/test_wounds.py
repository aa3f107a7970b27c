"""Where a hit lands and what it does. Vazul has Fitness 5, Cool 5 and 24 HP."""

import pytest

from events.log.play import Hurt
from games.rogues.rules.sums import wounded_cool
from tests.games.rogues.arena import (
    ATTACK,
    BUCKLER,
    HEAD,
    HIGH,
    LEFT_ARM,
    RIGHT_ARM,
    RIGHT_LEG,
    SABRE,
    TORSO,
    Arena,
    rogue,
    shoot,
)
from tests.support.fight import do


def test_r24_a_d10_finds_the_part():
    parts = []
    for face in range(1, 11):
        fight = Arena()
        fight.hit(face, 1)
        parts.append(fight.all(Hurt)[0].part)
    assert parts == ["head", *["torso"] * 3, "right_arm", "left_arm", *["right_leg"] * 2, *["left_leg"] * 2]


@pytest.mark.parametrize(
    ("location", "damage", "wounds"),
    [(TORSO, 7, 4), (TORSO, 2, 0), (LEFT_ARM, 2, 2), (HEAD, 4, 6), (HEAD, 1, 0)],
)
def test_r25_armour_comes_off_before_the_head_doubles(location, damage, wounds):
    fight = Arena(vazul=rogue(armour={"torso": 3, "head": 1}))
    fight.hit(location, damage)
    (hurt,) = fight.all(Hurt)
    assert fight.vazul.hp == 24 - wounds
    assert max(0, hurt.rolled + sum(term.value for term in hurt.terms)) == wounds


@pytest.mark.parametrize(("fitness", "hp"), [(0, 4), (3, 16), (6, 28)])
def test_r25_fitness_gives_hp(fitness, hp):
    assert Arena(vazul=rogue(fitness=fitness)).vazul.max_hp == hp


def test_r25_damage_without_dice_is_not_rolled():
    fight = Arena(rogue(weapons=[{**SABRE, "damage": "3"}]))
    fight.turn(ATTACK, dice={"ilona attack vazul": HIGH, "ilona location vazul": TORSO})
    assert (fight.vazul.wounds, len(fight.rolled)) == (3, 2)


@pytest.mark.parametrize(
    ("wounds", "conditions", "dexterity"),
    [
        (6, (), 7),
        (7, ("light_wound",), 6),
        (12, ("light_wound",), 6),
        (13, ("serious_wound",), 4),
        (18, ("serious_wound",), 4),
        (19, ("critical_wound",), 3),
    ],
)
def test_r26_wounds_sap_dexterity_in_attack_defence_and_initiative(wounds, conditions, dexterity):
    fight = Arena(rogue(dexterity=9), rogue(dexterity=7))
    fight.hit(TORSO, wounds)
    assert fight.vazul.conditions == conditions
    assert fight.turn(do("attack", "ilona")) == [6 + dexterity]
    fight.turn(ATTACK)
    assert (fight.defence, fight.vazul.initiative, fight.vazul.tie_break) == (
        13 + dexterity,
        7 + dexterity,
        dexterity,
    )


def test_r26_only_the_worst_applies_and_healing_eases_it():
    fight = Arena()
    fight.hit(TORSO, 7)
    fight.hit(TORSO, 7)
    assert fight.vazul.conditions == ("serious_wound",)
    fight.correct("vazul", heal=2)
    assert fight.vazul.conditions == ("light_wound",)


@pytest.mark.parametrize(("wounds", "most"), [(7, 5), (13, 4), (19, 2)])
def test_r27_he_stays_up_on_a_d6_at_or_under_his_cool(wounds, most):
    for face, faints in ((most, False), (most + 1, True)):
        fight = Arena()
        fight.hit(TORSO, wounds, faint=face)
        assert ("unconscious" in fight.vazul.conditions) == faints


def test_r27_neither_a_scratch_nor_a_stopped_blow_calls_for_the_roll():
    fight = Arena(vazul=rogue(armour={"left_arm": 9}))
    assert [fight.hit(TORSO, 6), fight.hit(TORSO, 1), fight.hit(LEFT_ARM, 9)] == [[], ["faint"], []]


@pytest.mark.parametrize(
    ("location", "damage", "maiming", "rolls"),
    [
        (RIGHT_LEG, 9, set(), ["faint"]),
        (RIGHT_LEG, 10, {"disabled:right_leg"}, ["faint"]),
        (RIGHT_LEG, 13, {"disabled:right_leg"}, ["faint"]),
        (RIGHT_LEG, 14, {"lost:right_leg"}, ["shock", "faint"]),
        (TORSO, 14, set(), ["faint"]),
        (HEAD, 4, set(), ["faint"]),
        (HEAD, 5, {"unconscious"}, []),
        (HEAD, 7, {"dead"}, []),
    ],
)
def test_r28_one_heavy_hit_maims(location, damage, maiming, rolls):
    fight = Arena()
    assert fight.hit(location, damage) == rolls
    assert {name for name in fight.vazul.conditions if not name.endswith("_wound")} == maiming


@pytest.mark.parametrize(("face", "dies"), [(5, False), (6, True)])
def test_r28_losing_a_limb_kills_on_a_d6_above_fitness(face, dies):
    fight = Arena()
    assert fight.hit(LEFT_ARM, 14, shock=face) == (["shock"] if dies else ["shock", "faint"])
    assert ("dead" in fight.vazul.conditions) == dies


def test_r28_hits_count_singly_and_after_armour():
    fight = Arena(vazul=rogue(armour={"right_arm": 3}))
    fight.hit(RIGHT_ARM, 12)
    fight.hit(RIGHT_ARM, 6)
    assert fight.vazul.main_hand == "sabre"


def test_r28_a_useless_right_arm_drops_its_weapon_and_cannot_draw():
    fight = Arena(vazul=rogue(off_hand="knife"))
    fight.hit(RIGHT_ARM, 10)
    assert (fight.vazul.main_hand, fight.vazul.off_hand) == (None, "knife")
    assert fight.refusal("vazul", do("draw", weapon="spare")) == "R28"


def test_r28_a_useless_left_arm_drops_its_weapon_and_the_shield():
    guard = do("guard", parts=["torso"])
    fight = Arena(vazul=rogue(off_hand="knife", shield=BUCKLER)).stances(vazul=[guard])
    dice = {"ilona attack vazul": HIGH, "ilona damage vazul": 10}
    second = do(
        "attack", "vazul", part="torso", situation={"stationary": True, "from": "behind", "above": True}
    )
    assert fight.turn(do("attack", "vazul", part="left_arm"), second, dice=dice) == [7, 14]
    assert [hurt.amount for hurt in fight.all(Hurt)] == [10]
    assert (fight.vazul.main_hand, fight.vazul.off_hand) == ("sabre", None)
    assert fight.view().combatants[1].guarded == ()
    fight.end_round()
    assert fight.refusal("vazul", guard) == "R28"


def test_r28_a_dropped_shield_stops_nothing():
    fight = Arena(vazul=rogue(shield=BUCKLER)).stances(vazul=[do("guard", parts=["torso"])])
    fight.correct("vazul", add_conditions=["disabled:left_arm"])
    fight.hit(TORSO, 3)
    assert fight.vazul.wounds == 3


def test_r28_a_useless_leg_forbids_running_and_sidestepping():
    fight = Arena(vazul=rogue("bow"))
    fight.hit(RIGHT_LEG, 10)
    assert fight.refusal("vazul", do("move", run=True)) == "R28"
    assert fight.refusal("vazul", shoot(target="ilona", running=True)) == "R28"
    fight.turn(do("move"))
    assert fight.refusal("vazul", do("sidestep")) == "R28"


def test_r29_wounds_above_hp_kill_with_no_further_roll():
    spared, slain = Arena(), Arena()
    assert (spared.hit(TORSO, 24), spared.vazul.hp, spared.play.status) == (["faint"], 0, "running")
    assert (slain.hit(RIGHT_LEG, 25), slain.vazul.hp, slain.play.winner) == ([], 0, "red")
    assert "dead" in slain.vazul.conditions


def test_r29_a_correction_can_kill_and_take_it_back():
    fight = Arena()
    fight.correct("vazul", damage=25)
    assert fight.vazul.conditions == ("critical_wound", "dead")
    fight.correct("vazul", heal=20)
    assert (fight.vazul.conditions, fight.play.status) == ((), "running")


def test_r26_a_critical_wound_leaves_a_third_of_cool_rounded_up():
    assert [wounded_cool(cool, "critical_wound") for cool in range(7)] == [0, 1, 1, 1, 2, 2, 2]
