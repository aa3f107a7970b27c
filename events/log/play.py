"""Events of play that every game has. They carry resulting values, so folding them only assigns."""

from typing import ClassVar, Literal

from events.log.base import FighterEvent, PlayEvent, Secrecy
from events.log.commands import CarriedRoll, Policy
from events.log.values import AnyManeuver, AnyOptions, AnySheet, DiceMode, Modifier, Position, Value

RollSource = Literal["server", "table", "carried"]
Grade = Literal["critical", "success", "failure", "fumble"]
Outcome = Literal["critical", "win", "partial_win", "tie", "miss", "fumble"]

# Who takes part


class Enrolled(FighterEvent, frozen=True, kw_only=True):
    """A new combatant, as his own side knows him."""

    secrecy: ClassVar[Secrecy] = "side"
    name: str
    side: str
    sheet: AnySheet
    max_hp: int
    hidden: bool = False
    dormant: bool = False
    position: Position | None = None
    external_id: str | None = None
    dice: DiceMode | None = None
    bot: Policy | None = None


class Shown(FighterEvent, frozen=True, kw_only=True):
    """A combatant comes into everyone's sight: on joining, on acting, or by the game master's word."""

    name: str
    side: str


class Hid(FighterEvent, frozen=True, kw_only=True):
    pass


class Left(FighterEvent, frozen=True, kw_only=True):
    pass


class Renamed(FighterEvent, frozen=True, kw_only=True):
    name: str


class SideChanged(FighterEvent, frozen=True, kw_only=True):
    side: str


class DormancySet(FighterEvent, frozen=True, kw_only=True):
    dormant: bool


class ControlSet(FighterEvent, frozen=True, kw_only=True):
    dice: DiceMode | None
    bot: Policy | None


# Rounds and phases


class RoundBegan(PlayEvent, frozen=True, kw_only=True):
    number: int


class PhaseBegan(PlayEvent, frozen=True, kw_only=True):
    """`step` is the game's name for this kind of phase. Hidden declarers are `Prompted` one by one."""

    number: int
    step: str
    declarers: tuple[str, ...]


class Prompted(FighterEvent, frozen=True, kw_only=True):
    pass


class Excused(FighterEvent, frozen=True, kw_only=True):
    """He can no longer act in this phase, and is not waited for."""


class Declared(FighterEvent, frozen=True, kw_only=True):
    """`by` answers for the maneuvers: the actor, or whoever gave the standing order."""

    secrecy: ClassVar[Secrecy] = "own"
    maneuvers: tuple[AnyManeuver, ...]
    by: str
    revision: int | None = None
    standing: bool = False
    defaulted: bool = False


class Ready(FighterEvent, frozen=True, kw_only=True):
    """All that the others learn of a secret declaration."""


class Withdrawn(FighterEvent, frozen=True, kw_only=True):
    """His declaration and his standing orders are gone."""


class OrderLapsed(FighterEvent, frozen=True, kw_only=True):
    """His standing order for `step` is gone; by default, that for the step under way."""

    secrecy: ClassVar[Secrecy] = "own"
    rule: str | None
    step: str | None = None


class Locked(PlayEvent, frozen=True, kw_only=True):
    """The last declaration is in. The phase's dice are bound to the epoch in force."""


class Revealed(FighterEvent, frozen=True, kw_only=True):
    maneuvers: tuple[AnyManeuver, ...]


class ClaimHeld(FighterEvent, frozen=True, kw_only=True):
    claims: tuple[str, ...]


class ClaimRuled(FighterEvent, frozen=True, kw_only=True):
    struck: tuple[str, ...]
    maneuvers: tuple[AnyManeuver, ...]


class Decided(PlayEvent, frozen=True, kw_only=True):
    """At most one side is left standing."""

    winner: str | None


# Dice


class RollAsked(FighterEvent, frozen=True, kw_only=True):
    key: str
    purpose: str
    against: str | None
    dice: tuple[int, ...]
    effective: int | None


class Rolled(FighterEvent, frozen=True, kw_only=True):
    """`effective` is `base` plus `modifiers`; it is null for damage and the like."""

    key: str
    purpose: str
    against: str | None
    dice: tuple[int, ...]
    faces: tuple[int, ...]
    source: RollSource
    effective: int | None
    skill: str | None = None
    base: int | None = None
    modifiers: tuple[Modifier, ...] = ()
    epoch: int | None = None  # server dice: the seq of the event that began their epoch
    origin: int | None = None  # the voided roll that these faces come from, or amend


class FacesCarried(PlayEvent, frozen=True, kw_only=True):
    rolls: tuple[CarriedRoll, ...]


# Outcomes


class Mark(Value, frozen=True, kw_only=True, omit_defaults=True):
    """One side's showing in a contest. With no `roll` it is a fixed figure, such as a difficulty."""

    combatant: str
    purpose: str
    skill: str | None
    base: int
    modifiers: tuple[Modifier, ...]
    value: int
    grade: Grade | None = None
    roll: int | None = None

    @property
    def effective(self) -> int:
        """What is added to the dice, or rolled against."""
        return self.base + sum(modifier.value for modifier in self.modifiers)


class Contested(PlayEvent, frozen=True, kw_only=True):
    """An attempt on another fighter. Its seq, as text, is the contest's id.

    `marks` start with the attacker's. `outcome` is from his side, and `rule` is the one that decided.
    `declared` are the seqs of the revealed declarations, and `options` the ones that shaped the result.
    """

    kind: str
    attacker: str
    defender: str
    weapon: str | None
    marks: tuple[Mark, ...]
    outcome: Outcome
    winner: str | None
    rule: str
    declared: tuple[int, ...] = ()
    options: dict[str, str] = {}


class Checked(FighterEvent, frozen=True, kw_only=True):
    """The result of a roll that nobody opposes."""

    purpose: str
    roll: int
    grade: Grade
    rule: str


class Hurt(FighterEvent, frozen=True, kw_only=True):
    """`amount` is `rolled` plus `terms`, never under 0; `bruises` is the part of it that goes with a rest."""

    by: str | None
    weapon: str | None
    rolls: tuple[int, ...]
    rolled: int
    terms: tuple[Modifier, ...]
    amount: int
    rule: str
    bruises: int = 0
    part: str | None = None


class HealthSet(FighterEvent, frozen=True, kw_only=True):
    secrecy: ClassVar[Secrecy] = "side"
    wounds: int
    bruises: int
    hp_before: int
    hp: int


class ConditionsChanged(FighterEvent, frozen=True, kw_only=True):
    rule: str | None
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()


class Moved(FighterEvent, frozen=True, kw_only=True):
    to: Position | None


# The game master's hand


class Corrected(PlayEvent, frozen=True, kw_only=True):
    """That something was changed by hand, and why. The events after it carry the values."""

    combatant: str | None
    changed: tuple[str, ...]
    reason: str
    dispute: str | None = None


class SheetSet(FighterEvent, frozen=True, kw_only=True):
    """A corrected sheet. `max_hp_before` is there if the correction changed the maximum."""

    secrecy: ClassVar[Secrecy] = "side"
    sheet: AnySheet
    max_hp: int
    max_hp_before: int | None = None


class OneOffSet(FighterEvent, frozen=True, kw_only=True):
    """A modifier for his next check; 0 once it is spent."""

    value: int


class OptionsSet(PlayEvent, frozen=True, kw_only=True):
    options: AnyOptions
