"""Events of the table, which no undo takes back."""

from events.log.base import TableEvent
from events.log.commands import AnyCommand, UndoDice, Verdict
from events.log.values import AnyOptions, DiceMode, Origin


class Commanded(TableEvent, frozen=True, kw_only=True):
    """Opens each command's run of `size` events, itself included. `rules` is the rules' version."""

    input: AnyCommand
    rules: int
    size: int
    repeats: int | None = None  # the voided command that this one plays again
    dispute: str | None = None  # the dispute whose ruling this carries out


class Opened(TableEvent, frozen=True, kw_only=True):
    format: int
    id: str
    ruleset: str
    name: str
    dice: DiceMode
    options: AnyOptions
    tags: tuple[str, ...] = ()
    after: Origin | None = None  # the fight that these fighters came from


class Forked(TableEvent, frozen=True, kw_only=True):
    """All before this is shared with `origin`, hashes and all. From here on it is a combat of its own."""

    id: str
    name: str
    origin: Origin


class Closed(TableEvent, frozen=True, kw_only=True):
    winner: str | None
    reason: str


class SeatAdded(TableEvent, frozen=True, kw_only=True):
    seat: str
    name: str
    combatants: tuple[str, ...]


class SeatReissued(TableEvent, frozen=True, kw_only=True):
    seat: str


class SeatRevoked(TableEvent, frozen=True, kw_only=True):
    seat: str


class SeedCommitted(TableEvent, frozen=True, kw_only=True):
    commitment: str


class SeedRevealed(TableEvent, frozen=True, kw_only=True):
    seed: str


class EntropyAdded(TableEvent, frozen=True, kw_only=True):
    entropy: str


class Undone(TableEvent, frozen=True, kw_only=True):
    to: int
    dice: UndoDice
    reason: str
    dispute: str | None = None


class Redone(TableEvent, frozen=True, kw_only=True):
    undo: int


class Disputed(TableEvent, frozen=True, kw_only=True):
    dispute: str
    disputed_round: int
    disputed_contest: str | None
    note: str


class Ruled(TableEvent, frozen=True, kw_only=True):
    dispute: str
    verdict: Verdict
    note: str
