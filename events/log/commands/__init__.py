"""The commands that a combat accepts. Each is recorded whole, so that it can be run again."""

from events.log.commands.base import MAX_COMBATANTS, Command, Part
from events.log.commands.campaign import (
    MAX_CHARACTERS,
    AnnounceFight,
    BookFight,
    FileCharacters,
    Filing,
    Kind,
    Rest,
    SendCharacter,
    SetKind,
    SettleFight,
    SharedSeat,
    ShareSeats,
)
from events.log.commands.free_rolls import RollCommand
from events.log.commands.history import AddEntropy, CarriedRoll, CarryFaces, Redo, RevealSeed, Undo, UndoDice
from events.log.commands.play import (
    Advance,
    Declaration,
    Declare,
    EnterRolls,
    FollowOrders,
    RuleOnClaim,
    Withdraw,
)
from events.log.commands.rulings import (
    AddEffect,
    AddNote,
    Change,
    Correct,
    EndEffect,
    RaiseDispute,
    RuleOnDispute,
    Verdict,
)
from events.log.commands.seats import AddSeat, ChangeSeat, ReissueGmToken, ReissueSeat, RevokeSeat
from events.log.commands.setup import (
    MAX_COUNTERS,
    Close,
    Conditions,
    Encounter,
    Entrant,
    Fork,
    Join,
    Leave,
    Open,
    Policy,
    Retitle,
    Start,
    Tags,
)

__all__ = [
    "MAX_CHARACTERS",
    "MAX_COMBATANTS",
    "MAX_COUNTERS",
    "AddEffect",
    "AddEntropy",
    "AddNote",
    "AddSeat",
    "Advance",
    "AnnounceFight",
    "AnyCommand",
    "BookFight",
    "CarriedRoll",
    "CarryFaces",
    "Change",
    "ChangeSeat",
    "Close",
    "Command",
    "Conditions",
    "Correct",
    "Declaration",
    "Declare",
    "Encounter",
    "EndEffect",
    "EnterRolls",
    "Entrant",
    "FileCharacters",
    "Filing",
    "FollowOrders",
    "Fork",
    "Join",
    "Kind",
    "Leave",
    "Open",
    "Part",
    "Policy",
    "RaiseDispute",
    "Redo",
    "ReissueGmToken",
    "ReissueSeat",
    "Rest",
    "Retitle",
    "RevealSeed",
    "RevokeSeat",
    "RuleOnClaim",
    "RuleOnDispute",
    "SendCharacter",
    "SetKind",
    "SettleFight",
    "ShareSeats",
    "SharedSeat",
    "Start",
    "Tags",
    "Undo",
    "UndoDice",
    "Verdict",
    "Withdraw",
]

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
