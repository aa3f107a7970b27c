"""The d20: how a roll is graded and who wins with it. Pure, so that odds can be worked out from it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Literal, Protocol, TypeVar

from msgspec import Struct, structs

from clashlog.game import Modifier, Outcome
from games.malleus.types.options import CriticalValue, Rounding

Grade = Literal["critical", "success", "failure", "fumble"]

D20 = (20,)
HITS: frozenset[Outcome] = frozenset(("critical", "win", "partial_win"))
WINS: frozenset[Outcome] = frozenset(("critical", "win"))


class Result(Struct, frozen=True):
    grade: Grade
    value: int
    succeeded: bool = False
    standing: int = 0  # what the other side has to beat: nothing, unless the roll succeeded

    def __post_init__(self) -> None:
        if self.grade in ("success", "critical"):
            structs.force_setattr(self, "succeeded", True)
            structs.force_setattr(self, "standing", self.value)


class Rolling(Protocol):
    @property
    def result(self) -> Result: ...


R = TypeVar("R", bound=Rolling)
_STANDING = attrgetter("result.standing")
_VALUE = attrgetter("value")


@lru_cache(maxsize=2048)
def grade(die: int, effective: int, critical_value: CriticalValue = "face") -> Result:
    """The grade and value of a d20 that is rolled against an effective skill (M01, M03)."""
    if effective >= 20:
        value = die + effective - 20
        return Result("critical" if value >= 20 else "success", value)
    if die == effective:
        return Result("critical", 20 if critical_value == "twenty" else die)
    if die < effective:
        return Result("success", die)
    return Result("fumble" if die >= 20 + min(effective, 0) else "failure", die)


def outcome(own: Result, opposing: Result | None, *, wounds: bool = True) -> Outcome:
    """The outcome of an attack (M02, M41, M44). `opposing` is None if it is unresisted."""
    if not own.succeeded:
        return "fumble" if own.grade == "fumble" else "miss"
    to_beat = opposing.standing if opposing else 0
    if own.value > to_beat:
        return "critical" if own.grade == "critical" else "win"
    if own.grade == "critical" and wounds:  # M41 is for attacks only
        return "partial_win"
    return "tie" if own.value == to_beat else "miss"


def best(rolls: Sequence[R]) -> R | None:
    """The roll that counts among a fighter's rolls against one foe: the highest success (M35)."""
    if len(rolls) > 1:
        return max(rolls, key=_STANDING)
    return rolls[0] if rolls else None


def total(terms: Iterable[Modifier]) -> int:
    """The sum of these modifiers."""
    return sum(map(_VALUE, terms))


def divide(dividend: int, divisor: int, rounding: Rounding = "nearest") -> int:
    """The quotient, rounded as the table has chosen (M04)."""
    return dividend // divisor if rounding == "down" else (2 * dividend + divisor) // (2 * divisor)
