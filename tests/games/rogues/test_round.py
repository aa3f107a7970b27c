"""Stances, initiative, turns and extra actions."""

import pytest

from events.log.play import PhaseBegan
from games.rogues.types.events import InitiativeSet, Skipped
from tests.games.rogues.arena import ATTACK, BUCKLER, HEAD, HIGH, Arena, entrant, rogue, shoot
from tests.support.fight import do

SIDESTEP, GUARD, MOVE = do("sidestep"), do("guard", parts=["head"]), do("move")
RUNNING = do("move", run=True)


def trio(**fields):
    return Arena(None, None, entrant("zita", "blue", **fields))


def turns(fight, round=1):
    phases = [phase for phase in fight.all(PhaseBegan) if phase.round == round and phase.step == "turn"]
    return [id for phase in phases for id in phase.declarers]


def test_r01_a_round_is_stances_for_all_and_then_a_phase_for_each():
    fight = trio()
    assert fight.play.declarers == ("ilona", "vazul", "zita")
    fight.stances().end_round()
    assert turns(fight) == ["ilona", "vazul", "zita"]
    assert (fight.play.round, fight.play.phase, fight.play.step) == (2, 1, "stances")


def test_r01_stances_and_actions_each_keep_to_their_own_phase():
    fight = Arena()
    assert fight.refusal("ilona", ATTACK) == "R01"
    assert fight.refusal("ilona", SIDESTEP, SIDESTEP) == "R01"
    assert fight.stances().refusal("ilona", SIDESTEP) == "R01"


def test_r01_an_attack_on_someone_who_is_out_by_then_is_skipped_and_costs_nothing():
    fight = trio()
    kill = {"ilona attack vazul": HIGH, "ilona location vazul": HEAD, "ilona damage vazul": 20}
    assert fight.turn(ATTACK, ATTACK, do("attack", "zita"), dice=kill) == [10, 7]
    assert [(skip.target, skip.why) for skip in fight.all(Skipped)] == [("vazul", "target_out")]
    assert fight.play.declarers == ("zita",)


def test_r01_a_weapon_must_be_drawn_and_then_fills_the_main_hand():
    fight = Arena(rogue("bow")).stances()
    assert fight.refusal("ilona", do("attack", "vazul", weapon="sabre")) == "R01"
    assert fight.refusal("ilona", do("draw", weapon="halberd")) == "R01"
    assert fight.turn(do("draw", weapon="sabre"), ATTACK) == [7]
    assert fight["ilona"].main_hand == "sabre"


def test_r01_drawing_the_off_hand_weapon_empties_that_hand():
    fight = Arena(rogue(off_hand="knife"))
    fight.turn(do("draw", weapon="knife"))
    assert (fight["ilona"].main_hand, fight["ilona"].off_hand) == ("knife", None)


@pytest.mark.parametrize("stances_are_in", [False, True])
def test_r01_a_latecomer_enters_with_the_next_round(stances_are_in):
    fight = Arena().stances() if stances_are_in else Arena()
    fight.send("join", combatant=entrant("zita", "blue"))
    fight.turn()
    fight.end_round()
    assert turns(fight) == ["ilona", "vazul"]
    assert fight.play.declarers == ("ilona", "vazul", "zita")


@pytest.mark.parametrize(("leaver", "order"), [("ilona", ["zita"]), ("vazul", ["zita"]), ("zita", [])])
def test_r01_leaving_neither_skips_nor_repeats_a_turn(leaver, order):
    fight = Arena(None, None, entrant("zita", "green"))
    fight.turn()
    fight.send("leave", combatant=leaver)
    fight.end_round()
    assert turns(fight) == ["ilona", "vazul", *order]


def test_r01_a_sleeper_who_is_woken_takes_only_a_turn_that_he_still_has():
    fight = trio()
    fight.turn()
    for id in ("ilona", "vazul"):
        fight.correct(id, dormant=True)
    for id in ("ilona", "vazul"):
        fight.correct(id, dormant=False)
    fight.turn()
    assert fight.play.declarers == ("vazul",)
    fight.turn()
    assert fight.play.round == 2


def test_r01_on_a_map_a_move_has_a_length_and_can_bring_a_foe_in_reach():
    fight = Arena(apart=22).stances()
    charge = {"x": 20, "y": 0}
    assert fight.refusal("ilona", ATTACK) == "R04"
    assert fight.refusal("ilona", do("move", to={"x": 10.01, "y": 0})) == "R01"
    assert fight.refusal("ilona", do("move", run=True, to={"x": 20.01, "y": 0})) == "R01"
    assert "attack" not in fight.listed("ilona")
    assert fight.turn(do("move", run=True, to=charge), ATTACK) == [7]
    assert fight["ilona"].position.x == 20


def test_r01_off_the_map_there_is_nowhere_to_move_to():
    assert Arena().stances().refusal("ilona", do("move", to={"x": 1, "y": 1})) == "R01"


@pytest.mark.parametrize(
    ("dexterity", "faces", "first", "tie"),
    [
        (4, [4, 5], "vazul", None),
        (4, [4, 3], "ilona", None),
        (5, [4, 3], "vazul", "dexterity"),
        (3, [4, 5], "ilona", "dexterity"),
        (4, [4, 4], "ilona", "joined_first"),
    ],
)
def test_r02_initiative_goes_by_total_then_dexterity_then_joining(dexterity, faces, first, tie):
    fight = Arena(vazul=rogue(dexterity=dexterity)).stances({"ilona": [4, 4], "vazul": faces})
    assert fight.play.declarers == (first,)
    assert [event.tie for event in fight.all(InitiativeSet)] == [tie, tie]


def test_r02_initiative_is_rolled_again_each_round():
    fight = Arena()
    fight.stances().end_round()
    fight.stances({"ilona": [1, 1]}).end_round()
    assert turns(fight, round=2) == ["vazul", "ilona"]


@pytest.mark.parametrize(("option", "skills"), [("cumulative", [7, 1]), ("flat", [7, 7])])
def test_r03_earlier_actions_cost_three_each_or_three_in_all(option, skills):
    fight = Arena(None, None, entrant("zita", "blue"), extra_actions=option).stances(ilona=[SIDESTEP])
    assert fight.turn(ATTACK, MOVE, do("attack", "zita")) == skills


def test_r03_defence_takes_no_penalty():
    fight = Arena(vazul=rogue(shield=BUCKLER)).stances(vazul=[SIDESTEP, GUARD])
    fight.turn(ATTACK)
    assert fight.defence == 17
    assert fight.turn(do("attack", "ilona")) == [4]


def test_r03_a_round_holds_four_actions_stances_included():
    fight = Arena(rogue(shield=BUCKLER)).stances(ilona=[SIDESTEP, GUARD, do("quick_draw")])
    assert fight.refusal("ilona", MOVE, MOVE, MOVE) == "R03"
    fight.turn(MOVE, MOVE)
    assert fight.refusal("vazul", *[MOVE] * 5) == "R03"
    fight.turn(*[MOVE] * 4)
    assert fight.play.round == 2


@pytest.mark.parametrize("condition", ["unconscious", "dead"])
def test_r01_an_attack_on_someone_who_is_out_is_refused(condition):
    fight = Arena(None, None, entrant("zita", "blue")).stances()
    fight.correct("vazul", add_conditions=[condition])
    assert fight.refusal("ilona", ATTACK) == "R01"


def test_r01_the_off_hand_draws_and_either_hand_stows():
    fight = Arena().stances()
    assert fight.refusal("ilona", do("stow", hand="off")) == "R01"
    assert [field.choices for field in fight.listed("ilona")["stow"].fields] == [("main",)]
    # Two earlier actions, and the untrained pair of weapons is gone again.
    assert fight.turn(do("draw", weapon="spare", hand="off"), do("stow"), {**ATTACK, "weapon": "spare"}) == [
        4
    ]
    assert (fight["ilona"].main_hand, fight["ilona"].off_hand) == (None, "spare")


def test_r01_a_weapon_can_change_hands():
    fight = Arena()
    fight.turn(do("draw", weapon="sabre", hand="off"))
    assert (fight["ilona"].main_hand, fight["ilona"].off_hand) == (None, "sabre")


@pytest.mark.parametrize(("arm", "useless", "other"), [("right", "main", "off"), ("left", "off", "main")])
def test_r28_only_the_sound_arm_draws(arm, useless, other):
    fight = Arena().stances()
    fight.correct("ilona", add_conditions=[f"disabled:{arm}_arm"])
    assert fight.refusal("ilona", do("draw", weapon="spare", hand=useless)) == "R28"
    draw = fight.listed("ilona")["draw"]
    assert (draw.example[0].hand, draw.fields[0].choices) == (other, (other,))


@pytest.mark.parametrize(
    ("before", "penalty"),
    [([RUNNING], -3), ([RUNNING, RUNNING], -6), ([do("move"), RUNNING], -6), ([do("move")], -3)],
)
def test_r20_one_run_before_a_shot_is_not_an_earlier_action_too(before, penalty):
    assert Arena(rogue("bow")).turn(*before, shoot()) == [8 + penalty]


def test_r20_a_run_still_counts_against_a_blow():
    assert Arena().turn(RUNNING, ATTACK) == [7]
