"""The play events that every game has. They carry resulting values, so folding them only assigns."""

from typing import ClassVar, Literal

from events.log.base import FighterEvent, PlayEvent, Secrecy
from events.log.commands import CarriedRoll, Policy
from events.log.values import (
    AnyManeuver,
    AnyOptions,
    AnySheet,
    DiceMode,
    Modifier,
    Position,
    Value,
    round_radius,
)

RollSource = Literal["server", "table", "carried"]
Grade = Literal["critical", "success", "failure", "fumble"]
Outcome = Literal["critical", "win", "partial_win", "tie", "miss", "fumble"]

# Who takes part


class Enrolled(FighterEvent, frozen=True, kw_only=True):
    """A combatant joined. It holds the sheet, so other sides see `shown` instead if sheets are secret."""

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
    radius: float | None = None

    def __post_init__(self) -> None:
        round_radius(self)


class Shown(FighterEvent, frozen=True, kw_only=True):
    """A combatant became visible to everyone: on joining, on acting, or by a correction."""

    name: str
    side: str


class Hid(FighterEvent, frozen=True, kw_only=True):
    """A combatant became hidden."""


class Left(FighterEvent, frozen=True, kw_only=True):
    """A combatant was removed from the combat."""


class Renamed(FighterEvent, frozen=True, kw_only=True):
    """The name that everyone knows a combatant by changed. If it is his true one, it `lifts` that alias."""

    name: str
    lifts: str | None = None


class Aliased(FighterEvent, frozen=True, kw_only=True):
    """The combatant whom other events call `shown_as` is really `name`. Only his own side sees this.

    It follows each event that names him by his alias.
    """

    name: str
    shown_as: str


class SideChanged(FighterEvent, frozen=True, kw_only=True):
    """A combatant moved to another side."""

    side: str


class DormancySet(FighterEvent, frozen=True, kw_only=True):
    """A combatant became dormant, or woke. A dormant one is not asked to act."""

    dormant: bool


class ControlSet(FighterEvent, frozen=True, kw_only=True):
    """A combatant's dice mode or bot changed. Null means the combat's dice mode, or no bot."""

    dice: DiceMode | None
    bot: Policy | None


# Rounds and phases


class RoundBegan(PlayEvent, frozen=True, kw_only=True):
    """A round began."""

    number: int


class PhaseBegan(PlayEvent, frozen=True, kw_only=True):
    """A phase began, and waits for the declarations of `declarers`.

    `step` is the game's name for this kind of phase. A hidden combatant is not listed, and gets a `prompted`
    event instead.
    """

    number: int
    step: str
    declarers: tuple[str, ...]


class Prompted(FighterEvent, frozen=True, kw_only=True):
    """A hidden combatant was asked to declare. Visible ones are listed in `phase_began` instead."""


class Excused(FighterEvent, frozen=True, kw_only=True):
    """A combatant cannot act in this phase any more, and is not waited for."""


class Declared(FighterEvent, frozen=True, kw_only=True):
    """A combatant's maneuvers for this phase were accepted.

    `by` is who chose them: the actor, or whoever gave the standing order. They are `defaulted` if the game
    master stopped waiting.
    """

    secrecy: ClassVar[Secrecy] = "own"
    maneuvers: tuple[AnyManeuver, ...]
    by: str
    revision: int | None = None
    standing: bool = False
    defaulted: bool = False


class Ready(FighterEvent, frozen=True, kw_only=True):
    """A combatant has declared. This is all that others learn of a secret declaration."""


class Withdrawn(FighterEvent, frozen=True, kw_only=True):
    """A combatant's declaration and standing orders were taken back."""


class OrderLapsed(FighterEvent, frozen=True, kw_only=True):
    """A combatant's standing order ended. `step` names its kind of phase, by default the current one."""

    secrecy: ClassVar[Secrecy] = "own"
    rule: str | None
    step: str | None = None


class Locked(PlayEvent, frozen=True, kw_only=True):
    """The last declaration came in, so none can change. The phase's dice are bound to the current epoch."""


class Revealed(FighterEvent, frozen=True, kw_only=True):
    """A combatant's declaration was disclosed, after the phase locked."""

    maneuvers: tuple[AnyManeuver, ...]


class ClaimHeld(FighterEvent, frozen=True, kw_only=True):
    """A combatant's claims about the map wait for the game master's ruling."""

    claims: tuple[str, ...]


class ClaimRuled(FighterEvent, frozen=True, kw_only=True):
    """The game master ruled on claims. `maneuvers` is the declaration without those that were `struck`."""

    struck: tuple[str, ...]
    maneuvers: tuple[AnyManeuver, ...]


class OppositionSet(PlayEvent, frozen=True, kw_only=True):
    """One side started alone, or has since been `opposed`. Until it is, it cannot win."""

    opposed: bool


class Decided(PlayEvent, frozen=True, kw_only=True):
    """The fight was decided: at most one side is left standing. `winner` is null if none is."""

    winner: str | None


# Dice


class RollAsked(FighterEvent, frozen=True, kw_only=True):
    """The table was asked to roll real dice. `dice` has the number of sides of each.

    An `expression` whose dice explode or are rerolled is asked for again, with the `faces` entered so far.
    """

    key: str
    purpose: str
    against: str | None
    dice: tuple[int, ...]
    effective: int | None
    expression: str | None = None
    faces: tuple[int, ...] = ()


class Rolled(FighterEvent, frozen=True, kw_only=True):
    """Dice were rolled. `dice` has the number of sides of each, and `faces` what each showed.

    `effective` is `base` plus `modifiers`; it is null for damage and the like. The roll of an `expression`
    also has its `total` and `breakdown`, and in `dropped` the places in `faces` of the dice that do not
    count. A `secret` roll is seen by those who may see the roller's sheet.
    """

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
    expression: str | None = None
    total: int | None = None
    breakdown: str | None = None
    dropped: tuple[int, ...] = ()
    secret: bool = False


class FacesCarried(PlayEvent, frozen=True, kw_only=True):
    """The faces of voided rolls were kept, to be used when those rolls are made again."""

    rolls: tuple[CarriedRoll, ...]


# Outcomes


class Mark(Value, frozen=True, kw_only=True, omit_defaults=True):
    """One side's result in a contest. Without a `roll` it is a fixed number, such as a difficulty."""

    combatant: str
    purpose: str
    skill: str | None
    base: int
    modifiers: tuple[Modifier, ...]
    value: int
    grade: Grade | None = None
    roll: int | None = None
    expression: str | None = None

    @property
    def effective(self) -> int:
        """The base plus its modifiers: what is added to the dice, or rolled against."""
        return self.base + sum(modifier.value for modifier in self.modifiers)

    def as_check(self, rule: str) -> FighterEvent:
        """The `checked` event for a mark that nobody opposes. It must have a roll and a grade."""
        if self.roll is None or self.grade is None:
            raise ValueError("a check needs a roll and a grade")
        return Checked(
            combatant=self.combatant, purpose=self.purpose, roll=self.roll, grade=self.grade, rule=rule
        )


class Contested(PlayEvent, frozen=True, kw_only=True):
    """An attack, or another attempt on a fighter, was resolved. Its seq, as text, is the contest's id.

    `marks` start with the attacker's. `outcome` is the attacker's, and `rule` is the one that decided.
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
    """An unopposed roll was graded. `roll` is the seq of its `rolled` event."""

    purpose: str
    roll: int
    grade: Grade
    rule: str


class Hurt(FighterEvent, frozen=True, kw_only=True):
    """A combatant took damage.

    `amount` is `rolled` plus `terms`, never under 0. `bruises` is the part of it that a rest heals.
    Temporary HP take it first. `effect` is the name of the effect that dealt it.
    """

    by: str | None
    weapon: str | None
    rolls: tuple[int, ...]
    rolled: int
    terms: tuple[Modifier, ...]
    amount: int
    rule: str
    bruises: int = 0
    part: str | None = None
    effect: str | None = None


class Healed(FighterEvent, frozen=True, kw_only=True):
    """A combatant was healed, up to his maximum. `amount` is `rolled` plus `terms`, never under 0.

    `effect` is the name of the effect that did it.
    """

    by: str | None
    rolls: tuple[int, ...]
    rolled: int
    terms: tuple[Modifier, ...]
    amount: int
    rule: str
    effect: str | None = None


class HealthSet(FighterEvent, frozen=True, kw_only=True):
    """A combatant's wounds, bruises or HP changed. The values are the new totals."""

    secrecy: ClassVar[Secrecy] = "side"
    wounds: int
    bruises: int
    hp_before: int
    hp: int


class ConditionsChanged(FighterEvent, frozen=True, kw_only=True):
    """A combatant gained or lost conditions."""

    rule: str | None
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()


class Moved(FighterEvent, frozen=True, kw_only=True):
    """A combatant moved to a position, or off the map if `to` is null."""

    to: Position | None


class Resized(FighterEvent, frozen=True, kw_only=True):
    """A combatant's `radius` changed: the metres from his centre to his edge."""

    radius: float

    def __post_init__(self) -> None:
        round_radius(self)


# The game master's corrections


class Corrected(PlayEvent, frozen=True, kw_only=True):
    """The game master changed something by hand. The events after this one carry the new values.

    `changed` names the fields. `combatant` is null for a change of options.
    """

    combatant: str | None
    changed: tuple[str, ...]
    reason: str
    dispute: str | None = None


class SheetSet(FighterEvent, frozen=True, kw_only=True):
    """A combatant's sheet was corrected. `max_hp_before` is present if the maximum HP changed."""

    secrecy: ClassVar[Secrecy] = "side"
    sheet: AnySheet
    max_hp: int
    max_hp_before: int | None = None


class OneOffSet(FighterEvent, frozen=True, kw_only=True):
    """A modifier for a combatant's next check was set. It is set to 0 once it is used."""

    value: int


class OptionsSet(PlayEvent, frozen=True, kw_only=True):
    """The combat's options changed. `options` has all of them."""

    options: AnyOptions


# A new event needs an entry here, or it cannot be decoded.
EVENTS = (
    Enrolled,
    Shown,
    Hid,
    Left,
    Renamed,
    Aliased,
    SideChanged,
    DormancySet,
    ControlSet,
    RoundBegan,
    PhaseBegan,
    Prompted,
    Excused,
    Declared,
    Ready,
    Withdrawn,
    OrderLapsed,
    Locked,
    Revealed,
    ClaimHeld,
    ClaimRuled,
    OppositionSet,
    Decided,
    RollAsked,
    Rolled,
    FacesCarried,
    Contested,
    Checked,
    Hurt,
    Healed,
    HealthSet,
    ConditionsChanged,
    Moved,
    Resized,
    Corrected,
    SheetSet,
    OneOffSet,
    OptionsSet,
)
