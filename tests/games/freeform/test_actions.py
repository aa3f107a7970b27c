"""What an action does: its roll, its damage, and all that follows."""

import pytest

from events.log.play import Checked, Contested, Hurt, Rolled
from projections.audit.contests import contests
from tests.games.freeform.arena import CURE, JAB, SLAY, SWORD, Arena, act, duel, fighter, refused

PUNCH = {"id": "punch", "roll": "d%", "succeeds": "at_most", "needs": "@hp*2", "damage": 1}
BLAST = {
    "id": "blast",
    "roll": 14,
    "against": "1d20+@dex",
    "ties": "miss",
    "damage": "2d6",
    "on_miss": "half",
}


def outcome_of(action, dice, **fields):
    fight = duel({"id": "try", **action})
    fight.phase(dice, a=[act("try", "b", **fields)])
    return fight.all(Contested)[0].outcome


@pytest.mark.parametrize(
    ("maneuvers", "field", "words"),
    [
        ([act("swrod", "b")], "[0].action", "Did you mean `sword`?"),
        ([act("sword")], "[0].target", "needs a target"),
        ([act("sword", "a")], "[0].target", "own target"),
        ([act("sword", "b", targets=["nobody"])], "[0].targets[0]", "no combatant `nobody`"),
        ([act("sword", "b"), act("sword", "b")], "[1].type", "one `act`"),
    ],
)
def test_f08_a_turn_is_one_action_of_the_sheet_on_someone_in_sight(maneuvers, field, words):
    with refused("F08", f"maneuvers{field}", words):
        duel(SWORD).declare("a", *maneuvers)


@pytest.mark.parametrize("named", [{"action": " JAB "}, {}])
def test_f08_an_action_is_named_in_any_case_and_is_by_default_the_first_attack(named):
    fight = duel(CURE, JAB, SLAY)
    fight.declare("a", {"type": "act", "target": "b", **named})
    assert fight["b"].hp == 19


def test_f08_each_target_is_rolled_against_once_up_to_the_limit():
    fight = Arena(fighter("a", SWORD | {"max_targets": 2}), fighter("b1"), fighter("b2"), fighter("b3"))
    with refused("F08", "maneuvers[0].targets", "at most 2"):
        fight.declare("a", act("sword", targets=["b1", "b2", "b3"]))
    dice = {"a attack b1": 10, "a attack b2": 20, "a damage": (4, [5, 6])}
    fight.phase(dice, a=[act("sword", "b1", targets=["b1", "b2"])])
    assert [fight[id].hp for id in ("b1", "b2", "b3")] == [13, 6, 20]


def test_f08_a_hidden_fighter_is_shown_by_naming_only_targets():
    fight = Arena(fighter("a", hidden=True), fighter("b"))
    fight.declare("a", act("jab", targets=["b"]))
    assert not fight["a"].hidden


def test_f08_an_action_is_lost_and_spends_nothing_if_its_target_fell_earlier_in_the_phase():
    shooter = fighter("a2", JAB | {"spends": "darts"}, counters={"darts": 1})
    fight = Arena(fighter("a1"), shooter, fighter("b1"), fighter("b2"), turn_order="sides")
    fight.phase(a1=[act("slay", "b1")], a2=[act("jab", "b1")])
    assert (len(fight.all(Hurt)), fight["a2"].counters) == (1, {"darts": 1})
    assert "A2's jab comes to nothing, as someone has fallen since (F08)." in fight.story()


@pytest.mark.parametrize(
    ("fields", "outcomes"),
    [
        ({}, ["miss", "win", "win"]),
        ({"ties": "miss"}, ["miss", "miss", "win"]),
        ({"succeeds": "at_most"}, ["win", "win", "miss"]),
        ({"succeeds": "at_most", "ties": "miss"}, ["win", "miss", "miss"]),
    ],
)
def test_f09_a_roll_must_reach_its_mark_and_a_tie_succeeds_unless_told_otherwise(fields, outcomes):
    action = {"roll": "1d20", "against": "@ac", **fields}
    assert [outcome_of(action, {"a attack b": face}) for face in (14, 15, 16)] == outcomes


def test_f09_against_reads_the_target_and_needs_the_actor():
    actions = [{"id": mark, "roll": 10, mark: "@ac"} for mark in ("against", "needs")]
    for action, value in zip(actions, (3, 15), strict=True):
        fight = duel(action, foe={"stats": {"ac": 3}})
        fight.declare("a", act(action["id"], "b"))
        assert fight.all(Contested)[0].marks[1].value == value


def test_f09_a_bonus_helps_where_low_rolls_are_good():
    fight = duel(PUNCH)
    fight.correct("a", modifier=10)
    fight.phase({"a attack b": 50}, a=[act("punch", "b")])
    assert "A hits B with punch: 50 equals the 50 needed, and a tie is a hit (F09)." in fight.story()


@pytest.mark.parametrize(("applies_to", "defence"), [([], 15), (["defence"], 17)])
def test_f09_a_fixed_defence_gets_only_the_effects_that_name_it(applies_to, defence):
    ward = {"id": "ward", "effect": {"name": "warded", "modifier": 2, "applies_to": applies_to}}
    fight = Arena(fighter("a", ward), fighter("b", SWORD))
    fight.declare("a", act("ward"))
    fight.phase({"b attack a": 2}, b=[act("sword", "a")])
    assert fight.all(Contested)[0].marks[1].value == defence


def test_f09_a_roll_for_himself_is_a_check_that_gives_no_hidden_fighter_away():
    aid = {"id": "aid", "roll": "1d6", "needs": 4, "heal": 3}
    fight = Arena(fighter("a", aid, hidden=True), fighter("b"))
    fight.correct("a", damage=5)
    fight.phase({"a attack": 4}, a=[act("aid")])
    assert (fight["a"].hp, fight["a"].hidden, fight.all(Contested)) == (18, True, [])
    assert fight.all(Checked)[0].audience == ("combatant:a",)
    assert "A has 4 against the 4 needed (F09)." in fight.story()


@pytest.mark.parametrize(
    ("roll", "faces", "outcome"),
    [
        ("1d20-99", 20, "critical"),
        ("1d20+99", 1, "fumble"),
        ("2d20kl1", [20, 3], "miss"),
        ("2d20kh1", [1, 16], "win"),
        ("1d20ro1", (1, 16), "win"),
        ("1d20+1d4", [16, 1], "win"),
        ("1d20min20", 7, "win"),
        ("2d20", [20, 1], "win"),
    ],
)
def test_f10_only_a_kept_die_of_the_largest_kind_makes_a_critical_or_a_fumble(roll, faces, outcome):
    action = {"roll": roll, "against": 15, "critical": {"on": [20]}, "fumble_on": [1]}
    assert outcome_of(action, {"a attack b": faces}) == outcome


@pytest.mark.parametrize(
    ("edge", "faces", "outcome"),
    [
        ("advantage", (1, 12), "win"),
        ("advantage", (12, 20), "critical"),
        ("disadvantage", (20, 12), "win"),
        ("disadvantage", (12, 9), "miss"),
    ],
)
def test_f11_an_edge_rolls_twice_and_the_discarded_roll_counts_for_nothing(edge, faces, outcome):
    action = {"roll": "1d20+5", "against": 15, "critical": {"on": [20]}, "fumble_on": [1]}
    assert outcome_of(action, {"a attack b": faces}, edge=edge) == outcome


def test_f11_advantage_keeps_the_lower_where_low_is_good_and_the_audit_has_both():
    fight = duel(PUNCH)
    fight.phase({"a attack b": (90, 12)}, a=[act("punch", "b", edge="advantage")])
    (contest,) = contests(fight.events)
    assert (contest.outcome, [roll.faces for roll in contest.rolls]) == ("win", [(12,), (90,)])
    assert "With advantage, A keeps 12 and discards 90 (F11)." in fight.story()


def test_f11_an_edge_needs_dice():
    with refused("F11", "maneuvers[0].edge", "no dice"):
        duel(BLAST).declare("a", act("blast", "b", edge="advantage"))


def test_f12_the_situation_adds_to_the_roll_and_the_damage_in_the_name_of_who_claims_it():
    fight = duel(SWORD)
    fight.phase(
        {"a attack b": 8, "a damage b": 1}, a=[act("sword", "b", situation={"modifier": 2, "damage": -1})]
    )
    (claimed,) = fight.all(Contested)[0].marks[0].modifiers
    assert (claimed.rule, claimed.by, fight["b"].hp) == ("F12", "gm", 17)


def test_f12_claims_can_be_held_and_struck():
    fight = duel(SWORD, claims="held")
    seat = fight.send("add_seat", name="A", combatants=["a"])[1].seat
    fight.declare("a", act("sword", "b", edge="advantage", situation={"modifier": 9}), actor=seat)
    assert fight.play.claims == {"a": ("edge", "modifier")}
    fight.send("advance")
    fight.enter({"a attack b": 9})
    assert fight.all(Contested)[0].outcome == "miss"


def test_f13_at_no_hp_a_fighter_is_unconscious_and_damage_is_never_negative():
    fight = Arena(fighter("a", SLAY, {"id": "pat", "damage": -3}), fighter("b"), fighter("c"))
    fight.declare("a", act("pat", "b"))
    fight.declare("b", act("slay", "c"))
    assert (fight["b"].hp, fight["c"].conditions) == (20, ("unconscious",))
    with refused("F08", "maneuvers[0].target", "C is down"):
        fight.declare("a", act("slay", "c"))


def test_f14_a_blast_is_rolled_once_and_who_saves_takes_half_before_soak():
    fight = Arena(fighter("a", BLAST), fighter("b1"), fighter("b2", soak=1))
    dice = {"b1 defence a": 11, "b2 defence a": 12, "a damage": [3, 4]}
    fight.phase(dice, a=[act("blast", targets=["b1", "b2"])])
    assert (fight["b1"].hp, fight["b2"].hp) == (13, 18)


def test_f14_a_fumble_deals_no_half():
    fight = duel(SWORD | {"on_miss": "half"})
    fight.phase({"a attack b": 1}, a=[act("sword", "b")])
    assert fight.all(Hurt) == []


def test_f15_extra_successes_add_to_the_damage():
    fight = duel(
        {"id": "cut", "roll": "4d6cs>=5", "against": "(@dex)d6cs>=5", "damage": 2, "adds_margin": True}
    )
    fight.phase({"a attack b": [5, 6, 6, 1], "b defence a": [5, 2]}, a=[act("cut", "b")])
    assert fight["b"].hp == 16


@pytest.mark.parametrize(
    ("soak", "dice", "hp"),
    [("@dex", {}, 17), (9, {}, 20), ("1d4-2", {"b soak": 1}, 15), ("1d4", {"b soak": 4}, 19)],
)
def test_f16_soak_comes_off_each_blow(soak, dice, hp):
    fight = duel({"id": "hit", "damage": 5}, foe={"soak": soak})
    fight.phase(dice, a=[act("hit", "b")])
    assert fight["b"].hp == hp


def test_f17_healing_wakes_the_fallen_and_stops_at_full_hp():
    fight = Arena(fighter("a1"), fighter("a2"), fighter("b"))
    fight.correct("a1", damage=2)
    fight.correct("a2", damage=50)
    fight.declare("a1", act("cure", targets=["a1", "a2"]))
    assert (fight["a1"].hp, fight["a2"].hp, fight["a2"].conditions) == (20, 5, ())


def test_f17_an_attack_that_heals_heals_the_attacker():
    fight = duel({"id": "drain", "damage": 4, "heal": 2})
    fight.correct("a", damage=5)
    fight.declare("a", act("drain", "b"))
    assert (fight["a"].hp, fight["b"].hp) == (17, 16)


@pytest.mark.parametrize(("face", "names"), [(6, ["held"]), (5, [])])
def test_f18_only_a_success_leaves_the_effect(face, names):
    fight = duel({"id": "hold", "roll": "1d6", "against": 6, "effect": {"name": "held", "rounds": 1}})
    fight.phase({"a attack b": face}, a=[act("hold", "b")])
    assert [it.name for it in fight.view().combatants[1].effects] == names


def test_f19_an_action_spends_its_counter_even_on_a_miss_and_is_not_offered_at_none():
    fight = duel(SWORD | {"spends": "Arrows"})
    with refused("F19", "maneuvers[0].action", "no `Arrows` left"):
        fight.declare("a", act("sword", "b"))
    fight.correct("a", counters={"arrows": 1})
    fight.phase({"a attack b": 2}, a=[act("sword", "b")])
    fight.idle()
    assert fight["a"].counters == {"arrows": 0}
    assert [offer.type for offer in fight.view().prompts[0].legal] == ["delay"]


def test_f19_correcting_one_counter_of_a_sheet_refills_no_other():
    fight = Arena(fighter("a", JAB | {"spends": "darts"}, counters={"darts": 3, "nets": 1}), fighter("b"))
    fight.declare("a", act("jab", "b"))
    fight.correct("a", sheet={"counters": {"nets": 2}})
    assert fight["a"].counters == {"darts": 2, "nets": 2}


def test_table_dice_that_explode_are_asked_for_again():
    fight = duel({"id": "maul", "roll": "2d6!", "against": 10})
    fight.phase({"a attack b": ([6, 1], 3)}, a=[act("maul", "b")])
    assert (fight.all(Rolled)[0].faces, fight.all(Contested)[0].outcome) == ((6, 1, 3), "win")
