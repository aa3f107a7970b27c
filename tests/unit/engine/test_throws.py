"""Expressions of the dice language, rolled inside a phase. Malleus is given a phase that only throws."""

import dataclasses

import pytest

from clashlog.game import Throw
from events.log.play import Rolled
from events.refusal import Refusal
from projections.audit import story
from projections.audit.event_index import EventIndex
from rules.dice.language import parse
from rules.engine.plug_in.game import ruleset_of
from tests.support.combat import DUEL, RUN
from tests.support.exports import exported, verified
from tests.support.fight import Fight


@pytest.fixture
def throwing(monkeypatch):
    """Plays a phase in which Astrid throws these. Returns the fight and the list that gets the results."""

    def play(*texts, secret=(), **settings):
        results = []

        def resolve(phase):
            throws = [Throw("astrid", "luck", None, parse(text), secret=text in secret) for text in texts]
            results[:] = phase.throw_together(throws)

        game = dataclasses.replace(ruleset_of("malleus"), resolve=resolve)
        monkeypatch.setattr("rules.engine.emitter.projection_of", lambda name: game)
        fight = Fight("malleus", DUEL, **settings)
        for id in ("astrid", "bjorn"):
            fight.declare(id, *RUN)
        return fight, results

    return play


def enter(fight, *faces):
    [prompt] = fight.view().prompts
    fight.send("enter_rolls", items=[{"prompt": prompt.id, "faces": faces}])
    return prompt


def verdicts(fight, seat=None):
    fight.send("close", seed=fight.seed)
    checks = verified(fight, seat).checks
    return checks.dice.status, checks.rules.status


@pytest.mark.parametrize("seed", range(3))
def test_the_servers_throws_verify(throwing, seed):
    fight, results = throwing("8d2!", "4d6dl1+2", "3dF+d66", dice="server", seed=seed)
    assert [it.total for it in results] == [roll.total for roll in fight.all(Rolled)]
    assert len(results[0].result.faces) > 8
    assert verdicts(fight) == ("passed", "passed")


def test_the_table_is_asked_again_for_each_explosion(throwing):
    fight, results = throwing("2d6!kh2")
    first, second, third = enter(fight, 6, 2), enter(fight, 6), enter(fight, 1)
    assert [(it.dice, it.faces) for it in (first, second, third)] == [
        ((6, 6), ()),
        ((6,), (6, 2)),
        ((6,), (6, 2, 6)),
    ]
    assert len({first.id, second.id, third.id}) == 3
    [roll] = fight.all(Rolled)
    assert (roll.faces, roll.dropped, roll.total, results[0].naturals) == ((6, 2, 6, 1), (1, 3), 12, (6, 6))
    told = story.sentence(EventIndex(fight.events), roll)
    assert told == "Astrid rolls 2d6!kh2 (6!, 2 dropped, 6!, 1 dropped) = 12 for luck."
    assert verdicts(fight) == ("passed", "passed")


def test_the_table_may_enter_a_whole_explosion_at_once(throwing):
    fight, results = throwing("1d6!+1dF")
    enter(fight, 6, 3, -1)
    assert results[0].total == 8


@pytest.mark.parametrize("faces", [(3,), (3, 7), (3, 4, 5)])
def test_faces_that_do_not_fit_are_refused(throwing, faces):
    fight, _ = throwing("2d6!")
    with pytest.raises(Refusal) as refusal:
        enter(fight, *faces)
    assert (refusal.value.code, refusal.value.field) == ("wrong_faces", "items[0].faces")


def test_a_number_is_not_rolled(throwing):
    fight, [thrown] = throwing("14")
    assert (thrown.total, thrown.rolls, fight.all(Rolled)) == (14, (), [])


@pytest.mark.parametrize("dice", ["server", "table"])
def test_a_secret_throw_is_kept_from_other_sides_and_is_counted_apart(throwing, dice):
    fight, results = throwing("1d8+77", "1d4", secret=["1d8+77"], dice=dice)
    fight.enter({"astrid luck": (1, 2)} if dice == "table" else {})
    seat = fight.send("add_seat", name="Blue", combatants=["bjorn"])[1].seat
    assert [roll.key for roll in fight.all(Rolled)] == ["1/1/astrid/luck#secret//1", "1/1/astrid/luck//1"]
    assert [it.mark(0).expression for it in results] == [None, "1d4"]
    assert verdicts(fight) == ("passed", "passed")
    assert b"1d8+77" not in exported(fight, seat)
    assert verified(fight, seat).checks.dice.status == "passed"
