"""A sheet, which holds a fighter's numbers and defines his actions, and the options of a fight."""

from collections.abc import Collection
from functools import lru_cache
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from clashlog.game import EachRound, Expression, Id, Options, Sheet, Value, parse_dice

MAX_TARGETS = 100

# An expression of the dice language, or a plain number.
Formula = str | int
Label = Annotated[str, Meta(min_length=1, max_length=64)]
Stat = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
StatGroup = Annotated[dict[Label, Stat], Meta(max_length=200)]
Naturals = Annotated[tuple[Annotated[int, Meta(ge=-1, le=1000)], ...], Meta(max_length=100)]
Bonus = Annotated[int, Meta(ge=-1000, le=1000)]
Succeeds = Literal["at_least", "at_most"]
Ties = Literal["hit", "miss"]
TurnOrder = Literal["initiative", "each_round", "sides", "popcorn", "simultaneous"]


class Part(Value, frozen=True, kw_only=True, omit_defaults=True):
    """The base of the objects inside a sheet."""


class Critical(Part, frozen=True, kw_only=True):
    """The natural values that make a critical, and the `damage` that then replaces the action's (F10)."""

    on: Naturals
    damage: Formula | None = None


class Ending(Part, frozen=True, kw_only=True):
    """The next start or end of a turn: that of whoever acted, or of the target."""

    combatant: Literal["actor", "target"]
    at: Literal["turn_start", "turn_end"]


class Aftereffect(Part, frozen=True, kw_only=True):
    """The effect that an action leaves on its target (F18). It lasts for `rounds`, or `until` a turn."""

    name: Label
    rounds: Annotated[int, Meta(ge=1, le=1000)] | None = None
    until: Ending | None = None
    modifier: Bonus = 0
    applies_to: Annotated[tuple[Label, ...], Meta(max_length=20)] = ()
    each_round: EachRound | None = None


class Action(Part, frozen=True, kw_only=True, cache_hash=True):
    """One thing that a fighter can do in a turn. `against` reads the target's sheet, and all else his own."""

    id: Id
    roll: Formula | None = None
    against: Formula | None = None
    needs: Formula | None = None
    succeeds: Succeeds = "at_least"
    ties: Ties = "hit"
    critical: Critical | None = None
    fumble_on: Naturals = ()
    damage: Formula | None = None
    adds_margin: bool = False
    on_miss: Literal["nothing", "half"] = "nothing"
    heal: Formula | None = None
    effect: Aftereffect | None = None
    spends: Label | None = None
    max_targets: Annotated[int, Meta(ge=1, le=MAX_TARGETS)] | None = None

    @property
    def is_attack(self) -> bool:
        """Whether it deals damage or is resisted, and so needs a target who is someone else."""
        return self.damage is not None or self.against is not None

    @property
    def critical_damage(self) -> Formula | None:
        return self.critical.damage if self.critical and self.critical.damage is not None else self.damage


class FreeformSheet(Sheet, frozen=True, kw_only=True):
    """A fighter's numbers and actions (F01). Wherever dice are asked for, a plain number will do."""

    hp: Annotated[int, Meta(ge=1, le=100_000)]
    initiative: Formula = 0
    stats: Annotated[dict[Label, Stat | StatGroup], Meta(max_length=200)] = {}
    soak: Formula = 0
    counters: Annotated[dict[Label, Annotated[int, Meta(ge=0, le=100_000)]], Meta(max_length=30)] = {}
    actions: Annotated[tuple[Action, ...], Meta(max_length=40)] = ()

    def __hash__(self) -> int:
        """`stats` and `counters` are dicts, but nothing ever changes them."""
        return hash((self.hp, self.actions))

    def names(self, field: str) -> Collection[str]:
        return [action.id for action in self.actions]

    @property
    def numbers(self) -> dict[str, object]:
        """What each `@name` stands for. His stats come first, since an error suggests the first few."""
        others = {"hp": self.hp, "stats": self.stats}
        return self.stats | {name: it for name, it in others.items() if name not in self.stats}

    def dice(self, formula: Formula) -> Expression:
        """The formula with this sheet's numbers filled in. Raises `DiceError`."""
        text = str(formula)
        return _parsed(text, msgspec.json.encode(self.numbers) if "@" in text else b"{}")


@lru_cache(maxsize=4096)
def _parsed(text: str, numbers: bytes) -> Expression:
    return parse_dice(text, msgspec.json.decode(numbers))


class FreeformOptions(Options, frozen=True, kw_only=True):
    """The options of a Freeform fight."""

    turn_order: Annotated[TurnOrder, Meta(description="Who acts when (F02 to F06).")] = "initiative"
