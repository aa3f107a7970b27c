"""Who acts when, whoever falls, joins or leaves."""

from random import Random

import pytest

from clashlog.testing import do
from events.log.play import Revealed, Rolled
from games.freeform.rules.turns import RULES
from tests.games.freeform.arena import Arena, act, fighter, refused

DELAY = do("delay")


def lineup(order, **initiatives):
    return Arena(*(fighter(id, initiative=it) for id, it in initiatives.items()), turn_order=order)


def test_f02_initiative_is_rolled_once_and_the_highest_goes_first():
    fight = lineup("initiative", a="1d20+@dex", b="1d20", c=12)
    assert fight.up == ""
    fight.enter({"a initiative": 10, "b initiative": 13})
    assert [fight[id].initiative for id in "abc"] == [12, 13, 12]
    assert fight.idle(6) == ["b", "a", "c"] * 2
    assert len(fight.all(Rolled)) == 2


def test_f02_nobody_is_said_to_declare_for_initiative():
    assert lineup("initiative", a=2, b=1).all(Revealed) == []


def test_f02_an_initiative_that_was_set_by_hand_is_not_rolled():
    fight = Arena(fighter("a", initiative="1d20"), fighter("b", initiative=5), start=False)
    fight.correct("a", initiative=3)
    fight.send("start")
    assert fight.idle(2) == ["b", "a"]


def test_f02_a_correction_of_initiative_neither_gives_nor_takes_a_turn():
    fight = lineup("initiative", a=4, b=3, c=2, d=1)
    fight.idle()
    fight.correct("a", initiative=0)
    fight.correct("d", initiative=9)
    assert fight.idle(7) == ["b", "d", "c", "d", "b", "c", "a"]


def test_f02_a_latecomer_rolls_and_acts_from_the_next_round():
    fight = lineup("initiative", a=9, b=1)
    fight.send("join", combatant=fighter("c", initiative=5))
    assert fight.idle(5) == ["a", "b", "a", "c", "b"]


@pytest.mark.parametrize(("woken_by", "turns"), [("a1", ["a2", "a3", "b"]), ("a3", ["b", "a1", "a2"])])
def test_f02_whoever_is_woken_acts_unless_his_place_has_passed(woken_by, turns):
    fight = lineup("initiative", a1=4, a2=3, a3=2, b=1)
    fight.correct("a2", hp=0)
    fight.idle(woken_by == "a3")
    fight.declare(woken_by, act("cure", "a2"))
    assert fight.idle(3) == turns


def test_f02_the_order_can_be_changed_in_mid_round():
    fight = lineup("initiative", a1=4, b=3, a2=2, c=1)
    fight.idle()
    fight.send("correct", reason="test", options={"turn_order": "simultaneous"})
    assert fight.idle(3) == ["b", "a2 c", "a1 b a2 c"]


def test_f03_everyone_rolls_again_each_round():
    fight = lineup("each_round", a="1d20", b="1d20")
    fight.enter({"a initiative": 15, "b initiative": 3})
    fight.phase(a=[])
    fight.phase({"a initiative": 2, "b initiative": 3}, b=[])
    assert (fight.play.round, fight.up) == (2, "b")


def test_f04_a_side_declares_together_at_its_best_roll():
    fight = lineup("sides", a1=1, b1=5, a2=7, b2=6)
    assert [it.initiative for it in fight.play.fighters.values()] == [7, 6, 7, 6]
    assert fight.idle(4) == ["a1 a2", "b1 b2"] * 2


def test_f04_sides_keep_their_order_when_the_first_of_a_tie_leaves():
    fight = lineup("sides", a1=5, b=5, a2=0)
    fight.send("leave", combatant="a1")
    fight.send("join", combatant=fighter("b2", initiative=99))
    assert fight.idle(4) == ["a2", "b", "a2", "b b2"]


def test_f04_a_hidden_fighter_does_not_roll_for_his_side():
    fight = Arena(
        fighter("a1", initiative=1),
        fighter("a2", initiative=9, hidden=True),
        fighter("b", initiative=5),
        turn_order="sides",
    )
    assert (fight["a1"].initiative, fight.up) == (1, "b")


def test_f05_who_has_acted_picks_the_next_and_the_last_picks_who_opens():
    fight = lineup("popcorn", a=3, b=2, c=1)
    fight.declare("a", act("jab", "b"), do("pick", "c"))
    assert fight.up == "c"
    with refused("F05", "maneuvers[0].target", "`b`"):
        fight.declare("c", do("pick", "a"))
    fight.declare("c")
    fight.declare("b", do("pick", "b"))
    assert (fight.play.round, fight.idle(3)) == (2, ["b", "a", "c"])


def test_f05_a_pick_of_one_who_falls_is_void():
    fight = lineup("popcorn", a=3, b=2, c=1)
    fight.declare("a", act("slay", "c"), do("pick", "c"))
    assert fight.idle(3) == ["b", "a", "b"]


def test_f05_there_is_no_pick_in_another_order():
    with refused("F05", "maneuvers[0].type", "popcorn"):
        lineup("initiative", a=2, b=1).declare("a", do("pick", "b"))


def test_f06_whoever_falls_still_strikes_so_both_can_fall():
    fight = lineup("simultaneous", a="1d20", b="1d20")
    fight.phase(a=[act("slay", "b")], b=[act("slay", "a")])
    assert (fight.play.status, fight.play.winner, fight.all(Rolled)) == ("decided", None, [])


@pytest.mark.parametrize("ids", ["ab", "ba"])
def test_f06_healing_comes_before_damage_whoever_joined_first(ids):
    fight = lineup("simultaneous", **dict.fromkeys(ids, 0))
    fight.phase(a=[act("cure")], b=[act("slay", "a")])
    assert fight.play.winner == "b"


def test_f06_a_declaration_is_secret_until_all_are_in():
    fight = lineup("simultaneous", a=0, b=0)
    (seat,) = (it.seat for it in fight.send("add_seat", name="B", combatants=["b"])[1:])
    fight.declare("a", act("slay", "b"))
    assert fight.view(seat).combatants[0].declaration is None
    assert b"slay" not in fight.export(seat).rpartition(b"seat_added")[2]


@pytest.mark.parametrize("order", ["initiative", "each_round", "sides", "popcorn"])
def test_f07_who_delays_acts_last_and_is_back_in_his_place_next_round(order):
    fight = lineup(order, a=3, b=2, c=1)
    fight.declare("a", DELAY)
    fight.declare("b", DELAY)
    assert fight.idle() == ["c"]
    with refused("F07", "maneuvers[0].type", "once"):
        fight.declare("a", DELAY)
    assert fight.idle(5) == ["a", "b", "a", "b", "c"]


def test_f07_who_delays_among_simultaneous_turns_sees_the_others_first():
    fight = lineup("simultaneous", a=0, b=0)
    fight.phase(a=[DELAY], b=[act("jab", "a")])
    assert (fight.play.round, fight["a"].hp, fight.idle(2)) == (1, 19, ["a", "a b"])


@pytest.mark.parametrize("order", RULES)
@pytest.mark.parametrize("seed", range(3))
def test_whoever_stands_through_a_round_has_one_turn_in_it_and_nobody_two(order, seed):
    random = Random(seed)
    ids = [f"{side}{n}" for side in "abc" for n in range(3)]
    fight = Arena(*(fighter(id, initiative="1d4") for id in ids), turn_order=order, dice="server", seed=seed)
    for round in range(1, 5):
        steady = {id for id, it in fight.play.fighters.items() if it.active}
        while fight.play.round == round:
            # The first of each side is left alone, so that the fight goes on.
            victim = random.choice([id for id in fight.play.fighters if id[1:] != "0"] or [None])
            luck = random.random() if victim else 1
            if luck < 0.1:
                fight.send("join", combatant=fighter(f"a{fight.combat.seq}", initiative="1d4"))
            elif luck < 0.2:
                fight.send("leave", combatant=victim)
            elif luck < 0.5:
                fight.correct(victim, hp=random.choice((0, 20)))
            elif fight[who := fight.play.undeclared[0]].turn == "due" and random.random() < 0.2:
                fight.declare(who, DELAY)
            else:
                fight.declare(who)
            if 0.1 <= luck < 0.5:
                steady.discard(victim)
        turns = [it.combatant for it in fight.all(Revealed) if it.round == round and not it.maneuvers]
        assert len(turns) == len(set(turns))
        assert steady <= set(turns)
