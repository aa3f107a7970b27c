"""Freeform fights in memory, between fighters whose sheets are as small as each test allows."""

from contextlib import contextmanager

import pytest

from clashlog.testing import Fight, do
from events.refusal import Refusal
from projections.audit.event_index import EventIndex
from projections.audit.story import lines

SWORD = {
    "id": "sword",
    "roll": "1d20+5",
    "against": "@ac",
    "damage": "1d8+3",
    "critical": {"on": [20], "damage": "2d8+3"},
    "fumble_on": [1],
}
JAB = {"id": "jab", "damage": 1}
SLAY = {"id": "slay", "damage": 99}
CURE = {"id": "cure", "heal": 5}


def fighter(id, *actions, side=None, hidden=False, dormant=False, **sheet):
    """On the side of his id's first letter, so that `a1` and `a2` are friends."""
    sheet = {"hp": 20, "stats": {"ac": 15, "dex": 2}, "actions": actions or (JAB, SLAY, CURE)} | sheet
    entrant = {"id": id, "name": id.title(), "side": side or id[0], "sheet": sheet}
    return entrant | {"hidden": hidden, "dormant": dormant}


def act(action, target=None, **fields):
    return do("act", target, action=action, **fields)


class Arena(Fight):
    """As in the service, nobody has to declare for initiative."""

    def __init__(self, *fighters, **options):
        super().__init__("freeform", fighters, **options)

    def send(self, command, actor="gm", **fields):
        events = super().send(command, actor, **fields)
        if command != "undo" and self.play.step == "initiative" and self.play.undeclared:
            events += self.send("follow_orders", "orders")
        return events

    @property
    def up(self):
        """Who is asked to declare, such as "a1 a2"."""
        return " ".join(self.play.undeclared)

    def idle(self, turns=1):
        """Let that many turns go by. Returns who had each."""
        had = []
        for _ in range(turns):
            had.append(self.up)
            self.phase(**dict.fromkeys(self.play.undeclared, ()))
        return had

    def story(self):
        return [line.text for line in lines(EventIndex(self.events), self.events)]


def duel(*actions, foe=None, **options):
    """`a`, who has these actions and goes first, against `b`."""
    return Arena(fighter("a", *actions), fighter("b", **(foe or {})), **options)


@contextmanager
def refused(rule, field, *words):
    with pytest.raises(Refusal) as caught:
        yield
    refusal = caught.value
    assert (refusal.rule, refusal.field.removeprefix("items[0].")) == (rule, field), refusal.detail
    assert all(word in refusal.detail for word in words), refusal.detail
