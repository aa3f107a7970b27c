"""What the projections need of a game: its fighter, how its events fold, what shows, and its words."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Protocol

from events.log.base import FighterEvent
from events.log.games import installed
from events.log.play import Contested
from projections.book import EFFECT, FREE_ROLL, ONE_OFF, Book, Rule
from projections.state.combat import Fighter
from projections.views.shapes import FighterView

# Gives a combatant's name for his id, and for `KIND/ID` the name of a thing on the acting combatant's sheet.
Names = Callable[[str], str]


class GameProjection(Protocol):
    """The fields of a `Game` that the projections read. `Game` documents them."""

    name: str
    book: Book
    events: tuple[type[FighterEvent], ...]
    fighter: type[Fighter]
    fighter_view: type[FighterView]
    evolve: Callable[[Any, Any], None]
    view: Callable[[Any, bool, dict[str, Any]], FighterView]
    describe: Callable[[Any, Names], str]
    tell: Callable[[Any, Names], str | None]
    explain: Callable[[Contested, dict[int, tuple[int, ...]], Names], str]
    action_name: Callable[[Any, Any], str | None]


@cache
def projection_of(name: str) -> GameProjection:
    """The game of this name, as the projections see it."""
    game: GameProjection = installed(name).game
    return game


@cache
def rules_of(name: str) -> Mapping[str, Rule]:
    """Every rule that an event of this game can cite, by id."""
    return {rule.id: rule for rule in (*projection_of(name).book.rules, FREE_ROLL, ONE_OFF, EFFECT)}
