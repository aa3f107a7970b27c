"""The result of verifying a log. `clashlog verify --json` prints a `Report` as it is."""

from typing import Literal

from msgspec import Struct, structs

from events.log.commands import UndoDice
from projections.audit.free_rolls import RollSummary
from rules.verification.log import LogUnderCheck

# partial: nothing is wrong in what could be checked, and `limits` says what could not.
Status = Literal["passed", "partial", "skipped", "failed"]


class Fault(Struct, frozen=True):
    """The event at which a check failed, its line in the file, and why."""

    seq: int
    line: int
    why: str


class Check(Struct, frozen=True):
    """The result of one check. `limits` says what it could not cover."""

    status: Status
    summary: str
    limits: tuple[str, ...] = ()
    fault: Fault | None = None


class Checks(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The results of the checks. There is a `signature` only if a signer was named."""

    chain: Check
    dice: Check
    rules: Check
    receipt: Check
    signature: Check | None = None

    def by_name(self) -> dict[str, Check]:
        return {name: check for name, check in structs.asdict(self).items() if check}


class Undoing(Struct, frozen=True, kw_only=True):
    """An undo in the log, which went back to seq `to`."""

    seq: int
    round: int
    to: int
    dice: UndoDice
    reason: str
    redone: bool


class Correction(Struct, frozen=True, kw_only=True):
    """A change that the game master made by hand."""

    seq: int
    round: int
    combatant: str | None
    changed: tuple[str, ...]
    reason: str


class TableDice(Struct, frozen=True, kw_only=True):
    """A roll of real dice, which rests on the word of `by`. `amends` is the roll that it replaces."""

    seq: int
    round: int
    combatant: str
    purpose: str
    faces: tuple[int, ...]
    by: str
    amends: int | None


class UndoneRoll(Struct, frozen=True, kw_only=True):
    """A free roll that the undo at seq `undo` voided. It was `replaced_by` its roller's next few."""

    seq: int
    round: int
    combatant: str | None
    by: str
    roll: RollSummary
    undo: int
    replaced_by: list[RollSummary]


class Report(Struct, frozen=True, kw_only=True):
    """The result of verifying a log. It is `sound` if no check failed."""

    combat: str
    ruleset: str
    view: str
    events: int
    withheld: int
    head: str
    has_checkpoint: bool
    sound: bool
    first_fault: Fault | None
    checks: Checks
    undos: list[Undoing]
    corrections: list[Correction]
    table_dice: list[TableDice]
    undone_rolls: list[UndoneRoll]


class CheckFailed(Exception):
    """Ends a check at its first bad event. `why` completes a sentence that begins "Event 12"."""

    def __init__(self, seq: int, why: str) -> None:
        self.seq, self.why = seq, why

    def as_check(self, log: LogUnderCheck) -> Check:
        fault = Fault(self.seq, log.entry(self.seq).line, f"Event {self.seq} {self.why}")
        return Check("failed", fault.why, fault=fault)


def counted(number: int, noun: str) -> str:
    """A number with its noun, such as `1 roll` or `2,000 rolls`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
