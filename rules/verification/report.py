"""What verifying a log finds. `clashlog verify --json` prints a `Report` as it is."""

from typing import Literal

from msgspec import Struct, structs

from events.log.commands import UndoDice
from rules.verification.log import LogUnderCheck

# partial: nothing is wrong in what could be checked, and `limits` says what could not.
Status = Literal["passed", "partial", "skipped", "failed"]


class Fault(Struct, frozen=True):
    seq: int
    line: int
    why: str


class Check(Struct, frozen=True):
    status: Status
    summary: str
    limits: tuple[str, ...] = ()
    fault: Fault | None = None


class Checks(Struct, frozen=True, kw_only=True):
    chain: Check
    dice: Check
    rules: Check
    receipt: Check

    def by_name(self) -> dict[str, Check]:
        return structs.asdict(self)


class Undoing(Struct, frozen=True, kw_only=True):
    seq: int
    round: int
    to: int
    dice: UndoDice
    reason: str
    redone: bool


class Correction(Struct, frozen=True, kw_only=True):
    seq: int
    round: int
    combatant: str | None
    changed: tuple[str, ...]
    reason: str


class TableDice(Struct, frozen=True, kw_only=True):
    """Faces that rest on the word of `by`. `amends` is the roll whose faces they replace."""

    seq: int
    round: int
    combatant: str
    purpose: str
    faces: tuple[int, ...]
    by: str
    amends: int | None


class Report(Struct, frozen=True, kw_only=True):
    """`sound`: no check failed."""

    combat: str
    ruleset: str
    view: str
    events: int
    withheld: int
    head: str
    sound: bool
    first_fault: Fault | None
    checks: Checks
    undos: list[Undoing]
    corrections: list[Correction]
    table_dice: list[TableDice]


class CheckFailed(Exception):
    """Ends a check at its first bad event. `why` goes on from "Event 12 ..."."""

    def __init__(self, seq: int, why: str) -> None:
        self.seq, self.why = seq, why

    def as_check(self, log: LogUnderCheck) -> Check:
        fault = Fault(self.seq, log.entry(self.seq).line, f"Event {self.seq} {self.why}")
        return Check("failed", fault.why, fault=fault)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
