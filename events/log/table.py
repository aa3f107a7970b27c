"""The table events: those that no undo takes back."""

from events.log.base import TableEvent
from events.log.commands import AnyCommand, UndoDice, Verdict
from events.log.values import AnyOptions, DiceMode, Origin


class Commanded(TableEvent, frozen=True, kw_only=True):
    """A command was accepted. This is the first of its `size` events.

    `input` is the command, and `rules` the version of the game's rules that decided it.
    """

    input: AnyCommand
    rules: int
    size: int
    repeats: int | None = None  # the voided command that this one plays again
    dispute: str | None = None  # the dispute whose ruling this carries out


class Opened(TableEvent, frozen=True, kw_only=True):
    """The combat was created. `format` is the version of the log format."""

    format: int
    id: str
    ruleset: str
    name: str
    dice: DiceMode
    options: AnyOptions
    tags: tuple[str, ...] = ()
    after: Origin | None = None  # the fight that these fighters came from
    campaign: str | None = None  # the campaign that it is a fight of


class Forked(TableEvent, frozen=True, kw_only=True):
    """A new combat branched off from `origin`. The events before the fork, and their hashes, are shared."""

    id: str
    name: str
    origin: Origin


class Closed(TableEvent, frozen=True, kw_only=True):
    """The combat was ended for good. The next event reveals its seed."""

    winner: str | None
    reason: str


class SeatAdded(TableEvent, frozen=True, kw_only=True):
    """A seat was added, which controls `combatants`."""

    seat: str
    name: str
    combatants: tuple[str, ...]


class SeatChanged(TableEvent, frozen=True, kw_only=True):
    """A seat now has this name, and controls these `combatants`."""

    seat: str
    name: str
    combatants: tuple[str, ...]


class GmTokenReissued(TableEvent, frozen=True, kw_only=True):
    """The game master got a new token, and the earlier ones stopped working."""


class Retitled(TableEvent, frozen=True, kw_only=True):
    """The combat was given another name."""

    name: str


class SeatReissued(TableEvent, frozen=True, kw_only=True):
    """A seat got a new token, and its earlier ones stopped working."""

    seat: str


class SeatRevoked(TableEvent, frozen=True, kw_only=True):
    """A seat was removed, and its token stopped working."""

    seat: str


class SeedCommitted(TableEvent, frozen=True, kw_only=True):
    """The server committed to a secret dice seed, by publishing its SHA-256 hash."""

    commitment: str


class SeedRevealed(TableEvent, frozen=True, kw_only=True):
    """The dice seed was published, so the rolls made with it can be checked."""

    seed: str


class EntropyAdded(TableEvent, frozen=True, kw_only=True):
    """Text was mixed into the dice of all phases that had yet to lock."""

    entropy: str


class Undone(TableEvent, frozen=True, kw_only=True):
    """Play returned to its state at seq `to`. The play events since then are voided, and stay in the log."""

    to: int
    dice: UndoDice
    reason: str
    dispute: str | None = None


class Redone(TableEvent, frozen=True, kw_only=True):
    """The undo at seq `undo` was taken back, with any later ones, so the play that they voided stands."""

    undo: int


class Disputed(TableEvent, frozen=True, kw_only=True):
    """Someone objected to a round, a contest or a free roll. `dispute` is the new dispute's id."""

    dispute: str
    disputed_round: int
    disputed_contest: str | None
    note: str
    disputed_roll: int | None = None


class Ruled(TableEvent, frozen=True, kw_only=True):
    """The game master gave a verdict on a dispute."""

    dispute: str
    verdict: Verdict
    note: str


# A new event needs an entry here, or it cannot be decoded.
EVENTS = (
    Commanded,
    Opened,
    Forked,
    Closed,
    SeatAdded,
    SeatChanged,
    GmTokenReissued,
    Retitled,
    SeatReissued,
    SeatRevoked,
    SeedCommitted,
    SeedRevealed,
    EntropyAdded,
    Undone,
    Redone,
    Disputed,
    Ruled,
)
