"""A combat's state, in two halves: the table, which is never rewound, and play, which undo replaces.

`evolve` assigns to fields and never changes a field's value in place, so a copy need not go deeper
than the fighters. Nothing refers back to what holds it, so the busy types are kept from the collector.
"""

from typing import Any, Generic, Literal, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from events.log.commands import CarriedRoll, Policy, Verdict
from events.log.values import GM, AnyManeuver, DiceMode, Options, Origin, Position, Sheet
from projections.state.chunked_list import ChunkedList

UNCONSCIOUS, DEAD, SURRENDERED, FLED = "unconscious", "dead", "surrendered", "fled"
_OUT = frozenset((UNCONSCIOUS, DEAD))
SHARED_CONDITIONS = _BEATEN = _OUT | {SURRENDERED, FLED}

Status = Literal["setup", "running", "decided", "closed"]


class Intent(Struct, frozen=True, gc=False):
    """A declaration that is in. `seq` is that of its reveal, once the phase is locked."""

    maneuvers: tuple[AnyManeuver, ...]
    by: str
    seq: int = 0


class Roll(Struct, frozen=True, gc=False):
    """A roll that has been made, and the seq of the event that holds it."""

    seq: int
    faces: tuple[int, ...]

    @property
    def total(self) -> int:
        return sum(self.faces)


class WantedRoll(Struct, frozen=True):
    combatant: str
    purpose: str
    against: str | None
    dice: tuple[int, ...]
    effective: int | None


class Fighter(Struct, kw_only=True, gc=False):
    """What every game knows of a combatant. A game's own fields need defaults and immutable values."""

    id: str
    name: str
    side: str
    sheet: Sheet
    max_hp: int
    hidden: bool = False
    dormant: bool = False
    position: Position | None = None
    external_id: str | None = None
    dice: DiceMode | None = None
    bot: Policy | None = None
    wounds: int = 0
    bruises: int = 0
    conditions: tuple[str, ...] = ()
    one_off: int = 0
    orders: dict[str, Intent] = {}  # standing orders, by step

    @property
    def hp(self) -> int:
        return max(0, self.max_hp - self.wounds)

    @property
    def out(self) -> bool:
        return not _OUT.isdisjoint(self.conditions)

    @property
    def standing(self) -> bool:
        """Neither out, nor surrendered, nor fled."""
        return _BEATEN.isdisjoint(self.conditions)

    @property
    def active(self) -> bool:
        return not self.dormant and _BEATEN.isdisjoint(self.conditions)

    @property
    def in_sight(self) -> bool:
        return not self.hidden and FLED not in self.conditions


F = TypeVar("F", bound=Fighter)
O = TypeVar("O", bound=Options)  # noqa: E741


class Play(Struct, Generic[F, O], kw_only=True, gc=False):
    options: O
    status: Status = "setup"
    winner: str | None = None
    round: int = 0
    phase: int = 0
    step: str = ""
    fighters: dict[str, F] = {}  # in the order they joined
    last_move: int = 0  # the first seq of the last command that a person played

    # The phase under way
    declarers: tuple[str, ...] = ()
    intents: dict[str, Intent] = {}
    revisions: dict[str, int] = {}
    locked: bool = False
    claims: dict[str, tuple[str, ...]] = {}
    wanted: dict[str, WantedRoll] = {}
    rolls: dict[str, Roll] = {}
    carried: dict[str, CarriedRoll] = {}

    def copy(self) -> Self:
        twin = replace(self)
        twin.fighters = {id: replace(fighter) for id, fighter in self.fighters.items()}
        return twin

    @property
    def undeclared(self) -> list[str]:
        return [id for id in self.declarers if id not in self.intents]

    def foes_of(self, fighter: F) -> list[F]:
        """Those of other sides who are in sight and still standing."""
        return [f for f in self.fighters.values() if f.side != fighter.side and f.standing and not f.hidden]


AnyPlay = Play[Any, Any]


class Seat(Struct, frozen=True):
    id: str
    name: str
    combatants: tuple[str, ...]
    issued: int  # only the token issued at this seq is good


class Dispute(Struct, frozen=True, kw_only=True):
    id: str
    by: str
    round: int
    contest: str | None
    note: str
    verdict: Verdict | None = None
    ruling: str | None = None
    ruled_at: int | None = None


class Epoch(Struct, frozen=True):
    """A committed seed and all that has been mixed into it, as of the event at `seq`."""

    seq: int
    commitment: str
    mix: str


class Binding(Struct, frozen=True, gc=False):
    """Phases up to and including this (round, phase) take their dice from `epoch`."""

    through: tuple[int, int]
    epoch: Epoch


class Rewind(Struct, frozen=True, array_like=True, gc=False):
    """An undo that stands. It voids the play events between `to` and `seq`."""

    seq: int
    to: int
    by: str
    reason: str


class Era(Struct, frozen=True, array_like=True, gc=False):
    """The log from `first` until the next undo or redo. The latest undo that stood then went back to `to`."""

    first: int
    undo: int = 0  # its seq, if any stood
    to: int = 0


class Table(Struct, kw_only=True, gc=False):
    id: str
    ruleset: str
    name: str
    dice: DiceMode
    tags: tuple[str, ...]
    opened_at: str
    after: Origin | None = None
    origin: Origin | None = None
    closed: bool = False
    winner: str | None = None
    closing_reason: str = ""
    seats: dict[str, Seat] = {}
    spent: dict[str, int] = {}  # by seat: the events that its requests have added since it was issued
    requester: str = GM  # whose request the latest command belongs to
    disputes: dict[str, Dispute] = {}
    epoch: Epoch = Epoch(0, "", "")
    committed: int = 0  # the seq of the last commitment to a seed
    bindings: ChunkedList[Binding] = ChunkedList()
    last_reveal: int = 0
    rewinds: ChunkedList[Rewind] = ChunkedList()
    outermost: ChunkedList[Rewind] = ChunkedList()  # the rewinds that lie inside no other
    eras: ChunkedList[Era] = ChunkedList()
    redoable: int = 0  # how many of the last rewinds nothing has been played after
    era: int = 0  # the seq of the last undo or redo, which makes prompt ids new
    legs: ChunkedList[tuple[int, int]] = ChunkedList(
        tail=((1, 0),)
    )  # (seq, round) wherever the log changes round


class Combat(Struct, Generic[F, O], kw_only=True, gc=False):
    table: Table
    play: Play[F, O]
    seq: int
    command_first: int  # the span of the command that `seq` belongs to
    command_last: int

    def copy(self) -> Self:
        twin = replace(self)
        twin.table, twin.play = replace(self.table), self.play.copy()
        return twin

    @property
    def status(self) -> Status:
        return "closed" if self.table.closed else self.play.status


AnyCombat = Combat[Any, Any]
