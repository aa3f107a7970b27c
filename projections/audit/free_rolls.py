"""The audit of free rolls: each with its working and, if it was undone, what took its place."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter

from msgspec import Struct

from events.log.base import Event
from events.log.commands.free_rolls import AppliedAs, Secret, Succeeds
from events.log.free_rolls import FreeRolled, RollRevealed
from events.log.play import RollSource
from events.log.values import Modifier
from projections.audit import roll_story
from projections.audit.contests import Amended
from projections.audit.event_index import EventIndex, Voiding

MAX_REPLACEMENTS = 5
REPLACEMENT_WINDOW = 500  # events after an undo, in which a roll can take the place of an undone one


class RollSummary(Struct, frozen=True, kw_only=True):
    """A free roll in brief."""

    seq: int
    label: str | None
    expression: str
    faces: tuple[int, ...]
    total: int

    def __str__(self) -> str:
        label = f" for “{self.label}”" if self.label else ""
        return f"{self.expression} = {self.total}{label} (event {self.seq})"


class FreeRoll(Struct, frozen=True, kw_only=True):
    """A free roll, with its dice and where their faces came from.

    `dropped` has the places in `faces` of the dice that do not count, and `bonus` is what `modifiers` add to
    the total. A voided roll is `replaced_by` the next few that its roller made in that round after the undo.
    `revealed_at` is set for a viewer who only saw the roll when it was revealed. `odds` has the exact chances
    of `success`, and of a total `at_least` and `at_most` this one, where they are quick to work out.
    It is `amendable` if the viewer could now give it other faces with `POST amendments`.
    """

    seq: int
    time: str
    round: int
    phase: int
    by: str
    combatant: str | None
    name: str
    label: str | None
    expression: str
    dice: tuple[int, ...]
    faces: tuple[int, ...]
    dropped: tuple[int, ...]
    total: int
    breakdown: str
    modifiers: tuple[Modifier, ...]
    bonus: int
    needs: int | None
    succeeds: Succeeds
    success: bool | None
    against: str | None
    applied: AppliedAs | None
    secret: Secret | None
    revealed_at: int | None
    source: RollSource
    carried_from: int | None
    amends: Amended | None
    amendable: bool
    voided: bool
    voided_by: Voiding | None
    replaced_by: list[RollSummary]
    text: str
    odds: dict[str, str] | None = None


class Replacements:
    """Finds what took the place of an undone free roll, among some events in the order of the log."""

    def __init__(self, events: Iterable[Event]) -> None:
        self._rolls: defaultdict[tuple[int, str], list[FreeRolled]] = defaultdict(list)
        self._by_origin: dict[int | None, FreeRolled] = {}
        for event in events:
            if isinstance(event, FreeRolled):
                self._rolls[_round_and_roller(event)].append(event)
                self._by_origin.setdefault(event.origin, event)

    def of(self, roll: FreeRolled, undo: int) -> list[RollSummary]:
        """The roll that repeats or amends this one, or else its roller's next few after that undo."""
        rolls = self._rolls[_round_and_roller(roll)]
        first = bisect_right(rolls, undo, key=attrgetter("seq"))
        repeated = self._by_origin.get(roll.seq)
        following = [repeated] if repeated else rolls[first : first + MAX_REPLACEMENTS]
        return [summary_of(later) for later in following if later.seq <= undo + REPLACEMENT_WINDOW]


def _round_and_roller(roll: FreeRolled) -> tuple[int, str]:
    return roll.round, roll.combatant or f"#{roll.actor}"


def summary_of(roll: FreeRolled) -> RollSummary:
    return RollSummary(
        seq=roll.seq, label=roll.label, expression=roll.expression, faces=roll.faces, total=roll.total
    )


def free_rolls(
    event_index: EventIndex, events: Iterable[Event], replacements: Replacements
) -> list[FreeRoll]:
    """The free rolls that `events` show, each where the viewer first saw it."""
    found: dict[int, FreeRoll] = {}
    for event in events:
        if isinstance(event, FreeRolled):
            found[event.seq] = _audited(event_index, event, None, replacements)
        elif isinstance(event, RollRevealed) and event.roll not in event_index.by_seq:
            found.setdefault(event.roll, _audited(event_index, event.event, event.seq, replacements))
    return list(found.values())


def _audited(
    event_index: EventIndex, roll: FreeRolled, revealed_at: int | None, replacements: Replacements
) -> FreeRoll:
    first, voiding = event_index.first_shown(roll), event_index.voiding(roll.seq)
    mistyped = event_index.roll(first.origin) if first.source == "table" else None
    name = event_index.names_at(revealed_at or roll.seq)
    return FreeRoll(
        seq=roll.seq,
        time=roll.time,
        round=roll.round,
        phase=roll.phase,
        by=roll.actor,
        combatant=roll.combatant,
        name=name(roll.combatant) if roll.combatant else event_index.actor(roll.actor),
        label=roll.label,
        expression=roll.expression,
        dice=roll.dice,
        faces=roll.faces,
        dropped=roll.dropped,
        total=roll.total,
        breakdown=roll.breakdown,
        modifiers=roll.modifiers,
        bonus=roll.bonus,
        needs=roll.needs,
        succeeds=roll.succeeds,
        success=roll.success,
        against=roll.against,
        applied=roll.applied,
        secret=roll.secret,
        revealed_at=revealed_at,
        source=first.source,
        carried_from=roll.origin if roll.source == "carried" else None,
        amends=Amended(mistyped.seq, mistyped.faces) if mistyped else None,
        amendable=False,
        voided=voiding is not None,
        voided_by=voiding,
        replaced_by=replacements.of(roll, voiding.seq) if voiding else [],
        text=roll_story.free_roll(event_index, roll, name),
    )
