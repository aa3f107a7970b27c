"""A standing order lapses when its target is no longer a foe who fights."""

import pytest

from events.log.play import OrderLapsed
from projections.state.fold import fold
from tests.games.malleus import arena as malleus
from tests.games.rogues import arena as rogues
from tests.support.fight import do

LOSSES = pytest.mark.parametrize(
    "lose",
    [
        lambda fight, me, foe: fight.correct(foe, side="red"),
        lambda fight, me, foe: fight.correct(me, side="blue"),
        lambda fight, me, foe: fight.correct(foe, add_conditions=["surrendered"]),
        lambda fight, me, foe: fight.correct(foe, add_conditions=["fled"]),
        lambda fight, me, foe: fight.correct(foe, damage=100),
        lambda fight, me, foe: fight.send("leave", combatant=foe),
    ],
    ids=["he changes side", "I change side", "surrenders", "flees", "dies", "leaves"],
)


def ann_ordered_at_bo():
    fight = malleus.Arena(cy=malleus.sheet())
    fight.correct("cy", side="green")
    fight.declare("ann", *malleus.AT_BO, standing=True)
    return fight


@LOSSES
def test_the_declaration_that_it_put_in_is_asked_for_anew(lose):
    fight = ann_ordered_at_bo()
    lose(fight, "ann", "bo")
    assert (fight["ann"].orders, "ann" in fight.play.undeclared, len(fight.all(OrderLapsed))) == ({}, True, 1)


@LOSSES
def test_the_order_for_a_later_step_lapses_and_the_others_stand(lose):
    fight = rogues.Arena(None, None, rogues.entrant("zita", "green"))
    fight.declare("ilona", do("sidestep"), standing=True)
    initiative = {"ilona initiative": [6, 6], "vazul initiative": [3, 3], "zita initiative": [1, 1]}
    fight.phase(initiative, vazul=[], zita=[])
    fight.declare("ilona", rogues.ATTACK, standing=True)
    fight.enter({"ilona attack vazul": [1, 1]})
    fight.end_round()
    lose(fight, "ilona", "vazul")
    assert list(fight["ilona"].orders) == ["stances"]
    assert fold(fight.events) == fight.combat


def test_it_stands_if_he_goes_over_to_another_hostile_side():
    fight = ann_ordered_at_bo()
    fight.correct("bo", side="green")
    assert "ann" in fight.play.intents


def test_an_order_that_was_given_against_a_friend_stands():
    fight = malleus.Arena(cy=malleus.sheet())
    fight.declare("bo", do("attack", "cy"), standing=True)
    fight.correct("cy", damage=1)
    assert list(fight["bo"].orders) == ["action"]
