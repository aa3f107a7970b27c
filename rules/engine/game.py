"""What a game must decide. Everything else, from seats to undo, is shared."""

import tomllib
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, Generic

import msgspec
from msgspec import Struct

from events.log.games import part_of_game
from events.log.values import Json
from projections.state.combat import F, O, Play
from projections.views.shapes import Legal
from rules.engine.emitter import EventEmitter
from rules.engine.resolution import Resolution

# Actions spent, by the pool that pays them.
Cost = dict[str, int]


class Preset(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    summary: str
    sheet: Json


class Presets(Struct, frozen=True, forbid_unknown_fields=True):
    """Ready fighters and weapons, by id. In any sheet's `weapons`, an id stands for the whole weapon."""

    note: str
    fighters: dict[str, Preset]
    weapons: dict[str, Json]


class Ruleset(ABC, Generic[F, O]):
    name: str
    version: int  # goes up whenever the same commands and dice could give other events
    conditions: frozenset[str]  # those that the game master may set and lift, besides the shared ones

    # Fighters

    @abstractmethod
    def max_hp(self, sheet: Any) -> int: ...

    @abstractmethod
    def outfit(self, emitter: EventEmitter[F, O], fighter: F, changed: Collection[str] | None) -> None:
        """Bring his hands and posture in line with his sheet: all on joining, else the `changed` fields."""

    @abstractmethod
    def assess(self, emitter: EventEmitter[F, O], fighter: F, was: F) -> None:
        """Give him the conditions that his wounds call for, after they or his sheet were set by hand.

        Only a change for the worse may kill him or knock him out, so that whoever was spared stays so.
        """

    @abstractmethod
    def out_by_wounds(self, fighter: F) -> str | None:
        """`DEAD` or `UNCONSCIOUS`, if that is what his wounds alone would make him."""

    @abstractmethod
    def tidy(self, emitter: EventEmitter[F, O]) -> None:
        """After any change by hand: end what rested on someone who is gone, out or otherwise changed."""

    @abstractmethod
    def sheet_now(self, fighter: F) -> Any:
        """His sheet with his equipment and posture as they now are."""

    def lasting_sheet(self, fighter: F) -> Any:
        """The sheet that he takes into the next fight."""
        return self.sheet_now(fighter)

    @abstractmethod
    def lasting_conditions(self, fighter: F) -> tuple[str, ...]:
        """Those of `conditions` that follow him into the next fight."""

    # Rounds

    @abstractmethod
    def begin_round(self, emitter: EventEmitter[F, O]) -> None:
        """Set up everyone who is active. It may be called again before the first phase locks."""

    @abstractmethod
    def next_phase(self, play: Play[F, O]) -> tuple[str, list[F]]:
        """The step of phase `play.phase + 1`, and who declares in it. Nobody: a new round begins."""

    @abstractmethod
    def check(self, play: Play[F, O], fighter: F, maneuvers: Sequence[Any]) -> Cost:
        """What a declaration costs. Raises `AgainstRule`, with a field such as `maneuvers[0].target`.

        It must not depend on anyone else's declaration, or a refusal would give that away.
        """

    @abstractmethod
    def legal(self, play: Play[F, O], fighter: F) -> Sequence[Legal]:
        """Each type of maneuver that he could declare now. It may use only what his seat can see."""

    @abstractmethod
    def may_be_empty(self, play: Play[F, O]) -> bool: ...

    @abstractmethod
    def fallback(self, play: Play[F, O], fighter: F) -> tuple[Any, ...]:
        """A defensive declaration that is always legal, for a player who is away."""

    @abstractmethod
    def resolve(self, phase: Resolution[F, O]) -> None:
        """Play out `phase.play.intents`. Given the same rolls it must ask for the same rolls."""

    @cached_property
    def presets(self) -> Presets:
        text = files(f"games.{self.name}").joinpath("presets.toml").read_text("utf-8")
        return msgspec.convert(tomllib.loads(text), Presets)


AnyRuleset = Ruleset[Any, Any]


@cache
def ruleset_of(game: str) -> AnyRuleset:
    ruleset: AnyRuleset = part_of_game("ruleset", game, "RULESET")
    return ruleset
