"""Effects end when a simple model says, whoever joins, leaves, delays or falls, and whatever is undone.

The model watches from outside: it sees only the round, the phase, and who is asked to declare.
"""

from collections import Counter
from dataclasses import dataclass, replace
from random import Random

import pytest

from projections.state.fold import fold
from rules.engine.plug_in.game import ruleset_of
from tests.support.exports import verified
from tests.support.fight import Fight, do

TURN_ORDERS = ("initiative", "each_round", "sides", "popcorn", "simultaneous")
TABLES = [("malleus", {}), ("rogues", {}), *(("freeform", {"turn_order": it}) for it in TURN_ORDERS)]
TURN_STEPS = ("action", "turn")
PILLARS = ("red", "blue")  # one of each side, who is left alone so that the fight goes on


@dataclass(frozen=True)
class Expected:
    bearer: str
    round: int
    rounds: int | None = None
    waits_for: str | None = None
    at: str | None = None
    from_round: int = 0
    has_fallen: bool = False  # then his turn may never come, and only the latest end is certain


def whose_turn(play):
    return set(play.declarers) if play.step in TURN_STEPS else set()


def is_up(play, id):
    return id in play.fighters and play.fighters[id].active


class Table:
    def __init__(self, ruleset, options, seed):
        self.random = Random(f"{ruleset}/{options}/{seed}")
        self.preset = next(iter(ruleset_of(ruleset).presets.fighters))
        entrants = [self.entrant(id, id) for id in PILLARS] + [self.entrant(f"f{n}") for n in range(3)]
        self.fight = Fight(ruleset, entrants, dice="server", seed=seed, **options)
        self.expected = {}
        self.history = {self.fight.combat.seq: {}}
        self.seen = Counter()

    def entrant(self, id, side=None):
        return {"id": id, "name": id, "side": side or self.random.choice(PILLARS), "preset": self.preset}

    def step(self):
        moves = [self.add_effect, self.play, self.fell, self.wake, self.join, self.leave, self.undo]
        (move,) = self.random.choices(moves, [5, 12, 1, 1, 0.6, 0.6, 0.7])
        before, self.delayed = self.fight.play, set()
        move()
        if move != self.undo:
            self.follow(before, self.fight.play)
        assert self.fight.play.effect_ids() == set(self.expected)
        self.check_rounds_left()
        self.history[self.fight.combat.seq] = dict(self.expected)

    def follow(self, before, after):
        moved_on = (before.round, before.phase) != (after.round, after.phase)
        ended = whose_turn(before) - (self.delayed if moved_on else whose_turn(after))
        started = whose_turn(after) if moved_on else set()
        for id, it in list(self.expected.items()):
            if it.waits_for and not is_up(after, it.waits_for):
                it = self.expected[id] = replace(it, has_fallen=True)
            reasons = {
                "bearer_left": it.bearer not in after.fighters,
                "rounds": it.rounds and after.round >= it.round + it.rounds,
                "turn_start": it.at == "turn_start" and it.waits_for in started,
                "turn_end": it.at == "turn_end" and it.waits_for in ended and before.round >= it.from_round,
                "no_turn": it.at and after.round >= it.round + 2,
                "passed_over": it.has_fallen and moved_on and id not in after.effect_ids(),
            }
            if why := next((why for why, holds in reasons.items() if holds), None):
                self.seen[why] += 1
                del self.expected[id]

    def check_rounds_left(self):
        view = self.fight.view()
        for effect in (effect for fighter in view.combatants for effect in fighter.effects):
            it = self.expected[effect.id]
            assert effect.rounds_left == (it.rounds and it.round + it.rounds - view.round)

    def add_effect(self):
        random, play = self.random, self.fight.play
        bearer, other = random.choices(list(play.fighters), k=2)
        id, at = f"x{self.fight.combat.seq}", random.choice(("turn_start", "turn_end"))
        if random.random() < 0.3:
            duration = {"rounds": random.randint(1, 3)}
            self.expected[id] = Expected(bearer, play.round, **duration)
        else:
            skips = at == "turn_end" and random.random() < 0.3
            duration = {"until": {"combatant": other, "at": at, "next": skips}}
            first = play.round + (skips and other in whose_turn(play))
            self.expected[id] = Expected(bearer, play.round, waits_for=other, at=at, from_round=first)
        extras = random.choice(({}, {}, {"secret": True}, {"each_round": {"damage": "1d4-4"}}))
        self.fight.send("add_effect", combatant=bearer, id=id, name="marked", **duration, **extras)

    def play(self):
        prompts = self.fight.view().prompts
        if (
            len(prompts) == 1
            and any(it.type == "delay" for it in prompts[0].legal)
            and self.random.random() < 0.3
        ):
            self.delayed = {prompts[0].combatant}
            self.seen["delay"] += 1
            self.fight.declare(prompts[0].combatant, do("delay"))
        else:
            self.fight.send("advance")

    def someone(self):
        others = [id for id in self.fight.play.fighters if id not in PILLARS]
        return self.random.choice(others) if others else None

    def fell(self):
        if id := self.someone():
            self.fight.correct(id, add_conditions=[self.random.choice(("dead", "unconscious"))])

    def wake(self):
        if id := self.someone():
            self.fight.correct(id, remove_conditions=["dead", "unconscious"])

    def join(self):
        self.fight.send("join", combatant=self.entrant(f"late{self.fight.combat.seq}"))

    def leave(self):
        if id := self.someone():
            self.fight.send("leave", combatant=id)

    def undo(self):
        if earlier := list(self.history)[-8:-1]:
            to = self.random.choice(earlier)
            self.fight.send("undo", to=to)
            self.history = {seq: it for seq, it in self.history.items() if seq <= to}
            self.expected = dict(self.history[to])


@pytest.mark.parametrize(("ruleset", "options"), TABLES, ids=str)
def test_effects_end_when_the_model_says(ruleset, options):
    seen = Counter()
    for seed in range(5):
        table = Table(ruleset, options, seed)
        for _ in range(120):
            table.step()
        assert fold(table.fight.events).play == table.fight.play
        seen += table.seen
    assert verified(table.fight).first_fault is None
    assert seen.keys() >= {"bearer_left", "rounds", "turn_start", "turn_end", "passed_over"}
    assert seen["delay"] or options.get("turn_order") not in ("initiative", "each_round")
