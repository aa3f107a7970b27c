"""A small fight in either game, and ways to put effects on its fighters and watch them."""

import msgspec
import pytest

from events.log.play import Contested
from projections.audit.event_index import EventIndex
from projections.audit.story import lines
from rules.odds.forecast import forecast
from tests.support.fight import Fight, do

both_games = pytest.mark.parametrize("game", ["malleus", "rogues"])


def bandits(game, ids="abcd", dice="server", **fields):
    """A fight of a, c against b, d. In RogueS the stances are over, and they take turns from a to d."""
    sides = ("red", "blue")
    entrants = [
        {"id": id, "name": id.upper(), "side": sides[n % 2], "preset": "bandit"} for n, id in enumerate(ids)
    ]
    fight = Fight(game, entrants, dice="server", **fields)
    if game == "rogues" and fight.play.status == "running":
        delays = [
            put(fight, id, modifier=-20 * n - 20, applies_to=["initiative"]) for n, id in enumerate(ids)
        ]
        fight.send("advance")
        for effect in delays:
            fight.send("end_effect", effect=effect)
    if dice == "table":
        for id in ids:
            fight.correct(id, dice="table")
    return fight


def put(fight, who, name="marked", **effect):
    return fight.send("add_effect", combatant=who, name=name, **effect)[1].id


def names(fight, who, seat=None):
    return [it.name for fighter in fight.view(seat).combatants if fighter.id == who for it in fighter.effects]


def finish_round(fight):
    round = fight.play.round
    while fight.play.round == round and fight.play.status == "running" and not fight.play.wanted:
        fight.send("advance")


def seat_for(fight, *who):
    return fight.send("add_seat", name="Player", combatants=who)[1].seat


def story(fight):
    return [line.text for line in lines(EventIndex(fight.events), fight.events)]


def attack(fight):
    """A attacks B. Returns the contest."""
    fight.declare("a", do("attack", "b"))
    while not fight.all(Contested):
        fight.send("advance")
    return fight.all(Contested)[0]


def odds(fight, seat=None):
    """The odds of A's attack on B, as a seat or the game master is told them."""
    kind = next(it for it in fight.codec.maneuvers if it.tag() == "attack")
    maneuver = msgspec.convert(do("attack", "b"), kind)
    return forecast(fight.combat, fight.viewer(seat), "a", (maneuver,), {}).prospects[0]
