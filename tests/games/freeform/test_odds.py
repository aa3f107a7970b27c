"""Exact odds, checked by playing every way in which the dice can fall."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from msgspec import structs

from events.log.play import Contested
from games.freeform.types.maneuvers import Act, FreeformSituation
from projections.state.prompts import roll_prompt
from rules.odds.contests import contest_odds
from rules.odds.forecast import Guess, forecast
from tests.games.freeform.arena import SWORD, Arena, act, duel, fighter, refused

LUCKY = {"critical": {"on": [4], "damage": "1d3+3"}, "fumble_on": [1]}


def every_ending(fight, chance=Fraction(1)):
    """The fight after each way in which the dice that it waits for can fall, with its chance."""
    if not fight.play.wanted:
        yield fight, chance
        return
    key, wanted = next(iter(fight.play.wanted.items()))
    for faces in product(*(range(1, sides + 1) for sides in wanted.dice)):
        twin = fight.copy()
        twin.send("enter_rolls", items=[{"prompt": roll_prompt(twin.combat, key), "faces": faces}])
        yield from every_ending(twin, chance / prod(wanted.dice))


def odds_of(fight, maneuver, seat=None, **guesses):
    return forecast(fight.combat, fight.viewer(seat), "a", (maneuver,), guesses)


def possible(chances):
    return {case: chance for case, chance in chances.items() if chance}


@pytest.mark.parametrize("edge", [None, "advantage", "disadvantage"])
@pytest.mark.parametrize(
    ("action", "soak"),
    [
        ({"roll": "1d4+1", "against": "@dex+2", "damage": "1d3", **LUCKY}, 1),
        (
            {
                "roll": "1d4+1d2",
                "against": "1d2+@dex",
                "ties": "miss",
                "damage": 3,
                "on_miss": "half",
                **LUCKY,
            },
            0,
        ),
        (
            {
                "roll": "2d4kl1",
                "succeeds": "at_most",
                "needs": 1,
                "damage": 2,
                "adds_margin": True,
                "fumble_on": [4],
            },
            0,
        ),
        ({"roll": "2d3cs>=3", "needs": 2, "damage": 1, "critical": {"on": [3]}, "fumble_on": [1]}, "1d3-2"),
        ({"roll": "1d3ro1", "against": "1d2+1", "damage": "1d2-2", "adds_margin": True}, 0),
    ],
)
def test_odds_are_those_of_playing_every_face(action, soak, edge):
    fight = duel({"id": "try", **action}, foe={"soak": soak})
    fight.correct("b", modifier=1)
    situation = FreeformSituation(modifier=1, damage=1)
    (foreseen,) = odds_of(fight, Act(target="b", edge=edge, situation=situation)).prospects

    fight.declare("a", act("try", "b", edge=edge, situation={"modifier": 1, "damage": 1}))
    outcomes, damage = Counter(), Counter()
    for ending, chance in every_ending(fight):
        (contest,) = ending.all(Contested)
        outcomes[contest.outcome] += chance
        damage[ending["b"].wounds] += chance

    assert possible(foreseen.outcomes) == possible(contest_odds("freeform", contest)) == outcomes
    assert possible(foreseen.damage) == damage


def test_the_odds_of_a_d20_sword_with_advantage():
    (prospect,) = odds_of(duel(SWORD), Act(target="b", edge="advantage")).prospects
    assert prospect.outcomes == {
        outcome: Fraction(ways, 400)
        for outcome, ways in {"critical": 39, "win": 280, "miss": 80, "fumble": 1}.items()
    }


def test_the_odds_of_dice_that_explode_are_exact_and_add_up():
    fight = duel({"id": "try", "roll": "1d6!", "against": 9, "damage": "1d4!"})
    (prospect,) = odds_of(fight, Act(target="b")).prospects
    assert (prospect.outcomes["win"], sum(prospect.damage.values())) == (Fraction(1, 9), 1)


def test_each_target_has_his_own_odds_and_an_action_without_a_roll_is_sure():
    fight = Arena(fighter("a"), fighter("b1"), fighter("b2", soak=1))
    found = odds_of(fight, Act(action="jab", targets=("b1", "b2"))).prospects
    assert [(it.target, it.outcomes, it.damage) for it in found] == [
        ("b1", {"win": 1}, {1: 1}),
        ("b2", {"win": 1}, {0: 1}),
    ]


def test_a_roll_too_costly_for_odds_is_played_all_the_same():
    fight = duel({"id": "try", "roll": "1d1000", "against": "1d1000"})
    with refused("F09", "maneuvers", "too costly"):
        odds_of(fight, Act(target="b"))
    fight.phase({"a attack b": 2, "b defence a": 1}, a=[act("try", "b")])
    assert contest_odds("freeform", fight.all(Contested)[0]) is None


def test_nothing_that_a_seat_can_ask_depends_on_a_secret_sheet():
    def answers(will, soak, hp):
        hex = {"id": "hex", "roll": "1d20", "against": "@will+@ac", "damage": "1d6"}
        foe = fighter("b", stats={"will": will, "ac": will}, soak=soak, hp=hp, counters={"bombs": will})
        fight = Arena(fighter("a", hex, stats={"will": 1}), foe)
        seat = fight.send("add_seat", name="A", combatants=["a"])[1].seat
        guessed = odds_of(fight, Act(target="b"), seat, b=Guess(sheet={"stats": {"will": 5}}))
        found = odds_of(fight, Act(target="b"), seat)
        events = [structs.replace(it, salt=None) for it in fight.viewer(seat).among(fight.events)]
        return fight.view(seat), events, found, guessed

    seen = answers(2, 0, 10)
    assert seen == answers(7, "1d6", 99)
    assert [it.prospects[0].marks[1].value for it in seen[2:]] == [13, 17]
