"""Seeded random fights in any game, which is known only by its presets, options and prompts."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

from msgspec import inspect

from clashlog._testing.declarations import RandomDeclarer, point_near
from clashlog._testing.fight import Fight
from events.log.games import codec_of
from events.log.values import DiceMode, Json, Options
from events.refusal import AgainstRule, Malformed
from projections.state.combat import FLED, SURRENDERED, UNCONSCIOUS, AnyCombat
from projections.state.prompts import roll_prompt
from projections.views.shapes import DeclarePrompt
from rules.commands.declarations import prompt_for
from rules.commands.typed_input.sheets import as_json
from rules.engine.plug_in.game import ruleset_of

SIDES = ("red", "blue", "green")

Chooser = Callable[[Random], Json]


def random_options(ruleset: str, random: Random) -> Json:
    """A value for each of the game's own options that is a flag or a choice. The default comes most often."""
    shape = inspect.type_info(codec_of(ruleset).options)
    assert isinstance(shape, inspect.StructType)
    options = {}
    for field in shape.fields:
        kind = field.type.type if isinstance(field.type, inspect.Metadata) else field.type
        values = (False, True) if isinstance(kind, inspect.BoolType) else getattr(kind, "values", ())
        if values and field.name not in Options.__struct_fields__:
            values = [field.default, *(value for value in values if value != field.default)]
            options[field.name] = field.default if random.random() < 0.4 else random.choice(values)
    return options


def random_preset(ruleset: str, random: Random) -> Json:
    """A combatant made from one of the game's presets; if it has none, from the defaults of its sheet."""
    presets = list(ruleset_of(ruleset).presets.fighters)
    return {"preset": random.choice(presets)} if presets else {"name": "Fighter"}


class RandomTable:
    """Players and a game master who play one fight at random.

    `cited` has the rules that a declared maneuver was listed under, or that refused a declaration.
    """

    def __init__(
        self,
        ruleset: str,
        seed: int,
        *,
        fighters: int = 2,
        dice: DiceMode = "server",
        options: Chooser | None = None,
        fighter: Chooser | None = None,
    ) -> None:
        self.random = Random(f"{ruleset}/{seed}")
        self.game = ruleset_of(ruleset)
        self.cited: set[str | None] = set()
        self._fighter = fighter or partial(random_preset, ruleset)
        self._on_map = self.random.random() < 0.3
        chosen = options(self.random) if options else random_options(ruleset, self.random)
        sides = SIDES[: 3 if fighters > 2 and self.random.random() < 0.25 else 2]
        entrants = [self.entrant(f"f{n}", sides[n % len(sides)]) for n in range(fighters)]
        try:
            self.fight = Fight(ruleset, entrants, dice=dice, seed=seed, **chosen)
        except Malformed as refusal:
            advice = "Mend the presets, or override `fighter` or `options` to give what the game needs."
            raise AssertionError(f"The fight cannot be opened. {refusal.detail} {advice}") from refusal

    def entrant(self, id: str, side: str) -> Json:
        entrant = {**self._fighter(self.random), "id": id, "side": side}
        return {"position": point_near(self.random, 0, 0, 3), **entrant} if self._on_map else entrant

    def play(self, phases: int) -> None:
        """Play until the fight is decided, or for that many phases."""
        for _ in range(phases):
            if self.fight.play.status != "running":
                return
            self.play_phase()

    def play_phase(self) -> None:
        assert self.fight.play.undeclared, (
            "The fight is running, and nobody is asked to declare. "
            "As a round begins, `next_phase` must name somebody who is active."
        )
        for id in self.fight.play.undeclared:
            self.declare(id)
        self.roll_all()

    def prompt(self, id: str) -> DeclarePrompt:
        return prompt_for(self.fight.combat, self.fight[id])

    def declare(self, id: str) -> None:
        """Try something elaborate. Not every combination has to be legal, but every example does."""
        prompt = self.prompt(id)
        idleness = 0.1 if any(entry.targets for entry in prompt.legal) else 0.6
        if prompt.may_be_empty and (not prompt.legal or self.random.random() < idleness):
            self._declare_as_listed(id)
            return
        assert prompt.legal, f"{id} is asked to declare, but `legal` lists nothing and nothing is no answer."
        (entry,) = self.random.choices(prompt.legal, [4 if it.targets else 1 for it in prompt.legal])
        declarer = RandomDeclarer(self.random, self.fight[id].position)
        try:
            self.fight.declare(id, *declarer.declaration(entry, prompt.legal))
        except AgainstRule as refusal:
            self.cited.add(refusal.rule)
            self._declare_as_listed(id, *map(as_json, entry.example))
        self.cited.add(entry.rule)

    def _declare_as_listed(self, id: str, *maneuvers: Json) -> None:
        try:
            self.fight.declare(id, *maneuvers)
        except AgainstRule as refusal:
            problem = f"`legal` offers {id} {list(maneuvers)}, which is refused: {refusal.detail}"
            raise AssertionError(f"{problem} Make `legal` and `check` agree.") from refusal

    def roll(self) -> None:
        """Enter random faces for the first roll that is asked of the table."""
        key, wanted = next(iter(self.fight.play.wanted.items()))
        faces = [self.random.randint(1, sides) for sides in wanted.dice]
        self.fight.send(
            "enter_rolls", items=[{"prompt": roll_prompt(self.fight.combat, key), "faces": faces}]
        )

    def roll_all(self) -> None:
        while self.fight.play.wanted:
            self.roll()

    def meddle(self) -> None:
        """Have the game master change something between two phases."""
        fight, random = self.fight, self.random
        fighter = random.choice(list(fight.play.fighters.values()))
        others_awake = any(other.active for other in fight.play.fighters.values() if other is not fighter)
        condition = random.choice(sorted({*self.game.conditions, SURRENDERED, FLED, UNCONSCIOUS}))
        changes: list[dict[str, Any]] = [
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
        else:
            fight.correct(fighter.id, **random.choice(changes))
        self.roll_all()

    def play_with_meddling(self, phases: int, chance: float) -> list[AnyCombat]:
        """Play on, with this chance of meddling before each phase. Returns the state as each phase began."""
        states = []
        for _ in range(phases):
            if chance and self.random.random() < chance:
                self.meddle()
            play = self.fight.play
            if play.status != "running" or not any(fighter.active for fighter in play.fighters.values()):
                break
            states.append(self.fight.combat)
            self.play_phase()
        return states
