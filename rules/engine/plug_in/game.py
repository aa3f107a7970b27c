"""`Game`: all that a game decides, as one value. Everything else, from seats to undo, is shared."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache, partial
from random import Random
from typing import Any, get_type_hints

import msgspec

from events.log.base import FighterEvent
from events.log.codec import check_types
from events.log.games import installed
from events.log.play import Contested, Hurt
from events.log.values import AnySheet, Maneuver, Options, Sheet
from projections.book import Book
from projections.game import Names
from projections.state.combat import AnyPlay, Fighter
from projections.views.shapes import FighterView, Legal
from rules.bots import tactics
from rules.bots.observation import Observation
from rules.engine.emitter import EventEmitter
from rules.engine.plug_in import defaults
from rules.engine.plug_in.presets import Presets
from rules.engine.resolution import Resolution
from rules.odds.model import OddsModel, Outcomes

# Actions spent, by the pool that pays them.
Cost = dict[str, int]
_Emitter = EventEmitter[Any, Any]
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,63}")


class _Derived(partial[Any]):
    """A default that follows from the game's other fields, and so takes the game as its first argument."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Game:
    """A game, to be named by an entry point in the group `clashlog.games`.

    The first seven fields are required, and all others have working defaults. `dataclasses.replace` makes a
    variant. No function here may read a clock or a generator of its own, since a fight must replay the same.
    """

    name: str
    """The `ruleset` of its fights, and its entry point's name: small letters, digits, `_` and `-`."""
    version: int
    """From 1. Raise it whenever the same commands and dice could give other events."""
    book: Book
    """The rules in words. Refusals, modifiers and contests cite them by id."""
    sheet: type[Sheet]
    """The type of a character sheet."""
    maneuvers: tuple[type[Maneuver], ...]
    """The types of what a fighter can declare."""
    legal: Callable[[AnyPlay, Any], Sequence[Legal]]
    """`(play, fighter)`: each type of maneuver that he could declare now, from what his seat can see.

    It must not read `play.intents`: the service keeps the list while others declare.
    """
    resolve: Callable[[Resolution[Any, Any]], None]
    """`(phase)`: play out `phase.play.intents`. Given the same rolls, it must ask for the same rolls."""

    # State

    options: type[Options] = Options
    """The type of a fight's options, each with a default. By default, those that every game has."""
    fighter: type[Fighter] = Fighter
    """The type of a fighter's state."""
    events: tuple[type[FighterEvent], ...] = ()
    """The game's own events. Each is about one fighter."""
    evolve: Callable[[Any, Any], None] = defaults.nothing
    """`(fighter, event)`: apply one of `events` by assigning to his fields. By default none changes him."""
    fighter_view: type[FighterView] = FighterView
    """The type in which a fighter is shown."""
    view: Callable[[Any, bool, dict[str, Any]], FighterView] = field(default=_Derived(defaults.view))
    """`(fighter, sees_sheet, shared)`: his `fighter_view`, from the `shared` fields and the game's own.

    Only a viewer who `sees_sheet` may get secrets. By default each of the view's own fields is the fighter's
    attribute of that name, and everyone sees it.
    """
    conditions: frozenset[str] = frozenset()
    """Those that a correction may set and lift, besides `unconscious`, `dead`, `surrendered` and `fled`."""

    purposes: frozenset[str] = frozenset()
    """What an effect's `applies_to` can name, besides the skills on the sheet and the usual purposes.

    Those are `attack`, `defence`, `damage`, `healing`, `initiative` and `check`. Any other gets a warning.
    """

    # Rounds and declarations

    begin_round: Callable[[_Emitter], None] = defaults.nothing
    """`(emitter)`: set up everyone who is active. It may be called again before the first phase locks."""
    next_phase: Callable[[AnyPlay], tuple[str, list[Any]]] = defaults.next_phase
    """`(play)`: the step of phase `play.phase + 1`, and who declares in it. With nobody, a new round begins.

    By default a round is one phase, `action`, for everyone who is active.
    """
    automatic_steps: frozenset[str] = frozenset()
    """Steps with nothing to choose, such as rolling initiative. In these `check` must accept an empty list.

    The service declares that for all who are asked, so that such a phase waits only for table dice.
    """
    turn_of: Callable[[AnyPlay], Collection[str]] = defaults.turn_of
    """`(play)`: the ids of those whose turn this phase is, for effects. By default all who declare."""
    turn_to_come: Callable[[AnyPlay, Any], bool] = defaults.turn_to_come
    """`(play, fighter)`: whether he has yet to have his turn in this round, standing or not. By default no.

    If that still holds when his phase is resolved, he has delayed, and his turn has not ended.
    """
    check: Callable[[AnyPlay, Any, Sequence[Any]], Cost] = field(default=_Derived(defaults.check))
    """`(play, fighter, maneuvers)`: the actions that a declaration costs, by pool. Raises `AgainstRule`.

    It must not depend on anyone else's declaration, or a refusal would give that away. By default it accepts
    what `legal` offers.
    """
    may_be_empty: Callable[[AnyPlay], bool] = defaults.may_be_empty
    """`(play)`: whether a fighter may declare nothing in this phase. By default he may not."""
    fallback: Callable[[AnyPlay, Any], tuple[Any, ...]] = field(default=_Derived(defaults.fallback))
    """`(play, fighter)`: a declaration that is always accepted, for a player who is away.

    By default the first example of `legal` that has no target; else nothing, if allowed; else the first.
    """

    # Health and corrections

    max_hp: Callable[[Any], int] = defaults.max_hp
    """`(sheet)`: a fighter's full HP. By default the sheet's `hp`, or 1 if it has none."""
    out_by_wounds: Callable[[Any], str | None] = defaults.out_by_wounds
    """`(fighter)`: `dead` or `unconscious`, if his wounds alone make him so. By default the latter at 0."""
    on_hurt: Callable[[_Emitter, Any], None] = field(default=_Derived(defaults.on_hurt))
    """`(emitter, fighter)`: called by `emitter.hurt`. By default he becomes what `out_by_wounds` says."""
    on_health_set: Callable[[_Emitter, Any, Any], None] = field(default=_Derived(defaults.on_health_set))
    """`(emitter, fighter, was)`: set the conditions that are due after a correction, `damage` or `heal`.

    Only a change for the worse may put him out, so that whoever was spared stays so. By default he follows
    `out_by_wounds`, and healing wakes him but does not raise the dead.
    """
    check_sheet: Callable[[Any], None] = defaults.nothing
    """`(sheet)`: raise `AgainstRule`, with the field, for a mistake that the sheet's types let through.

    It is called whenever a sheet is given, and never on reading a log.
    """
    on_sheet_set: Callable[[_Emitter, Any, Collection[str] | None], None] = defaults.nothing
    """`(emitter, fighter, changed)`: bring his state in line with the `changed` fields; None on joining."""
    after_correction: Callable[[_Emitter], None] = defaults.nothing
    """`(emitter)`: after any change by hand, end what rested on someone who is gone, out or changed."""
    current_sheet: Callable[[Any], Any] = defaults.current_sheet
    """`(fighter)`: the sheet that a correction starts from, with his gear as it is. By default his own."""
    lasting_sheet: Callable[[Any], Any] = field(default=_Derived(defaults.lasting_sheet))
    """`(fighter)`: the sheet that he takes into the next fight. By default `current_sheet`."""
    lasting_conditions: Callable[[Any], tuple[str, ...]] = defaults.lasting_conditions
    """`(fighter)`: those of `conditions` that follow him into the next fight. By default none."""
    on_rest: Callable[[_Emitter, Any], None] = defaults.nothing
    """`(emitter, fighter)`: what else a rest between fights does, once it has healed him and woken him."""

    # Free rolls

    values: Callable[[Any], Mapping[str, object]] = field(default=_Derived(defaults.values))
    """`(fighter)`: what `@names` stand for in his free rolls. By default the fields of `current_sheet`."""
    blow: Callable[[Resolution[Any, Any], Hurt], None] = defaults.blow
    """`(phase, hurt)`: deal a free roll's `blow`, with all that a hit of that size brings. By default `hurt`.

    No declaration is being played out, and the server makes any roll that it calls for.
    """

    # Words. `name` gives a combatant's name for his id.

    describe: Callable[[Any, Names], str] = defaults.describe
    """`(maneuver, name)`: a phrase to follow a name, such as "attacks Björn". By default from its tag."""
    tell: Callable[[Any, Names], str | None] = defaults.nothing
    """`(event, name)`: a sentence for one of `events`, or None for bookkeeping, as all are by default."""
    explain: Callable[[Contested, dict[int, tuple[int, ...]], Names], str] = defaults.explain
    """`(contest, faces, name)`: a sentence on who won and why. `faces` are by the seq of their roll."""
    action_name: Callable[[Any, Any], str | None] = defaults.nothing
    """`(fighter, maneuver)`: the action of his sheet that it uses, if one type of maneuver stands for many.

    Statistics count the maneuver under this name. By default they count it under its type.
    """

    # Odds, bots and presets

    odds: Callable[[Contested], Outcomes | None] | None = None
    """`(contest)`: the chance that each outcome had before the dice fell. None if it is unknown."""
    odds_model: OddsModel[Any, Any] | None = None
    """Gives the odds of a declaration that is only thought of. Without it, the odds routes refuse."""
    riposte: Callable[[Contested], Contested | None] = defaults.nothing
    """`(contest)`: the contest from the defender's side, if he could hit in it too. By default he cannot."""
    sensible: Callable[[Observation[Any, Any], Random], tuple[Any, ...]] = tactics.press_on
    """`(observation, rng)`: what the `sensible` bot declares. By default its first move against its prey."""
    tactical: Callable[[Observation[Any, Any], Random], tuple[Any, ...]] | None = None
    """`(observation, rng)`: what the `tactical` bot declares.

    By default it weighs each of `legal` by `odds_model`, or else by `odds`. With neither, it is refused.
    """
    presets: Presets = field(default_factory=lambda: Presets("", {}, {}))
    """Ready-made fighters and weapons. By default none."""

    # Publishing

    schema_names: Mapping[type, str] = field(default_factory=dict)
    """OpenAPI names for the game's classes. By default each is the game's name followed by the class's."""
    listing_order: int = 100
    """Games are listed by this and then by name, after those that come with Clashlog."""

    def __post_init__(self) -> None:
        self._check_fields()
        check_types(self)
        self._check_schemas()
        if self.fighter_view is FighterView:  # in the OpenAPI document, that name stands for any game's view
            object.__setattr__(self, "fighter_view", defaults.PlainFighterView)
        for it in fields(self):
            # Bound anew in a variant too, so that its default `check` reads its own `legal`.
            if isinstance(value := getattr(self, it.name), _Derived):
                object.__setattr__(self, it.name, _Derived(value.func, self))
        # A snapshot is decoded by the fighter's annotations, so they must not name another game's sheet.
        if get_type_hints(self.fighter)["sheet"] not in (AnySheet, self.sheet):
            own = msgspec.defstruct(
                self.fighter.__name__, [("sheet", self.sheet)], bases=(self.fighter,), kw_only=True
            )
            object.__setattr__(self, "fighter", own)

    def __repr__(self) -> str:
        return f"<Game {self.name}, version {self.version}>"

    def _check_fields(self) -> None:
        if not _NAME.fullmatch(self.name):
            raise ValueError(f"`name` must be up to 64 small letters, digits, _ and -, not {self.name!r}")
        if self.version < 1:
            raise ValueError("`version` must be at least 1")
        if not isinstance(self.book, Book) or not isinstance(self.presets, Presets):
            raise TypeError("`book` must be a Book, and `presets` a Presets")
        if not issubclass(self.fighter, Fighter) or not issubclass(self.fighter_view, FighterView):
            raise TypeError("`fighter` must subclass Fighter, and `fighter_view` FighterView")

    def _check_schemas(self) -> None:
        """A type with no JSON Schema would break the page and the OpenAPI document for every game."""
        msgspec.json.schema_components((self.sheet, self.options, *self.maneuvers))
        msgspec.inspect.multi_type_info((self.fighter, self.fighter_view))


@cache
def ruleset_of(name: str) -> Game:
    """The game of this name. Raises `Malformed` if none is installed."""
    game: Game = installed(name).game
    return game
