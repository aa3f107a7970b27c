"""What a game adds to the projections: its fighter, how its events fold, what shows, and its words."""

import tomllib
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Struct

from events.log.base import Event, FighterEvent
from events.log.games import part_of_game
from events.log.play import Contested
from events.log.values import Maneuver
from projections.state.combat import F
from projections.views.shapes import FighterView

S = TypeVar("S")
Applier = TypeVar("Applier", bound=Callable[[Any, Any], None])
Names = Callable[[str], str]

RuleOrigin = Literal["book", "parent", "ruling"]


class Appliers(dict[type[Event], Callable[[S, Any], None]]):
    """A table from event type to the function that folds it into an `S`, filled by decorating."""

    def __call__(self, *kinds: type[Event]) -> Callable[[Applier], Applier]:
        def register(apply: Applier) -> Applier:
            self.update(dict.fromkeys(kinds, apply))
            return apply

        return register


class Rule(Struct, frozen=True, forbid_unknown_fields=True):
    """`title` is short enough to label a modifier. `term` is the book's own word, where it has one."""

    id: str
    section: str
    title: str
    origin: RuleOrigin
    text: str
    term: str | None = None
    rulings: tuple[str, ...] = ()


class Book(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    summary: str
    credit: str
    rules: tuple[Rule, ...]


# The one modifier that is in no book.
ONE_OFF = Rule("GM", "Corrections", "game master's modifier", "ruling", "A correction to the next check.")


class GameProjection(ABC, Generic[F]):
    name: str
    fighter: type[F]
    fighter_view: type[FighterView]
    appliers: Appliers[F]  # a game's events each change one fighter; an event with no entry changes nothing

    @abstractmethod
    def view(self, fighter: F, sees_sheet: bool, shared: dict[str, Any]) -> FighterView:
        """His view, from the `shared` fields and the game's own. Only an `sees_sheet` viewer gets secrets."""

    @abstractmethod
    def describe(self, maneuver: Maneuver, name: Names) -> str:
        """A phrase to follow a fighter's name, such as "attacks Björn"."""

    @abstractmethod
    def tell(self, event: FighterEvent, name: Names) -> str | None:
        """A sentence for one of the game's own events, or None for mere bookkeeping."""

    @abstractmethod
    def explain(self, contest: Contested, faces: dict[int, tuple[int, ...]], name: Names) -> str:
        """One sentence on who won and why, citing the rule. `faces` are by the seq of their roll."""

    @cached_property
    def book(self) -> Book:
        text = files(f"games.{self.name}").joinpath("book.toml").read_text("utf-8")
        return msgspec.convert(tomllib.loads(text), Book)

    @cached_property
    def rules(self) -> dict[str, Rule]:
        return {rule.id: rule for rule in (*self.book.rules, ONE_OFF)}


@cache
def projection_of(game: str) -> GameProjection[Any]:
    projection: GameProjection[Any] = part_of_game("projection", game, "PROJECTION")
    return projection
