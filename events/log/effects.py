"""Effects and notes, and the events of temporary HP, counters and initiative. All are play events."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from events.log.base import FighterEvent, PlayEvent, Secrecy
from events.log.values import Amount, Bonus, Id, Name, Value

MAX_ROUNDS = 100_000

TurnMoment = Literal["turn_start", "turn_end"]
Ending = Literal["expired", "removed", "replaced"]
DiceOrAmount = Annotated[str, Meta(min_length=1, max_length=500)] | Amount


class Until(Value, frozen=True, kw_only=True, omit_defaults=True):
    """The next time that a combatant's turn starts or ends.

    With `next`, a turn of his that is under way does not count: the effect waits for the next round's.
    """

    combatant: Id
    at: TurnMoment
    next: bool = False


class EachRound(Value, frozen=True, kw_only=True, omit_defaults=True):
    """The `damage` or the healing that an effect brings at the end of each round: dice, or a number."""

    damage: DiceOrAmount | None = None
    heal: DiceOrAmount | None = None

    def __post_init__(self) -> None:
        if (self.damage is None) == (self.heal is None):
            raise ValueError("Give either `damage` or `heal`")


class Effect(Value, frozen=True, kw_only=True, omit_defaults=True):
    """Something that is on a fighter for `rounds`, or `until` a turn, or else until it is removed.

    `modifier` counts in the rolls whose purposes are in `applies_to`, by default in all checks. Only the game
    master knows of a `secret` effect.
    """

    name: Name
    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] | None = None
    until: Until | None = None
    modifier: Bonus = 0
    applies_to: Annotated[tuple[Name, ...], Meta(max_length=20)] = ()
    each_round: EachRound | None = None
    secret: bool = False

    def __post_init__(self) -> None:
        if self.rounds and self.until:
            raise ValueError("An effect lasts for `rounds` or `until` a turn, not both")


class EffectBegan(FighterEvent, frozen=True, kw_only=True):
    """An effect was put on a combatant. It ends with `last_round` at the latest."""

    id: str
    effect: Effect
    last_round: int | None = None


class EffectTimed(FighterEvent, frozen=True, kw_only=True):
    """An effect waits for a hidden combatant's turn, which its `effect_began` could not say."""

    id: str
    until: Until
    last_round: int


class EffectEnded(FighterEvent, frozen=True, kw_only=True):
    """An effect ran out, was removed by the game master, or gave way to a new one of its name."""

    id: str
    name: str
    why: Ending


class TempHpSet(FighterEvent, frozen=True, kw_only=True):
    """A combatant's temporary HP were set, or took damage."""

    secrecy: ClassVar[Secrecy] = "side"
    before: int
    temp_hp: int


class CountersSet(FighterEvent, frozen=True, kw_only=True):
    """Some of a combatant's counters changed. `counters` has their new values, and null for one removed."""

    secrecy: ClassVar[Secrecy] = "side"
    counters: dict[str, int | None]


class InitiativeChanged(FighterEvent, frozen=True, kw_only=True):
    """A combatant's initiative was set, or taken away."""

    initiative: int | None


class Noted(PlayEvent, frozen=True, kw_only=True):
    """The game master wrote a note. Nobody else sees one that is `secret`."""

    text: str
    secret: bool = False


EVENTS = (EffectBegan, EffectTimed, EffectEnded, TempHpSet, CountersSet, InitiativeChanged, Noted)
