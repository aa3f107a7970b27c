"""What a game must say for its odds to be worked out, and a way to ask its own rules."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from importlib import import_module
from typing import Any, Generic

from msgspec import Struct

from events.log.base import Event
from events.log.play import Contested, Mark, Outcome
from events.log.values import GM
from projections.state.combat import AnyCombat, Combat, Epoch, F, Intent, O, Play
from rules.engine.emitter import CommandMetadata
from rules.engine.game import ruleset_of
from rules.engine.resolution import Resolution

Outcomes = Mapping[Outcome, Fraction]
Declarations = Mapping[str, tuple[Any, ...]]
Script = Mapping[str, tuple[int, ...]]  # faces, by roll key


class Prospect(Struct, frozen=True):
    """One roll against a foe. `damage` is what gets through to him, misses included as 0."""

    kind: str
    target: str
    weapon: str | None
    marks: tuple[Mark, ...]
    outcomes: Outcomes
    damage: Mapping[int, Fraction]


class OddsModel(ABC, Generic[F, O]):
    stand_in: str  # the preset that takes the place of a foe whose sheet is secret
    caveat: str  # what `prospects` takes for granted

    @abstractmethod
    def outcomes(self, contest: Contested) -> Outcomes:
        """The chances that a contest had before its dice fell."""

    @abstractmethod
    def prospects(self, combat: Combat[F, O], attacker: str, declarations: Declarations) -> list[Prospect]:
        """Of each of the attacker's rolls. He is the first of the fighters, and `combat` may be spoilt."""

    @abstractmethod
    def check(self, play: Play[F, O], fighter: F, maneuvers: tuple[Any, ...]) -> None:
        """Raises `AgainstRule` if he could not declare them when he is next asked."""

    @abstractmethod
    def plain_attack(self, target: str) -> tuple[Any, ...]: ...

    @abstractmethod
    def expected(self, play: Play[F, O], foe: F) -> tuple[Any, ...]:
        """What a foe who is asked to declare is taken to do, if nothing else is known."""

    @abstractmethod
    def dress(self, stand_in: F, foe: F) -> None:
        """Give a fighter with an assumed sheet all of the foe's state that can be seen across the field."""


@cache
def odds_model_of(game: str) -> OddsModel[Any, Any]:
    odds_model: OddsModel[Any, Any] = import_module(f"games.{ruleset_of(game).name}.odds").ODDS_MODEL
    return odds_model


class ScriptedDice:
    """A roll that is not in the script shows the `usual` faces for its dice, or else all ones."""

    def __init__(self, script: Script, usual: Mapping[tuple[int, ...], tuple[int, ...]]) -> None:
        self._script, self._usual = script, usual

    def faces(self, epoch: Epoch, key: str, dice: tuple[int, ...]) -> tuple[int, ...]:
        return self._script.get(key) or self._usual.get(dice) or (1,) * len(dice)


def rehearse(
    combat: AnyCombat, step: str, declarations: Declarations, dice: ScriptedDice
) -> tuple[Sequence[Event], AnyCombat]:
    """Play one phase on a copy, by the game's own `resolve`, so that no modifier is worked out twice."""
    combat = combat.copy()
    play = combat.play
    play.step, play.declarers, play.rolls, play.carried = step, tuple(declarations), {}, {}
    play.intents = {id: Intent(maneuvers, GM) for id, maneuvers in declarations.items()}
    for fighter in play.fighters.values():
        fighter.dice = "server"
    phase = Resolution(combat, CommandMetadata(GM, ""), dice, {})
    ruleset_of(combat.table.ruleset).resolve(phase)
    return phase.events, combat
