"""How a roll is judged (F09 to F11). Play and odds both go by this."""

from collections.abc import Collection, Mapping
from typing import Literal, Self

import msgspec
from msgspec import Struct

from clashlog.game import Outcome
from games.freeform.types.maneuvers import Edge
from games.freeform.types.sheet import Action, Succeeds, Ties

# What the natural dice say, whatever the total: 1 for a critical, -1 for a fumble, or 0.
Luck = int
HITS: tuple[Outcome, ...] = ("critical", "win")
GRADES: dict[Outcome, Literal["critical", "success", "failure", "fumble"]] = {
    "critical": "critical",
    "win": "success",
    "miss": "failure",
    "fumble": "fumble",
}


class Judge(Struct, frozen=True, kw_only=True):
    """All but the dice that decides a roll. A contest records it in its `options`, for its odds."""

    succeeds: Succeeds
    ties: Ties
    critical_on: tuple[int, ...] = ()
    fumble_on: tuple[int, ...] = ()
    edge: Edge | None = None

    @classmethod
    def of(cls, action: Action, edge: Edge | None) -> Self:
        return cls(
            succeeds=action.succeeds,
            ties=action.ties,
            critical_on=action.critical.on if action.critical else (),
            fumble_on=action.fumble_on,
            edge=edge,
        )

    @classmethod
    def from_options(cls, options: Mapping[str, str]) -> Self:
        lists = {name: options.get(name, "").split() for name in ("critical_on", "fumble_on")}
        return msgspec.convert({**options, **lists}, cls, strict=False)

    def as_options(self) -> dict[str, str]:
        fields = msgspec.structs.asdict(self).items()
        return {name: it if isinstance(it, str) else " ".join(map(str, it)) for name, it in fields if it}

    @property
    def sign(self) -> int:
        """1 if high rolls are good, and -1 if low ones are."""
        return 1 if self.succeeds == "at_least" else -1

    def luck(self, naturals: Collection[int]) -> Luck:
        """A critical and a fumble in one roll cancel out."""
        return any(it in self.critical_on for it in naturals) - any(it in self.fumble_on for it in naturals)

    def preference(self, total: int, luck: Luck) -> tuple[int, int]:
        """Of two rolls, the edge keeps the one for which this is greater."""
        better = -1 if self.edge == "disadvantage" else 1
        return better * luck, better * self.sign * total

    def outcome(self, margin: int, luck: Luck) -> Outcome:
        """`margin` is by how much the roll beats its mark, modifiers included."""
        if luck:
            return "critical" if luck > 0 else "fumble"
        return "win" if margin > 0 or (margin == 0 and self.ties == "hit") else "miss"
