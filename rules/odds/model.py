"""What a game must say for a declaration's odds to be worked out, and a way to ask its own rules."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Generic, TypeVar

from msgspec import Struct

from events.log.base import Event
from events.log.play import Contested, Mark, Outcome, Rolled
from events.log.values import GM
from projections.state.combat import Combat, Epoch, F, Intent, O, Play
from rules.dice import distributions
from rules.engine.emitter import CommandMetadata
from rules.engine.resolution import Resolution

K = TypeVar("K")
Outcomes = Mapping[Outcome, Fraction]
Declarations = Mapping[str, tuple[Any, ...]]
Faces = tuple[int, ...]


class Prospect(Struct, frozen=True):
    """One roll against a foe. `damage` is what gets through to him, misses included as 0."""

    kind: str
    target: str
    weapon: str | None
    marks: tuple[Mark, ...]
    outcomes: Outcomes
    damage: Mapping[int, Fraction]


class Rehearsal(Generic[F, O]):
    """A throwaway copy of a fight, in which a phase can be played with chosen dice.

    `play` is its state, and may be changed. `events` are those of the `run` that gave it.
    """

    def __init__(
        self, combat: Combat[F, O], resolve: Callable[[Resolution[F, O]], None], events: Sequence[Event] = ()
    ) -> None:
        self._combat, self._resolve = combat, resolve
        self.play: Play[F, O] = combat.play
        self.events = events

    def run(
        self,
        step: str,
        declarations: Declarations,
        usual: Mapping[tuple[int, ...], Faces],
        script: Mapping[str, Faces] | None = None,
    ) -> "Rehearsal[F, O]":
        """A copy in which the game's own `resolve` has played one phase.

        A roll shows the faces that `script` has for its key, else the `usual` ones for its dice, else ones.
        """
        combat = self._combat.copy()
        play = combat.play
        play.step, play.declarers, play.rolls, play.carried = step, tuple(declarations), {}, {}
        play.intents = {id: Intent(maneuvers, GM) for id, maneuvers in declarations.items()}
        for fighter in play.fighters.values():
            fighter.dice = "server"
        phase = Resolution(combat, CommandMetadata(GM, ""), _ScriptedDice(script or {}, usual), {})
        self._resolve(phase)
        return Rehearsal(combat, self._resolve, phase.events)

    @property
    def rolls(self) -> dict[int, Rolled]:
        """The `rolled` events, by seq."""
        return {event.seq: event for event in self.events if isinstance(event, Rolled)}

    @property
    def contests(self) -> list[Contested]:
        """The contests, in the order in which they were fought."""
        return [event for event in self.events if isinstance(event, Contested)]


class _ScriptedDice:
    def __init__(self, script: Mapping[str, Faces], usual: Mapping[tuple[int, ...], Faces]) -> None:
        self._script, self._usual = script, usual

    def faces(self, epoch: Epoch, key: str, dice: tuple[int, ...]) -> Faces:
        return self._script.get(key) or self._usual.get(dice) or (1,) * len(dice)


class OddsModel(ABC, Generic[F, O]):
    """How a game works out the odds of a declaration, from what one viewer may know.

    `stand_in` is the id of the preset that takes the place of a foe whose sheet is secret. `caveat` says
    what `prospects` takes for granted.
    """

    stand_in: str
    caveat: str = ""

    @abstractmethod
    def prospects(self, fight: Rehearsal[F, O], attacker: str, declarations: Declarations) -> list[Prospect]:
        """The odds of each of the attacker's rolls. He is the first of the fighters."""

    @abstractmethod
    def check(self, play: Play[F, O], fighter: F, maneuvers: tuple[Any, ...]) -> None:
        """Raises `AgainstRule` if he could not declare them when he is next asked."""

    @abstractmethod
    def plain_attack(self, target: str) -> tuple[Any, ...]:
        """The declaration whose odds are given if the caller names none."""

    @abstractmethod
    def expected(self, play: Play[F, O], foe: F) -> tuple[Any, ...]:
        """What a foe who is asked to declare is taken to do, if nothing else is known."""

    def dress(self, stand_in: F, foe: F) -> None:
        """Give a fighter with an assumed sheet the foe's own state, as far as anyone can see it."""

    def weapons_seen(self, foe: F) -> tuple[str, ...]:
        """The ids of his weapons that are in plain sight, the main one first. Bots judge him by them."""
        return ()

    @staticmethod
    def shares(weights: Counter[K]) -> dict[K, Fraction]:
        """Weights as chances that add up to 1."""
        return distributions.shares(weights)
