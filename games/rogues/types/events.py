"""The events that only RogueS has. Each changes one fighter."""

from typing import Literal

from clashlog.game import FighterEvent
from games.rogues.types.sheet import Part, TableSkill

TieBreak = Literal["dexterity", "joined_first"]
Hindrance = Literal["target_out", "cannot_fight", "already_infighting", "not_infighting"]


class RoundEntered(FighterEvent, frozen=True, kw_only=True):
    """A round began for a fighter, and cleared all that lasts a round. He acts if he `takes_part`."""

    takes_part: bool = True


class StanceTaken(FighterEvent, frozen=True, kw_only=True):
    sidestep: bool = False
    guarded: tuple[Part, ...] = ()
    quick_draw: bool = False


class InitiativeSet(FighterEvent, frozen=True, kw_only=True):
    """A fighter's initiative was rolled. `tie` settles his place among those in sight with its `total`."""

    total: int
    dexterity: int
    roll: int
    tie: TieBreak | None = None


class TurnTaken(FighterEvent, frozen=True, kw_only=True):
    pass


class Skipped(FighterEvent, frozen=True, kw_only=True):
    """A declared action that had lost its point by the time it came up."""

    action: str
    target: str
    why: Hindrance
    rule: str


class HandsSet(FighterEvent, frozen=True, kw_only=True):
    main_hand: str | None
    off_hand: str | None
    rule: str | None = None


class AimSet(FighterEvent, frozen=True, kw_only=True):
    target: str | None
    bonus: int


class InfightingSet(FighterEvent, frozen=True, kw_only=True):
    foes: tuple[str, ...]


class Assailed(FighterEvent, frozen=True, kw_only=True):
    """How many melee attacks have been made on him this round."""

    times: int


class SkillTested(FighterEvent, frozen=True, kw_only=True):
    """The test that picks his row in a skill's table for the rest of the combat."""

    skill: TableSkill
    total: int


EVENTS = (
    RoundEntered,
    StanceTaken,
    InitiativeSet,
    TurnTaken,
    Skipped,
    HandsSet,
    AimSet,
    InfightingSet,
    Assailed,
    SkillTested,
)
