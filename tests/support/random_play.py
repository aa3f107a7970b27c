"""Seeded random fights in any game, known only by its presets and by what its prompts list."""

from math import cos, sin, tau
from random import Random

from msgspec import inspect, structs

from events.log.games import vocabulary_of
from events.log.values import Options, tag_of, target_of
from events.refusal import AgainstRule
from projections.state.prompts import roll_prompt
from rules.commands.declarations import prompt_for
from rules.commands.sheets import as_json
from rules.engine.game import ruleset_of
from tests.support.fight import Fight

SIDES = ("red", "blue", "green")


def random_fight(ruleset, seed, *, fighters=2, dice="server", phases=200):
    """Presets playing random legal declarations, until one side is left or `phases` have been played."""
    table = RandomTable(ruleset, seed, fighters=fighters, dice=dice)
    table.play(phases)
    return table.fight


def own_options(ruleset):
    """The values of each option that the game adds to the shared ones."""
    found = {}
    for field in inspect.type_info(vocabulary_of(ruleset).options).fields:
        kind = field.type.type if isinstance(field.type, inspect.Metadata) else field.type
        if field.name not in Options.__struct_fields__:
            values = (False, True) if isinstance(kind, inspect.BoolType) else getattr(kind, "values", ())
            found[field.name] = [field.default, *(value for value in values if value != field.default)]
    return found


def with_field(maneuver, name, value):
    """`situation.surprise` names a nested field."""
    outer, _, inner = name.partition(".")
    return {**maneuver, outer: {**maneuver.get(outer, {}), inner: value} if inner else value}


def example_against(entry, target):
    """The entry's example turned on another target, and with it any companion that had the same one."""
    return [
        structs.replace(m, target=target) if tag_of(m) == entry.type or target_of(m) else m
        for m in entry.example
    ]


class RandomTable:
    """Everyone at the table, game master included.

    `cited` are the rules that a declared maneuver was listed under, or that turned a whim down.
    """

    def __init__(self, ruleset, seed, *, fighters=2, dice="server"):
        self.random = Random(f"{ruleset}/{seed}")
        self.game = ruleset_of(ruleset)
        self.on_map = self.random.random() < 0.3
        self.cited = set()
        options = {
            name: values[0] if self.random.random() < 0.4 else self.random.choice(values)
            for name, values in own_options(ruleset).items()
        }
        sides = SIDES[: 3 if fighters > 2 and self.random.random() < 0.25 else 2]
        entrants = [self.entrant(f"f{n}", sides[n % len(sides)]) for n in range(fighters)]
        self.fight = Fight(ruleset, entrants, dice=dice, seed=seed, **options)

    def entrant(self, id, side):
        entrant = {"id": id, "side": side, "preset": self.random.choice(list(self.game.presets.fighters))}
        return {**entrant, "position": self.point_near(0, 0, 3)} if self.on_map else entrant

    def point_near(self, x, y, metres):
        angle, length = self.random.uniform(0, tau), self.random.uniform(0, metres * 0.99)
        return {"x": round(x + length * cos(angle), 2), "y": round(y + length * sin(angle), 2)}

    def play(self, phases):
        for _ in range(phases):
            if self.fight.play.status != "running":
                return
            self.play_phase()

    def play_phase(self):
        fight = self.fight
        before = (fight.play.round, fight.play.phase)
        assert fight.play.undeclared, "the fight is running, and nobody is asked for anything"
        for id in fight.play.undeclared:
            self.declare(id)
        while fight.play.wanted:
            self.roll()
        assert fight.play.status != "running" or (fight.play.round, fight.play.phase) > before

    def prompt(self, id):
        return prompt_for(self.fight.combat, self.fight[id])

    def declare(self, id):
        """Try something elaborate. Not every combination is promised to be legal, but every example is."""
        prompt = self.prompt(id)
        idleness = 0.1 if any(entry.targets for entry in prompt.legal) else 0.6
        if prompt.may_be_empty and (not prompt.legal or self.random.random() < idleness):
            self.fight.declare(id)
            return
        weights = [4 if entry.targets else 1 for entry in prompt.legal]
        (entry,) = self.random.choices(prompt.legal, weights)
        try:
            self.fight.declare(id, *self.whim(id, entry, prompt.legal))
        except AgainstRule as refusal:
            self.cited.add(refusal.rule)
            self.fight.declare(id, *map(as_json, entry.example))
        self.cited.add(entry.rule)

    def whim(self, id, entry, legal):
        # Some rules show only when fighters keep at the same foe.
        target = entry.targets and self.random.choice(entry.targets[: self.random.choice((1, 1, None, None))])
        maneuvers = self.varied(id, entry, target)
        partners = [other for other in legal if other.type in entry.combines_with]
        while partners and len(maneuvers) < 5 and self.random.random() < 0.4:
            partner = self.random.choice(partners)
            if partner.targets and (target not in partner.targets or self.random.random() < 0.3):
                target = self.random.choice(partner.targets)
            maneuvers += [m for m in self.varied(id, partner, target) if m["type"] == partner.type]
        return maneuvers

    def varied(self, id, entry, target):
        """The entry's example, with another weapon and other fields for its own maneuver."""
        example = map(as_json, example_against(entry, target) if entry.targets else entry.example)
        return [self.vary(id, entry, m) if m["type"] == entry.type else m for m in example]

    def vary(self, id, entry, maneuver):
        random = self.random
        if not entry.target_required and random.random() < 0.3:
            maneuver.pop("target", None)
        if entry.weapons and random.random() < 0.3:
            maneuver["weapon"] = random.choice(entry.weapons)
        for field in entry.fields:
            if field.required or random.random() < (0.8 if field.kind == "position" else 0.25):
                maneuver = with_field(maneuver, field.name, self.value_for(id, field))
        return maneuver

    def value_for(self, id, field):
        random = self.random
        match field.kind:
            case "flag":
                return True
            case "choice":
                return random.choice(field.choices)
            case "choices":
                most = min(int(field.most or len(field.choices)), len(field.choices))
                return random.sample(field.choices, random.randint(1, most))
            case "number":
                most = 10 if field.most is None else field.most
                if field.required and random.random() < 0.1:
                    return int(most) + 1  # one too many, for the rules to refuse
                return min(int(most), 1 + int(most * random.random() ** 4))
            case "position":
                return self.step_towards_the_middle(self.fight[id].position, field.most or 2)
        return "something daring"

    def step_towards_the_middle(self, here, metres):
        """Left to wander, fighters would drift apart and never meet."""
        x, y = (here.x, here.y) if here else (0, 0)
        return min((self.point_near(x, y, min(metres, 3)) for _ in range(4)), key=_from_the_middle)

    def roll(self):
        key, wanted = next(iter(self.fight.play.wanted.items()))
        faces = [self.random.randint(1, sides) for sides in wanted.dice]
        self.fight.send(
            "enter_rolls", items=[{"prompt": roll_prompt(self.fight.combat, key), "faces": faces}]
        )

    def meddle(self):
        """The game master changes something between two phases."""
        fight, random = self.fight, self.random
        fighter = random.choice(list(fight.play.fighters.values()))
        others_awake = any(other.active for other in fight.play.fighters.values() if other is not fighter)
        condition = random.choice(sorted({*self.game.conditions, "surrendered", "fled", "unconscious"}))
        changes = [
            {"hidden": not fighter.hidden},
            {"side": random.choice(SIDES)},
            {"damage": random.randint(1, 6)},
            {"heal": random.randint(1, 6)},
            {"modifier": random.choice((-3, 3))},
            {"remove_conditions": [condition]},
            {"dormant": False},
        ]
        if others_awake:  # with everyone asleep the fight rightly waits for the game master
            changes += [{"dormant": True}, {"add_conditions": [condition]}]
        if (luck := random.random()) < 0.1:
            fight.send("join", combatant=self.entrant(f"late{fight.combat.seq}", random.choice(SIDES)))
        elif luck < 0.2 and others_awake:
            fight.send("leave", combatant=fighter.id)
        elif luck < 0.3 and fight.play.undeclared:
            fight.send("advance")
            while fight.play.wanted:
                self.roll()
        else:
            fight.correct(fighter.id, **random.choice(changes))


def _from_the_middle(point):
    return point["x"] ** 2 + point["y"] ** 2
