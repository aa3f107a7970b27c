"""The events of free rolls: rolls that no rule of the game calls for."""

from typing import Literal

from events.log.base import FighterEvent, PlayEvent, TableEvent
from events.log.commands.free_rolls import AppliedAs, Secret, Succeeds
from events.log.play import Contested, Rolled, RollSource
from events.log.values import Modifier, Value

FREE_RULE = "free roll"  # the rule that a free roll's contest, damage or healing cites


class FreeRolled(PlayEvent, frozen=True, kw_only=True):
    """An expression was rolled for `combatant`, or for the actor if that is null.

    `dice` and `faces` hold every die in the order drawn, and `dropped` the places of those that do not count.
    A check has the number that it `needs`; if that took dice, they are the free roll just before, whose
    `purpose` is `needs`. `against` is the opponent, or whom the total was `applied` to.

    `modifiers` are in the `total`, unless the roll is a check that succeeds `at_most`: then they are in
    `needs`.
    """

    combatant: str | None
    key: str
    expression: str
    dice: tuple[int, ...]
    faces: tuple[int, ...]
    total: int
    breakdown: str
    source: RollSource
    dropped: tuple[int, ...] = ()
    epoch: int | None = None  # server dice: the seq of the event that began their epoch
    origin: int | None = None  # the voided roll that these faces come from, or amend
    purpose: Literal["free", "needs"] = "free"
    label: str | None = None
    secret: Secret | None = None
    needs: int | None = None
    succeeds: Succeeds = "at_least"
    success: bool | None = None
    against: str | None = None
    applied: AppliedAs | None = None
    modifiers: tuple[Modifier, ...] = ()
    request: str | None = None  # the key of the request that this answers

    @property
    def added(self) -> tuple[Modifier, ...]:
        """The modifiers that are in the total."""
        return () if self.needs is not None and self.succeeds == "at_most" else self.modifiers

    @property
    def bonus(self) -> int:
        """What the total has beyond the expression's."""
        return sum(modifier.value for modifier in self.added)

    @property
    def meets_needs(self) -> bool | None:
        """What `success` must be."""
        if self.needs is None:
            return None
        return self.total >= self.needs if self.succeeds == "at_least" else self.total <= self.needs


AnyRoll = Rolled | FreeRolled


def is_opposed_roll(contest: Contested) -> bool:
    """Whether a contest is between two free rolls, and so none of the game's own."""
    return contest.rule == FREE_RULE


class Challenge(Value, frozen=True, kw_only=True, omit_defaults=True):
    """The first roll of an opposed pair, which is the event at `seq`."""

    seq: int
    combatant: str
    expression: str
    total: int
    modifiers: tuple[Modifier, ...] = ()
    secret: Secret | None = None


class RollRequested(FighterEvent, frozen=True, kw_only=True):
    """A combatant was asked for a free roll: by the game master, or to answer a `challenge`.

    `dice` are the first to throw, if they are known without the combatant's sheet.
    """

    key: str
    expression: str
    dice: tuple[int, ...]
    label: str | None = None
    needs: str | None = None
    succeeds: Succeeds = "at_least"
    secret: Secret | None = None
    challenge: Challenge | None = None

    @property
    def is_for_seats(self) -> bool:
        """Whether the combatant's seat is prompted. The answer to a secret challenge is the game master's."""
        return not (self.challenge and self.secret)


class BlindRollRequested(FighterEvent, frozen=True, kw_only=True):
    """A combatant was asked for a blind roll. This is all that its seat learns of the request."""


class RollDeclined(FighterEvent, frozen=True, kw_only=True):
    """The request with the key `request` was closed without a roll."""

    request: str


class RollRevealed(TableEvent, frozen=True, kw_only=True):
    """The secret free roll at seq `roll` was shown to everyone.

    `event` is that event whole, so whoever holds only its digest can check it.
    """

    roll: int
    event: FreeRolled


EVENTS = (FreeRolled, RollRequested, BlindRollRequested, RollDeclined, RollRevealed)
