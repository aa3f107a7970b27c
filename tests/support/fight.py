"""A fight in memory: commands go through `decide` and the codec, as they do in the service."""

from events.log import commands as c
from events.log.chain import GENESIS, commitment_to, seal
from events.log.games import vocabulary_of
from events.log.play import Rolled
from events.reading import read
from projections.state.fold import fold
from projections.state.prompts import declare_prompt, roll_prompt
from projections.views.visibility import view, viewer_at
from rules.commands.declarations import prompt_for
from rules.commands.history import goes_back_to
from rules.commands.sheets import as_json
from rules.dice.keyed import KeyedDice
from rules.engine.decide import decide
from rules.engine.emitter import CommandMetadata

TIME = "2026-01-01T20:00:00.000Z"


def do(kind, target=None, **fields):
    return dict(fields, type=kind) if target is None else dict(fields, type=kind, target=target)


def roll_name(roll):
    """Such as "astrid attack bjorn", or "bjorn knockdown"."""
    return f"{roll.combatant} {roll.purpose} {roll.against or ''}".strip()


class Fight:
    def __init__(self, ruleset, combatants, *, dice="table", seed=0, start=True, **options):
        self.seed = f"{seed:064x}"
        self.seeds = {commitment_to(self.seed): self.seed}
        self.vocabulary = vocabulary_of(ruleset)
        self.combat, self.events, self.records = None, [], []
        encounter = {"ruleset": ruleset, "dice": dice, "options": options, "combatants": combatants}
        self.send("open", id="0" * 20, encounter=encounter, commitment=commitment_to(self.seed))
        if start:
            self.send("start")

    def send(self, command, actor="gm", **fields):
        """Give a command as JSON. Returns its events, as they read back from the log."""
        return self.run(
            read(as_json({"command": command, **fields}), c.AnyCommand, self.vocabulary.hook), actor
        )

    def run(self, command, actor="gm"):
        back = self.combat and goes_back_to(self.combat, command)
        past = fold(self.events[:back]) if back else None
        decision = decide(self.combat, command, KeyedDice(self.seeds), CommandMetadata(actor, TIME), past)
        records = seal(decision.events, self.records[-1].hash if self.records else GENESIS)
        events = [self.vocabulary.decode(record.data) for record in records]
        self.combat = decision.combat
        self.records += records
        self.events += events
        return events

    @property
    def play(self):
        return self.combat.play

    def __getitem__(self, id):
        return self.play.fighters[id]

    def view(self, seat=None):
        return view(self.combat, viewer_at(self.combat, seat and self.combat.table.seats[seat]), prompt_for)

    def declare(self, who, *maneuvers, actor="gm", **fields):
        item = {
            "combatant": who,
            "prompt": declare_prompt(self.combat, who),
            "maneuvers": maneuvers,
            **fields,
        }
        return self.send("declare", actor, items=[item])

    def correct(self, who, **change):
        return self.send("correct", reason="test", items=[{"combatant": who, **change}])

    def enter(self, dice):
        """Enter these rolls and no others. A list is one roll's faces; a tuple is several rolls."""
        left = {name: list(faces) if isinstance(faces, tuple) else [faces] for name, faces in dice.items()}
        while self.play.wanted:
            key, wanted = next(iter(self.play.wanted.items()))
            assert left.get(roll_name(wanted)), f"asked for {roll_name(wanted)} {wanted.dice}"
            faces = left[roll_name(wanted)].pop(0)
            roll = {
                "prompt": roll_prompt(self.combat, key),
                "faces": faces if isinstance(faces, list) else [faces],
            }
            self.send("enter_rolls", items=[roll])
        assert not any(left.values()), f"never asked for {[name for name in left if left[name]]}"

    def phase(self, dice=None, **declarations):
        """Play one phase with table dice. Returns its rolls' effective skills, by name (the last of each)."""
        before = len(self.events)
        for who, maneuvers in declarations.items():
            self.declare(who, *maneuvers)
        self.enter(dice or {})
        return {roll_name(e): e.effective for e in self.events[before:] if isinstance(e, Rolled)}

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]
