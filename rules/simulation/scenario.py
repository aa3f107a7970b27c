"""A simulation's starting point, and one run from it. A run's dice and choices follow from its seed."""

from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from itertools import count
from random import Random

from msgspec import Struct, structs

from events.log import commands as c
from events.log.base import Event
from events.log.chain import commitment_to
from events.log.values import GM, Origin
from events.refusal import WrongMoment
from projections.state.combat import AnyCombat
from projections.state.evolve import BOT
from rules.bots.policies import declare_for_bots
from rules.commands.typed_input.warnings import InputWarning, warnings_about
from rules.dice.keyed import KeyedDice
from rules.engine.decide import Decision, decide
from rules.engine.emitter import CommandMetadata
from rules.engine.flow import require_opponents

TAG = "simulation"
_MAX_TAGS = 30


class LiveStart(Struct, frozen=True):
    """A live combat to simulate from: its state, and the hash of its last event."""

    combat: AnyCombat
    receipt: str


class Scenario(Struct, frozen=True, kw_only=True):
    """What to simulate: an encounter or a live combat, and how to play it.

    `policy` plays every fighter who has no bot. `changes` are made before anyone declares.
    """

    start: c.Encounter | LiveStart
    changes: c.Correct | None = None
    policy: c.Policy = "sensible"
    max_rounds: int = 100

    @property
    def ruleset(self) -> str:
        return self.start.ruleset if isinstance(self.start, c.Encounter) else self.start.combat.table.ruleset


def seed_of_run(seed: int, run: int) -> str:
    """The seed of one run, derived from the simulation's seed and the run's number."""
    return sha256(f"{TAG}/{seed}/{run}".encode()).hexdigest()


class PreparedScenario:
    """A scenario that is set up once, to be played any number of times. Setting up rolls no dice."""

    def __init__(self, scenario: Scenario, id: str = TAG, commitment: str = TAG, time: str = "") -> None:
        self._scenario = scenario
        self._gm, self._bot = CommandMetadata(GM, time), CommandMetadata(BOT, time)
        self.opening = self._open(id, commitment)

    def _open(self, id: str, commitment: str) -> Decision:
        start = self._scenario.start
        if isinstance(start, c.Encounter):
            opening = c.Open(id=id, encounter=_for_bots(start, self._scenario.policy), commitment=commitment)
            return decide(None, opening, KeyedDice({}), self._gm)
        if start.combat.play.status == "decided":
            raise WrongMoment("already_decided", "The combat is decided: there is nothing left to play.")
        # A fork commits to a seed of its own, so no run can tell what the live dice will show.
        origin = Origin(start.combat.table.id, start.combat.seq, start.receipt)
        fork = c.Fork(id=id, name=None, origin=origin, commitment=commitment)
        return decide(start.combat, fork, KeyedDice({}), self._gm)

    def play(self, seed: str) -> Iterator[Decision]:
        """The decision of each command of one run, until the fight is decided or cut off."""
        combat = self.opening.combat
        dice, rng = KeyedDice({combat.table.epoch.commitment: seed}), Random(seed)
        for decision in self._started if combat.play.status == "setup" else self._prepare(dice):
            yield decision
            combat = decision.combat
        last_round = combat.play.round + self._scenario.max_rounds - 1
        while combat.play.status == "running" and combat.play.round <= last_round:
            if combat.play.locked:  # on a claim that a player had made in the live combat
                decision = decide(combat, c.Advance(), dice, self._gm)
            elif declarations := declare_for_bots(combat, rng):
                decision = decide(combat, declarations, dice, self._bot)
            else:
                return  # all who stand are dormant
            yield decision
            combat = decision.combat

    def starting_state(self) -> AnyCombat:
        """The state in which the bots take over. Raises whatever would refuse every run."""
        combat = self.opening.combat
        for decision in self._prepare(KeyedDice({combat.table.epoch.commitment: seed_of_run(0, 0)})):
            combat = decision.combat
        return combat

    def warnings(self) -> tuple[InputWarning, ...]:
        """The warnings that opening the fight and making its changes would get."""
        dice = KeyedDice({self.opening.combat.table.epoch.commitment: seed_of_run(0, 0)})
        decisions = [self.opening, *self._prepare(dice)]
        events = (event for decision in decisions for event in decision.events)
        return warnings_about(events, decisions[-1].combat)

    @cached_property
    def _started(self) -> list[Decision]:
        """The decisions that start a new fight. They roll no dice, so all runs share them."""
        return list(self._prepare(KeyedDice({})))

    def _prepare(self, dice: KeyedDice) -> Iterator[Decision]:
        """Finish a phase that waits for the table, hand everyone to a bot, make the changes, and start."""
        combat = self.opening.combat

        def run(command: c.AnyCommand) -> Iterator[Decision]:
            nonlocal combat
            decision = decide(combat, command, dice, self._gm)
            combat = decision.combat
            yield decision

        while combat.play.locked:
            yield from run(c.Advance())
        handed_over = tuple(
            c.Change(combatant=fighter.id, bot=fighter.bot or self._scenario.policy, dice=None)
            for fighter in combat.play.fighters.values()
            if fighter.dice or not fighter.bot
        )
        if handed_over:
            yield from run(c.Correct(reason=TAG, items=handed_over))
        if self._scenario.changes:
            yield from run(self._scenario.changes)
        if combat.play.status == "setup" or not combat.play.opposed:
            require_opponents(combat.play)
        if combat.play.status == "setup":
            yield from run(c.Start())


def events_of_run(scenario: Scenario, seed: str, id: str, time: str) -> list[Event]:
    """One run as a closed combat of its own. From a live combat, these are the events after its log."""
    prepared = PreparedScenario(scenario, id, commitment_to(seed), time)
    decisions = [prepared.opening, *prepared.play(seed)]
    combat = decisions[-1].combat
    close = c.Close(seed=seed, reason="" if combat.play.status == "decided" else "cut_off")
    decisions.append(decide(combat, close, KeyedDice({}), CommandMetadata(GM, time)))
    return [event for decision in decisions for event in decision.events]


def _for_bots(encounter: c.Encounter, policy: c.Policy) -> c.Encounter:
    """The encounter with a bot, server dice and an id for every combatant.

    Dice are keyed by id, so a missing id comes from the place in the list, and is the same in a variant.
    """
    taken = {entrant.id for entrant in encounter.combatants}
    free = (id for number in count(1) if (id := f"c{number}") not in taken)
    combatants = tuple(
        structs.replace(entrant, id=entrant.id or next(free), bot=entrant.bot or policy, dice=None)
        for entrant in encounter.combatants
    )
    tags = tuple(dict.fromkeys((TAG, *encounter.tags)))[:_MAX_TAGS]
    return structs.replace(encounter, dice="server", tags=tags, combatants=combatants)
