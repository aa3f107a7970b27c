"""Effects that wait for a turn, in the turn orders of Freeform."""

import pytest

from tests.support.effects import names, put
from tests.support.fight import Fight, do


def in_order(turn_order="initiative", initiatives=(40, 30, 20, 10)):
    """A fight of a, c against b, d, at its first turn."""
    entrants = [
        {
            "id": id,
            "name": id.upper(),
            "side": "red" if id in "ac" else "blue",
            "sheet": {"hp": 9, "initiative": n},
        }
        for id, n in zip("abcd", initiatives, strict=True)
    ]
    fight = Fight("freeform", entrants, dice="server", turn_order=turn_order)
    if fight.play.step != "turn":
        fight.send("advance")
    return fight


def turns_it_lasts(fight):
    """Whose turns begin while A's effect is on him, from the one under way."""
    seen = []
    while names(fight, "a"):
        seen.append("".join(fight.play.declarers))
        fight.send("advance")
    return seen


def until(who, at, **fields):
    return {"until": {"combatant": who, "at": at, **fields}}


@pytest.mark.parametrize(
    ("duration", "turns"),
    [
        (until("c", "turn_start"), "ab"),
        (until("c", "turn_end"), "abc"),
        (until("a", "turn_start"), "abcd"),
        (until("a", "turn_end"), "a"),
        (until("a", "turn_end", next=True), "abcda"),
        ({"rounds": 2}, "abcdabcd"),
    ],
)
def test_each_duration(duration, turns):
    fight = in_order()
    put(fight, "a", **duration)
    assert turns_it_lasts(fight) == list(turns)


def test_a_delayed_turn_ends_when_it_is_played():
    fight = in_order()
    put(fight, "a", **until("a", "turn_end"))
    fight.declare("a", do("delay"))
    assert turns_it_lasts(fight) == list("bcda")


@pytest.mark.parametrize("at", ["turn_start", "turn_end"])
@pytest.mark.parametrize("initiatives", [(40, 30, 20, 10), (7, 7, 7, 7)])
@pytest.mark.parametrize("fate", ["falls", "leaves"])
def test_one_who_is_gone_keeps_his_place_even_among_equals(at, initiatives, fate):
    fight = in_order(initiatives=initiatives)
    put(fight, "a", **until("c", at))
    fight.correct("c", damage=9) if fate == "falls" else fight.send("leave", combatant="c")
    assert turns_it_lasts(fight) == list("ab")


def test_one_who_falls_after_his_turn_keeps_his_place_in_the_next_round():
    fight = in_order()
    fight.send("advance")
    fight.send("advance")
    put(fight, "a", **until("b", "turn_start"))
    fight.correct("b", damage=9)
    assert turns_it_lasts(fight) == list("cda")


@pytest.mark.parametrize(("at", "turns"), [("turn_start", ["ac"]), ("turn_end", ["ac", "b"])])
@pytest.mark.parametrize("fate", ["falls", "leaves"])
def test_one_who_is_gone_has_his_turn_with_his_side(at, turns, fate):
    fight = in_order("sides")
    put(fight, "a", **until("d", at))
    fight.correct("d", damage=9) if fate == "falls" else fight.send("leave", combatant="d")
    assert turns_it_lasts(fight) == turns


@pytest.mark.parametrize(("at", "turns"), [("turn_start", ["abd"]), ("turn_end", ["abd", "abd"])])
def test_one_who_has_left_has_his_turn_when_everyone_does(at, turns):
    fight = in_order("simultaneous")
    put(fight, "a", **until("c", at, next=True))
    fight.send("leave", combatant="c")
    assert turns_it_lasts(fight) == turns


def test_healing_at_the_end_of_a_round_gives_no_late_turn_and_no_second_healing():
    fight = in_order("popcorn")
    fight.correct("c", damage=9)
    put(fight, "c", each_round={"heal": 2})
    put(fight, "a", rounds=1)
    assert (turns_it_lasts(fight), fight["c"].hp, fight["c"].active) == (list("abd"), 2, True)
