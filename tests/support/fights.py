"""Logs to verify: honest ones in which everything happens, and forgeries of them."""

import json
from functools import cache
from random import Random

from msgspec.structs import replace

from events.log.chain import GENESIS, canonical, commitment_to, digest, link
from events.log.commands import CarriedRoll, CarryFaces, Declaration, Declare
from events.log.files import export
from events.log.play import Hurt, Rolled
from projections.state.prompts import declare_prompt, in_this_era, roll_prompt
from rules.bots.observation import Observation
from rules.bots.policies import at_random
from rules.engine.plug_in.game import ruleset_of
from rules.verification import verify
from tests.support.fight import Fight

CAST = [
    {"id": "astrid", "name": "Astrid", "side": "red", "preset": "knight"},
    {"id": "björn", "name": "Björn 🐻", "side": "blue", "preset": "knight"},
    {"id": "cat", "side": "red", "preset": "bandit", "dice": "table"},
    {"id": "lurker", "side": "blue", "preset": "bandit", "hidden": True},
]


class Evening(Fight):
    """Four fighters who declare at random. One rolls at the table, and one begins in hiding."""

    def __init__(self, game, seed=0):
        super().__init__(game, CAST, dice="server", seed=seed, start=False)
        self.game, self.luck = ruleset_of(game), Random(seed)
        self.seat = self.send("add_seat", name="Red", combatants=["astrid", "cat"])[-1].seat
        self.spectator = self.send("add_seat", name="Onlooker")[-1].seat
        self.send("start")

    def lock(self):
        items = [
            Declaration(
                combatant=id,
                prompt=declare_prompt(self.combat, id),
                maneuvers=at_random(Observation(self.game, self.play, self[id]), self.luck),
            )
            for id in self.play.undeclared
        ]
        return self.run(Declare(items=tuple(items)))

    def step(self):
        """Answer what is waited for: all declarations, or one roll."""
        if self.play.wanted:
            key, roll = self.luck.choice(list(self.play.wanted.items()))
            faces = [self.luck.randint(1, sides) for sides in roll.dice]
            self.send(
                "enter_rolls", self.seat, items=[{"prompt": roll_prompt(self.combat, key), "faces": faces}]
            )
        elif self.play.undeclared:
            self.lock()

    def until(self, wanted):
        """Play until an event that is `wanted` comes, and its phase is over."""
        before = len(self.events)
        for _ in range(200):
            self.step()
            if not self.play.locked and any(map(wanted, self.events[before:])):
                return
        raise AssertionError("It never happened.")

    def until_rolled(self, source="server"):
        self.until(lambda event: isinstance(event, Rolled) and event.source == source and not event.audience)

    def new_seed(self):
        old, self.seed = self.seed, self.luck.randbytes(32).hex()
        self.seeds[commitment_to(self.seed)] = self.seed
        return old

    def reveal(self):
        self.send("reveal_seed", seed=self.new_seed(), commitment=commitment_to(self.seed))

    def fork(self):
        origin = {"combat": self.combat.table.id, "seq": self.combat.seq, "receipt": self.receipt}
        self.new_seed()
        id = self.luck.randbytes(10).hex()
        self.send("fork", id=id, name=None, origin=origin, commitment=commitment_to(self.seed))

    def close(self):
        self.send("close", seed=self.seed)

    def reexecution(self):
        """Play on to a server roll, then undo that and play it again with its faces carried over."""
        before = self.combat.seq
        self.until_rolled()
        played = self.events[before:]
        self.send("undo", to=before, reason="Once more")
        rolls = [e for e in played if isinstance(e, Rolled)]
        self.run(
            CarryFaces(
                rolls=tuple(CarriedRoll(key=r.key, dice=r.dice, faces=r.faces, origin=r.seq) for r in rolls)
            )
        )
        for command in (getattr(event, "input", None) for event in played):
            if isinstance(command, Declare):
                items = [replace(it, prompt=in_this_era(self.combat, it.prompt)) for it in command.items]
                self.run(Declare(items=tuple(items)))

    @property
    def receipt(self):
        return self.records[-1].hash


@cache
def eventful(game):
    """A closed fight with each kind of intervention. Shared, so not to be played on."""
    fight = Evening(game)
    fight.send("add_entropy", fight.seat, entropy="owlbear")
    fight.reexecution()
    fight.until_rolled()
    fight.send("undo", reason="Wrong target", dice="fresh")
    fight.until_rolled("table")
    fight.send("undo")
    fight.send("redo")
    fight.reveal()
    fight.correct("astrid", damage=1, modifier=2)
    fight.until(lambda event: isinstance(event, Hurt))
    fight.until_rolled()
    fight.close()
    return fight


def verified(data, *receipts):
    return verify(*export.scan(data), receipts)


class Forgery:
    """An export opened for editing. `lines` are its events' lines, as JSON."""

    def __init__(self, data):
        self.header, *self.lines = map(json.loads, data.splitlines())

    def events(self, type, **fields):
        events = [line["event"] for line in self.lines if "event" in line]
        return [e for e in events if e["type"] == type and all(e.get(k) == v for k, v in fields.items())]

    def first(self, type, **fields):
        return self.events(type, **fields)[0]

    def as_edited(self):
        return b"".join(json.dumps(line).encode() + b"\n" for line in (self.header, *self.lines))

    def rechained(self):
        """As a forger would finish the job: every seq, every hash and the header are made to fit."""
        head = GENESIS
        for seq, line in enumerate(self.lines, start=1):
            if "event" in line:
                line["event"]["seq"] = seq
            head = link(head, line.get("digest") or digest(canonical(line["event"])))
            line.update(seq=seq, hash=head)
        self.header.update(events=len(self.lines), head=head)
        return self.as_edited()
