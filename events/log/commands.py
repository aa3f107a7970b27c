"""The commands that a combat accepts. Each is recorded whole, so that it can be run again."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from events.log.command_base import MAX_COMBATANTS as MAX_COMBATANTS
from events.log.command_base import Command as Command
from events.log.command_base import Part as Part
from events.log.command_base import PromptId
from events.log.effects import Effect
from events.log.roll_commands import RollCommand
from events.log.values import (
    MAX_AMOUNT,
    Amount,
    AnyManeuver,
    Bonus,
    DiceMode,
    Faces,
    Id,
    Json,
    Modifier,
    Name,
    Note,
    Origin,
    Position,
    Radius,
    Reason,
    Seq,
    round_radius,
)

MAX_COUNTERS = 50
MAX_CHARACTERS = 1000  # of a campaign, with its creatures

Conditions = Annotated[tuple[Name, ...], Meta(max_length=30)]
Tags = Annotated[tuple[Name, ...], Meta(max_length=30)]
Count = Annotated[int, Meta(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
Kind = Literal["character", "creature"]
Policy = Literal["random", "sensible"]
UndoDice = Literal["keep", "fresh"]
Verdict = Literal["stands", "corrected", "undone"]
Batch = Meta(min_length=1, max_length=1000)


class Entrant(Part, frozen=True, kw_only=True):
    """A combatant to add to a combat.

    `sheet` overrides `preset`. `wounds`, `bruises` and `conditions` let the combatant start hurt. One who is
    `spared` is not killed or knocked out by those starting wounds.

    `count` makes that many numbered copies. `shown_as` is the name that other sides see, until a correction
    lifts it.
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
    count: Annotated[int, Meta(ge=1, le=MAX_COMBATANTS)] | None = None
    shown_as: Name | None = None
    temp_hp: Amount = 0
    counters: Annotated[dict[Name, Count], Meta(max_length=MAX_COUNTERS)] = {}
    radius: Radius | None = None

    def __post_init__(self) -> None:
        round_radius(self)


class Encounter(Part, frozen=True, kw_only=True):
    """The set-up of a combat: its game, options, dice mode and combatants."""

    ruleset: Id
    name: Name = "Combat"
    options: Json = {}
    dice: DiceMode = "server"
    tags: Tags = ()
    combatants: Annotated[tuple[Entrant, ...], Meta(max_length=MAX_COMBATANTS)] = ()


class Open(Command, frozen=True, kw_only=True):
    """Create a combat. `commitment` is the hash of its secret seed, and `after` the fight that it follows."""

    id: str
    encounter: Encounter
    commitment: str
    after: Origin | None = None
    campaign: str | None = None  # the campaign that has booked it


class Fork(Command, frozen=True, kw_only=True):
    """Continue a copy of the log up to `origin` as a new combat, with a seed of its own."""

    id: str
    name: Name | None
    origin: Origin
    commitment: str


class Start(Command, frozen=True, kw_only=True):
    """End the set-up and begin round 1."""


class Close(Command, frozen=True, kw_only=True):
    """End the combat for good and reveal its seed, so that the dice can be checked."""

    seed: str
    winner: Name | None = None
    reason: Note = ""


class Join(Command, frozen=True, kw_only=True):
    """Add a combatant, or his copies. When played again, `ids` has the ids that the copies first got."""

    combatant: Entrant
    ids: tuple[Id, ...] = ()


class Leave(Command, frozen=True, kw_only=True):
    """Remove a combatant."""

    combatant: str


class AddSeat(Command, frozen=True, kw_only=True):
    """Add a seat that controls these combatants. With none, it is a spectator's."""

    name: Name
    combatants: Annotated[tuple[Id, ...], Meta(max_length=MAX_COMBATANTS)] = ()


class ChangeSeat(Command, frozen=True, kw_only=True):
    """Change a seat's name, or replace the combatants that it controls. Its token stays good."""

    seat: str
    name: Name | None = None
    combatants: Annotated[tuple[Id, ...], Meta(max_length=MAX_COMBATANTS)] | None = None


class ReissueGmToken(Command, frozen=True, kw_only=True):
    """Give the game master a new token. The old one stops working."""


class Retitle(Command, frozen=True, kw_only=True):
    """Give the combat another name."""

    name: Name


class ReissueSeat(Command, frozen=True, kw_only=True):
    """Give a seat a new token. The old one stops working."""

    seat: str


class RevokeSeat(Command, frozen=True, kw_only=True):
    """Remove a seat. Its token stops working."""

    seat: str


class Declaration(Part, frozen=True, kw_only=True):
    """One combatant's maneuvers, in answer to a prompt.

    `standing` repeats them in later phases, until they are illegal, replaced or withdrawn. A `revision` lower
    than one already accepted in this phase is refused.
    """

    combatant: Id
    prompt: PromptId
    maneuvers: Annotated[tuple[AnyManeuver, ...], Meta(max_length=40)]
    revision: Annotated[int, Meta(ge=0, le=2**53 - 1)] | None = None
    standing: bool = False


class Declare(Command, frozen=True, kw_only=True):
    """Submit declarations for one or more combatants. If one is refused, all are."""

    items: Annotated[tuple[Declaration, ...], Batch]


class Withdraw(Command, frozen=True, kw_only=True):
    """Take back a combatant's declaration and standing orders, before the phase locks."""

    combatant: str


class FollowOrders(Command, frozen=True, kw_only=True):
    """Declare the standing order of each combatant who has one and is waited for."""


class TableRoll(Part, frozen=True, kw_only=True):
    """The faces that real dice showed, in answer to a roll prompt."""

    prompt: PromptId
    faces: Faces


class EnterRolls(Command, frozen=True, kw_only=True):
    """Submit the faces of dice that were rolled at the table."""

    items: Annotated[tuple[TableRoll, ...], Batch]


class RuleOnClaim(Command, frozen=True, kw_only=True):
    """Rule on a player's claims about the map: reject those in `strike`, and accept the rest."""

    prompt: PromptId
    strike: Conditions = ()


class Advance(Command, frozen=True, kw_only=True):
    """Stop waiting for these prompts, or for all that are open."""

    prompts: Annotated[tuple[PromptId, ...], Batch] | None = None


class Change(Part, frozen=True, kw_only=True):
    """A correction to one combatant. `sheet` is merged into the current sheet, equipment included.

    A `shown_as` of null lifts his alias.
    `temp_hp` is set before `damage` is dealt. `counters` are merged too, and null removes one.
    """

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
    shown_as: Name | UnsetType | None = UNSET
    temp_hp: Amount | None = None
    counters: Annotated[dict[Name, Count | None], Meta(max_length=MAX_COUNTERS)] = {}
    initiative: Count | UnsetType | None = UNSET
    radius: Radius | None = None

    def __post_init__(self) -> None:
        round_radius(self)


class Correct(Command, frozen=True, kw_only=True):
    """Change combatants or options by hand, with a reason.

    `recount`, allowed in a round's first phase, sets the round up again with the new values.
    """

    reason: Reason
    items: Annotated[tuple[Change, ...], Meta(max_length=MAX_COMBATANTS)] = ()
    options: Json = {}
    recount: bool = False


class AddEffect(Effect, Command, frozen=True, kw_only=True):
    """Put an effect on a combatant, for `rounds`, or `until` a turn, or else until it is removed.

    `modifier` counts in the rolls whose purposes are in `applies_to`, by default in all checks. Only the game
    master knows of a `secret` effect.
    """

    combatant: Id
    id: Id | None = None


class EndEffect(Command, frozen=True, kw_only=True):
    """Take an effect off its combatant."""

    effect: str


class AddNote(Command, frozen=True, kw_only=True):
    """Write narration into the log. Only the game master sees a `secret` note."""

    text: Reason
    secret: bool = False


class Undo(Command, frozen=True, kw_only=True):
    """Return play to its state at seq `to`, or by default to before the last move.

    Nothing is deleted: the later play events are voided. With `dice` at `keep`, the same roll shows the same
    faces again.
    """

    to: Seq | None = None
    reason: Note = ""
    dice: UndoDice = "keep"


class Redo(Command, frozen=True, kw_only=True):
    """Take back the undo at seq `undo`, or by default the latest."""

    undo: Seq | None = None


class CarriedRoll(Part, frozen=True, kw_only=True):
    """The faces of the voided roll at seq `origin`, kept for reuse. If `amended`, they correct it.

    A free roll that was made between an undo and its redo `keeps` its modifiers, and its key with them.
    """

    key: str
    dice: tuple[int, ...]
    faces: tuple[int, ...]
    origin: int
    amended: bool = False
    keeps: tuple[Modifier, ...] | None = None


class CarryFaces(Command, frozen=True, kw_only=True):
    """Keep the faces of voided rolls, for a what-if or an amendment to use as it plays them again."""

    rolls: tuple[CarriedRoll, ...]


class AddEntropy(Command, frozen=True, kw_only=True):
    """Mix text that the server could not foresee into the dice of all phases that have yet to lock."""

    entropy: Name


class RevealSeed(Command, frozen=True, kw_only=True):
    """Reveal the current seed, so that the rolls so far can be checked, and commit to a new one."""

    seed: str
    commitment: str


class RaiseDispute(Command, frozen=True, kw_only=True):
    """Object to a round, or to one contest or free roll in it."""

    note: Reason
    round: int
    contest: str | None = None
    roll: int | None = None


class RuleOnDispute(Command, frozen=True, kw_only=True):
    """Settle an open dispute with the game master's verdict."""

    dispute: str
    verdict: Verdict
    note: Note = ""


# Campaigns


class Filing(Part, frozen=True, kw_only=True):
    """A combatant of a campaign. A `character` lasts from fight to fight, and a `creature` is a pattern."""

    combatant: Entrant
    kind: Kind = "character"


class FileCharacters(Command, frozen=True, kw_only=True):
    """Add characters and creatures to a campaign. If one is refused, all are.

    With `update`, one whose id is known gets this name, side, kind and whole sheet, and keeps all else.
    """

    items: Annotated[tuple[Filing, ...], Meta(max_length=MAX_CHARACTERS)]
    update: bool = False


class SetKind(Command, frozen=True, kw_only=True):
    """Make a campaign's character a creature, or a creature a character."""

    character: str
    kind: Kind


class Rest(Command, frozen=True, kw_only=True):
    """Have these characters rest, or by default all. Each gets `heal` HP back, or `all` that were lost.

    Whoever is dead or in a fight is skipped.
    """

    characters: Annotated[tuple[Id, ...], Meta(max_length=MAX_CHARACTERS)] | None = None
    heal: Amount | Literal["all"] = 0


class BookFight(Command, frozen=True, kw_only=True):
    """Enter a fight in a campaign, with all that opening it takes. It holds `characters` until settled."""

    fight: str
    encounter: Encounter
    characters: tuple[str, ...]
    after: Origin | None = None


class SendCharacter(Command, frozen=True, kw_only=True):
    """Give a campaign's character to one of its open fights."""

    fight: str
    character: str


class AnnounceFight(Command, frozen=True, kw_only=True):
    """Tell a campaign's seats that one of its fights has started."""

    fight: str
    name: str


class SettleFight(Command, frozen=True, kw_only=True):
    """Take a closed fight's characters back into the campaign, each with what lasts of it."""

    fight: str
    end: Origin | None
    outcomes: tuple[Entrant, ...] = ()


class SharedSeat(Part, frozen=True, kw_only=True):
    """A campaign's seat. `issued` is the seq, in the campaign's log, at which its token was issued."""

    id: str
    name: str
    combatants: tuple[str, ...]
    issued: int


class ShareSeats(Command, frozen=True, kw_only=True):
    """Bring a fight's copies of its campaign's seats up to date. `seats` are all that the campaign has."""

    seats: tuple[SharedSeat, ...]


AnyCommand = (
    Open
    | Fork
    | Start
    | Close
    | Join
    | Leave
    | AddSeat
    | ChangeSeat
    | ReissueGmToken
    | Retitle
    | ReissueSeat
    | RevokeSeat
    | Declare
    | Withdraw
    | FollowOrders
    | EnterRolls
    | RuleOnClaim
    | Advance
    | Correct
    | AddEffect
    | EndEffect
    | AddNote
    | Undo
    | Redo
    | CarryFaces
    | AddEntropy
    | RevealSeed
    | RaiseDispute
    | RuleOnDispute
    | FileCharacters
    | SetKind
    | Rest
    | BookFight
    | SendCharacter
    | AnnounceFight
    | SettleFight
    | ShareSeats
    | RollCommand
)
