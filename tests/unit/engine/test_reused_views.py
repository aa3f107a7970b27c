"""What the service remembers of states and logs is the same as what it would build or read anew."""

from random import Random

import pytest
from msgspec.json import encode

from events.log.chain import Record
from events.log.table import Commanded
from projections.state.fold import fold
from projections.views.visibility import view, viewer_at
from rules.commands.declarations import prompt_for
from service.combat import tail
from service.combat.queries.view import encoded_view
from tests.support.random_play import RandomTable


def eventful_states(game, seed):
    table = RandomTable(game, seed, fighters=4)
    fight = table.fight
    ids = list(fight.play.fighters)
    for combatants in ([ids[0]], ids[1:3], []):
        fight.send("add_seat", name="Player", combatants=combatants)
    changes = [
        lambda: fight.send("add_effect", combatant=ids[0], name="Cursed", rounds=3, secret=True),
        lambda: fight.correct(ids[1], shown_as="Shepherd"),
        lambda: fight.correct(ids[0], hidden=True),
        lambda: fight.send("undo"),
        lambda: fight.send("correct", reason="test", items=[], options={"sheets": "open"}),
        lambda: fight.correct(ids[2], side=fight[ids[0]].side),
    ]
    for change in changes:
        table.play(1)
        change()
    table.play(2)
    ends = [event.seq + event.size - 1 for event in fight.all(Commanded)]
    return [fold(fight.events[:end]) for end in ends]


@pytest.mark.parametrize("game", ["malleus", "rogues", "freeform"])
def test_a_state_is_the_same_whatever_was_shown_before_it_and_to_whom(game):
    states = eventful_states(game, 1) + eventful_states(game, 2)  # of two combats with one id
    asked = [(combat, seat) for combat in states for seat in (None, *combat.table.seats.values())]
    assert len(asked) > 100
    for combat, seat in asked + Random(1).sample(asked, len(asked)):
        assert encode(encoded_view(combat, seat)) == encode(view(combat, viewer_at(combat, seat), prompt_for))


def test_a_tail_is_bounded_and_gives_all_that_is_asked_for_or_nothing():
    rng, log, kept = Random(1), [], tail.NO_TAIL
    for _ in range(300):
        sizes = [rng.choice([100] * 30 + [5000, 40_000]) for _ in range(rng.randint(1, 9))]
        new = [Record(seq, "", b"x" * size) for seq, size in enumerate(sizes, len(log) + 1)]
        log, kept = log + new, kept.followed_by(new)
        assert sum(len(it.data) for it in kept.records) <= tail.MAX_BYTES + tail.MAX_NEW_BYTES
        assert bool(kept.between(new[0].seq, len(log))) == (sum(sizes) <= tail.MAX_NEW_BYTES)
        first = max(1, len(log) - rng.randint(0, 60))
        last = first + rng.randint(0, 20)
        assert kept.between(first, last) in ((), tuple(log[first - 1 : last]))
        assert not kept.between(first, len(log) + 1)
