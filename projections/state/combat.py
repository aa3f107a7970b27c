"""A combat's state, in two parts: the table, which undo leaves alone, and play, which undo replaces.

`evolve` assigns to fields and never changes a field's value in place, so a copy need not go deeper than the
fighters. There are no reference cycles, so the most used types opt out of garbage collection.
"""

from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from events.log.commands import CarriedRoll, Policy, Verdict
from events.log.free_rolls import RollRequested
from events.log.values import (
    GM,
    AnyManeuver,
    AnySheet,
    DiceMode,
    Modifier,
    Options,
    Origin,
    Position,
    is_campaign,
)
from events.refusal import AgainstRule
from projections.state.chunked_list import ChunkedList
from projections.state.effects import ActiveEffect, TurnPlace, modifiers_of
from projections.state.ledger import Ledger

UNCONSCIOUS, DEAD, SURRENDERED, FLED = "unconscious", "dead", "surrendered", "fled"
_SLACK = 0.01  # metres: what rounding can add to the side of a square
_OUT = frozenset((UNCONSCIOUS, DEAD))
SHARED_CONDITIONS = _BEATEN = _OUT | {SURRENDERED, FLED}

Status = Literal["setup", "running", "decided", "closed"]
Place = tuple[int, int, int]  # of a key in its series of free rolls: the round, the phase and the count


class Intent(Struct, frozen=True, gc=False):
    """A fighter's accepted declaration. Once the phase is locked, `seq` is that of its reveal."""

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
    """A roll that the table has been asked for and has not entered yet."""

    combatant: str
    purpose: str
    against: str | None
    dice: tuple[int, ...]
    effective: int | None
    expression: str | None = None
    faces: tuple[int, ...] = ()  # those entered so far, as typed


class Fighter(Struct, kw_only=True, gc=False):
    """The state that a combatant has in every game.

    The fields that a game adds need defaults and immutable values, and only its `evolve` assigns to them.
    `name` is what other sides know him by, so it is safe in any message.
    `true_name`, `external_id`, `dice`, `bot`, `one_off`, `orders` and `effects` are the engine's, and a game
    may read all else.
    """

    MELEE_DISTANCE: ClassVar[int] = 2  # metres

    id: str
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
    wounds: int = 0
    bruises: int = 0
    conditions: tuple[str, ...] = ()
    temp_hp: int = 0
    counters: dict[str, int] = {}
    initiative: int | None = None  # in a game of turns, the higher goes first
    tie_break: int = 0  # a game's `evolve` may set this, to order those of equal initiative
    effects: tuple[ActiveEffect, ...] = ()
    one_off: int = 0
    orders: dict[str, Intent] = {}  # standing orders, by step
    true_name: str | None = None  # while `name` is an alias
    radius: float = 0
    grid: float | None = None  # the option's, so that he can measure without being handed it

    @property
    def own_name(self) -> str:
        """The name that his own side and the game master know him by."""
        return self.true_name or self.name

    @property
    def hp(self) -> int:
        return self.max_hp - self.wounds if self.wounds < self.max_hp else 0

    @property
    def out(self) -> bool:
        """Whether the fighter is unconscious or dead."""
        return not _OUT.isdisjoint(self.conditions)

    @property
    def standing(self) -> bool:
        """Whether the fighter is still in the fight: not out, surrendered or fled."""
        return _BEATEN.isdisjoint(self.conditions)

    @property
    def active(self) -> bool:
        """Whether the fighter can act: standing, and not dormant."""
        return not self.dormant and _BEATEN.isdisjoint(self.conditions)

    @property
    def in_sight(self) -> bool:
        """Whether the fighter can be seen: not hidden or fled."""
        return not self.hidden and FLED not in self.conditions

    def modifiers(self, *purposes: str, check: bool = True) -> tuple[Modifier, ...]:
        """What his effects add to a roll that has any of these purposes.

        A roll that is no `check`, such as damage or initiative, gets only the effects that name its purpose.
        """
        return modifiers_of(self.effects, purposes, check=check) if self.effects else ()

    def measure(self, here: Position, there: Position) -> float:
        """The metres of a move between two points of his map."""
        return here.distance_to(there, on_grid=self.grid is not None)

    def distance_to(self, other: "Fighter", start: Position | None = None) -> float | None:
        """The metres from his edge to another fighter's, or None unless both are on the map.

        It is measured as if he stood at `start`, if that is given. On a grid it runs from square to square,
        and a neighbouring square is in reach whatever its size.
        """
        if not ((here := start or self.position) and other.position):
            return None
        metres = here.distance_to(other.position, on_grid=self.grid is not None)
        if self.radius or other.radius:
            metres = Position.rounded(max(0, metres - self._bulk_with(other)))
        is_neighbour = self.grid is not None and metres <= self.grid + _SLACK
        return min(metres, self.MELEE_DISTANCE) if is_neighbour else metres

    def towards(self, other: "Fighter", most: float) -> Position:
        """Where a move of at most `most` metres ends, on his way to another fighter on the map."""
        assert self.position and other.position  # noqa: PT018
        bulk = self._bulk_with(other)
        return self.position.towards(other.position, most, on_grid=self.grid is not None, bulk=bulk)

    def _bulk_with(self, other: "Fighter") -> float:
        """The metres between two centres that do not count. On a grid, filling one square adds no reach."""
        half_square = (self.grid or 0) / 2
        return max(0, self.radius - half_square) + max(0, other.radius - half_square)

    def in_reach_of(self, other: "Fighter", start: Position | None = None) -> bool:
        """Whether another fighter is within `MELEE_DISTANCE` of him, or of `start`. Off the map, all are."""
        return not other.position or (self.distance_to(other, start) or 0) <= self.MELEE_DISTANCE


F = TypeVar("F", bound=Fighter)
O = TypeVar("O", bound=Options)  # noqa: E741


class Play(Struct, Generic[F, O], kw_only=True, gc=False):
    """The part of a combat's state that an undo replaces: the fighters, the round and the phase.

    A game may read `options`, `round`, `phase`, `step`, `fighters`, `declarers` and `intents` (each with
    `maneuvers` and `by`), and call `foes_of`, `target` and `copy`. The other attributes are the engine's.
    """

    options: O
    status: Status = "setup"
    winner: str | None = None
    round: int = 0
    phase: int = 0
    step: str = ""
    fighters: dict[str, F] = {}  # in the order they joined
    former_names: ChunkedList[str] = ChunkedList()  # of those who left or were renamed
    opposed: bool = True  # false while a side that started alone has met no other
    departed: dict[str, F] = {}  # in a campaign's fight: those who left, as they were then
    last_move: int = 0  # the first seq of the last command that a person played
    free_places: dict[str, Place] = {}  # by series of free rolls: the last key that was used
    requests: dict[str, RollRequested] = {}  # the roll requests that are open, by key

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
        """The ids of the fighters whose declarations the phase is waiting for."""
        return [id for id in self.declarers if id not in self.intents]

    def effect_ids(self) -> set[str]:
        return {active.id for fighter in self.fighters.values() for active in fighter.effects}

    def note_places(self) -> None:
        """Have each effect that waits for a turn remember its place, before a fighter can lose his."""
        for fighter in self.fighters.values():
            if fighter.effects:
                fighter.effects = tuple(map(self._with_place, fighter.effects))

    def _with_place(self, active: ActiveEffect) -> ActiveEffect:
        awaited = self.fighters.get(active.effect.until.combatant) if active.effect.until else None
        if awaited is None or awaited.initiative is None:
            return active
        ids = tuple(self.fighters)
        earlier = ids[: ids.index(awaited.id)]
        return replace(active, place=TurnPlace(awaited.initiative, awaited.tie_break, awaited.side, earlier))

    def foes_of(self, fighter: F) -> list[F]:
        """The fighters of other sides who are standing and not hidden."""
        side = fighter.side
        return [f for f in self.fighters.values() if f.side != side and not f.hidden and f.standing]

    def target(self, fighter: F, id: str, rule: str, field: str) -> F:
        """The other fighter whom he names. Raises `AgainstRule` alike for one who is hidden or unknown."""
        found = self.fighters.get(id)
        if found is fighter:
            raise AgainstRule(rule, f"{fighter.name} cannot be their own target.", field)
        if found is None or not found.in_sight:
            raise AgainstRule(rule, f"There is no combatant `{id}` in sight.", field)
        return found


AnyPlay = Play[Any, Any]


class Seat(Struct, frozen=True):
    """A player's or spectator's access to a combat, and the combatants that it controls."""

    id: str
    name: str
    combatants: tuple[str, ...]
    issued: int  # only the token issued at this seq is good
    recast: int = 0  # the seq at which its combatants last changed, and with them what it sees of the past


class Dispute(Struct, frozen=True, kw_only=True):
    """An objection to a round or a contest. `verdict` is null until the game master rules on it."""

    id: str
    by: str
    round: int
    contest: str | None
    note: str
    verdict: Verdict | None = None
    ruling: str | None = None
    ruled_at: int | None = None


class Epoch(Struct, frozen=True):
    """The inputs of server dice as of the event at `seq`: a committed seed, and the entropy mixed in."""

    seq: int
    commitment: str
    mix: str


class Binding(Struct, frozen=True, gc=False):
    """The epoch that gives the dice of all phases up to and including `through`, a (round, phase)."""

    through: tuple[int, int]
    epoch: Epoch


class SeriesBinding(Struct, frozen=True, gc=False):
    """The epoch that gives the dice of a series of free rolls, up to and including the key at `through`."""

    through: Place
    epoch: Epoch


class Rewind(Struct, frozen=True, array_like=True, gc=False):
    """An undo that has not been redone. It voids the play events between `to` and `seq`."""

    seq: int
    to: int
    by: str
    reason: str


class Era(Struct, frozen=True, array_like=True, gc=False):
    """The stretch of the log from seq `first` to the next undo or redo.

    `undo` is the seq of the latest undo that was in force then, or 0, and `to` is where that went back to.
    """

    first: int
    undo: int = 0
    to: int = 0


class Table(Struct, kw_only=True, gc=False):
    """The part of a combat's state that no undo takes back: seats, disputes, epochs and the undos."""

    id: str
    ruleset: str
    name: str
    dice: DiceMode
    tags: tuple[str, ...]
    opened_at: str
    after: Origin | None = None
    origin: Origin | None = None
    campaign: str | None = None  # the campaign whose fight this is, or was forked from
    ledger: Ledger = Ledger()  # empty unless this is a campaign
    closed: bool = False
    winner: str | None = None
    closing_reason: str = ""
    gm_issued: int = 0  # the seq at which the game master's token was last replaced
    seats: dict[str, Seat] = {}
    spent: dict[str, int] = {}  # by seat: the events that its requests have added since it was issued
    requester: str = GM  # whose request the latest command belongs to
    disputes: dict[str, Dispute] = {}
    epoch: Epoch = Epoch(0, "", "")
    committed: int = 0  # the seq of the last commitment to a seed
    bindings: ChunkedList[Binding] = ChunkedList()
    free_bindings: dict[str, ChunkedList[SeriesBinding]] = {}  # by series
    last_reveal: int = 0
    rewinds: ChunkedList[Rewind] = ChunkedList()
    outermost: ChunkedList[Rewind] = ChunkedList()  # the rewinds that lie inside no other
    eras: ChunkedList[Era] = ChunkedList()
    redoable: int = 0  # how many of the last rewinds nothing has been played after
    era: int = 0  # the seq of the last undo or redo, which makes prompt ids new
    legs: ChunkedList[tuple[int, int]] = ChunkedList(
        tail=((1, 0),)
    )  # (seq, round) wherever the log changes round

    @property
    def is_campaign(self) -> bool:
        """Whether this is a campaign, which is kept as a combat that never starts."""
        return is_campaign(self.id)

    @property
    def booked_by(self) -> str | None:
        """The campaign that settles this fight, if one does. None settles a fork."""
        return None if self.origin else self.campaign


class Combat(Struct, Generic[F, O], kw_only=True, gc=False):
    """A combat's whole state after the event at `seq`."""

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

    @property
    def has_started(self) -> bool:
        """Whether a round has ever begun, even one that was undone."""
        return any(round for _, round in self.table.legs)


AnyCombat = Combat[Any, Any]
