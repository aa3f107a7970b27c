"""What can be asked of a combat. Each command is recorded whole, so that it can be run again."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from events.log.values import (
    Amount,
    AnyManeuver,
    Bonus,
    DiceMode,
    Faces,
    Id,
    Json,
    Name,
    Note,
    Origin,
    Position,
    Reason,
    Seq,
    Value,
    snake_case,
)

MAX_COMBATANTS = 100

PromptId = Annotated[str, Meta(min_length=1, max_length=300)]
Conditions = Annotated[tuple[Name, ...], Meta(max_length=30)]
Tags = Annotated[tuple[Name, ...], Meta(max_length=30)]
Policy = Literal["random", "sensible"]
UndoDice = Literal["keep", "fresh"]
Verdict = Literal["stands", "corrected", "undone"]
Batch = Meta(min_length=1, max_length=1000)


class Part(Value, frozen=True, kw_only=True, omit_defaults=True):
    """A piece of a command."""


class Command(Part, frozen=True, kw_only=True, tag_field="command", tag=snake_case):
    """Named in the imperative."""


class Entrant(Part, frozen=True, kw_only=True):
    """A combatant. `sheet` overrides `preset`; `wounds`, `bruises` and `conditions` let him start hurt.

    One who is `spared` is not killed or knocked out by the wounds that he starts with.
    """

    side: Name
    name: Name | None = None
    id: Id | None = None
    preset: Id | None = None
    sheet: Json = {}
    hidden: bool = False
    dormant: bool = False
    position: Position | None = None
    external_id: Name | None = None
    dice: DiceMode | None = None
    bot: Policy | None = None
    wounds: Amount = 0
    bruises: Amount = 0
    conditions: Conditions = ()
    spared: bool = False


class Encounter(Part, frozen=True, kw_only=True):
    """A fight as it is set up."""

    ruleset: Id
    name: Name = "Combat"
    options: Json = {}
    dice: DiceMode = "server"
    tags: Tags = ()
    combatants: Annotated[tuple[Entrant, ...], Meta(max_length=MAX_COMBATANTS)] = ()


class Open(Command, frozen=True, kw_only=True):
    id: str
    encounter: Encounter
    commitment: str
    after: Origin | None = None


class Fork(Command, frozen=True, kw_only=True):
    id: str
    name: Name | None
    origin: Origin
    commitment: str


class Start(Command, frozen=True, kw_only=True):
    pass


class Close(Command, frozen=True, kw_only=True):
    seed: str
    winner: Name | None = None
    reason: Note = ""


class Join(Command, frozen=True, kw_only=True):
    combatant: Entrant


class Leave(Command, frozen=True, kw_only=True):
    combatant: str


class AddSeat(Command, frozen=True, kw_only=True):
    """A place at the table. With no combatants it is a spectator's."""

    name: Name
    combatants: Annotated[tuple[Id, ...], Meta(max_length=MAX_COMBATANTS)] = ()


class ReissueSeat(Command, frozen=True, kw_only=True):
    seat: str


class RevokeSeat(Command, frozen=True, kw_only=True):
    seat: str


class Declaration(Part, frozen=True, kw_only=True):
    """`standing` repeats it in every later phase, until it is illegal, replaced or withdrawn."""

    combatant: Id
    prompt: PromptId
    maneuvers: Annotated[tuple[AnyManeuver, ...], Meta(max_length=40)]
    revision: Annotated[int, Meta(ge=0, le=2**53 - 1)] | None = None
    standing: bool = False


class Declare(Command, frozen=True, kw_only=True):
    items: Annotated[tuple[Declaration, ...], Batch]


class Withdraw(Command, frozen=True, kw_only=True):
    combatant: str


class FollowOrders(Command, frozen=True, kw_only=True):
    """Everyone who is waited for and has a standing order declares it."""


class TableRoll(Part, frozen=True, kw_only=True):
    prompt: PromptId
    faces: Faces


class EnterRolls(Command, frozen=True, kw_only=True):
    items: Annotated[tuple[TableRoll, ...], Batch]


class RuleOnClaim(Command, frozen=True, kw_only=True):
    """The claims named in `strike` fall; the rest are accepted."""

    prompt: PromptId
    strike: Conditions = ()


class Advance(Command, frozen=True, kw_only=True):
    """Stop waiting for these prompts, or for all that are open."""

    prompts: Annotated[tuple[PromptId, ...], Batch] | None = None


class Change(Part, frozen=True, kw_only=True):
    """What to change about one combatant. `sheet` is merged into his sheet, equipment included."""

    combatant: Id
    damage: Amount = 0
    heal: Amount = 0
    hp: Amount | None = None
    bruises: Amount | None = None
    rest: bool = False
    add_conditions: Conditions = ()
    remove_conditions: Conditions = ()
    sheet: Json = {}
    position: Position | UnsetType | None = UNSET
    modifier: Bonus | None = None
    name: Name | None = None
    side: Name | None = None
    hidden: bool | None = None
    dormant: bool | None = None
    dice: DiceMode | UnsetType | None = UNSET
    bot: Policy | UnsetType | None = UNSET


class Correct(Command, frozen=True, kw_only=True):
    """`recount`, in a round's first phase, sets the round up again with the new figures."""

    reason: Reason
    items: Annotated[tuple[Change, ...], Meta(max_length=MAX_COMBATANTS)] = ()
    options: Json = {}
    recount: bool = False


class Undo(Command, frozen=True, kw_only=True):
    """Go back to the state as it was at `to`; without it, to before the last move."""

    to: Seq | None = None
    reason: Note = ""
    dice: UndoDice = "keep"


class Redo(Command, frozen=True, kw_only=True):
    """Take back the undo with this seq; without it, the latest."""

    undo: Seq | None = None


class CarriedRoll(Part, frozen=True, kw_only=True):
    """The faces of the voided roll at `origin`; or, if `amended`, what they should have been."""

    key: str
    dice: tuple[int, ...]
    faces: tuple[int, ...]
    origin: int
    amended: bool = False


class CarryFaces(Command, frozen=True, kw_only=True):
    rolls: tuple[CarriedRoll, ...]


class AddEntropy(Command, frozen=True, kw_only=True):
    """Any text that the server could not have foreseen. It changes all dice of phases yet to lock."""

    entropy: Name


class RevealSeed(Command, frozen=True, kw_only=True):
    seed: str
    commitment: str


class RaiseDispute(Command, frozen=True, kw_only=True):
    note: Reason
    round: int
    contest: str | None = None


class RuleOnDispute(Command, frozen=True, kw_only=True):
    dispute: str
    verdict: Verdict
    note: Note = ""


AnyCommand = (
    Open
    | Fork
    | Start
    | Close
    | Join
    | Leave
    | AddSeat
    | ReissueSeat
    | RevokeSeat
    | Declare
    | Withdraw
    | FollowOrders
    | EnterRolls
    | RuleOnClaim
    | Advance
    | Correct
    | Undo
    | Redo
    | CarryFaces
    | AddEntropy
    | RevealSeed
    | RaiseDispute
    | RuleOnDispute
)
