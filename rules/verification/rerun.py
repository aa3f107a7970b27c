"""Checks that the rules, given each recorded command and its faces, produce the recorded events.

Each command starts from the state that the log itself gives. So where a change to the rules makes one come
out otherwise, the rest can still be checked.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

import msgspec
from msgspec import structs

from events.log.base import Event
from events.log.free_rolls import AnyRoll
from events.log.table import Commanded
from events.log.values import tag_of
from events.refusal import Refusal
from projections.state.combat import AnyCombat, Epoch
from projections.state.fold import IncrementalFold, restored_seqs
from rules.commands.authority import authorise
from rules.commands.history import goes_back_to
from rules.commands.typed_input.sheets import as_json
from rules.dice.records import with_recorded
from rules.engine.decide import decide
from rules.engine.emitter import CommandMetadata
from rules.engine.plug_in.game import ruleset_of
from rules.verification.log import LogUnderCheck
from rules.verification.report import Check, CheckFailed, counted


def check_rules(log: LogUnderCheck) -> Check:
    """Run each command again and compare its events. A difference under other rules is no failure."""
    if not log.full:
        withheld = counted(log.withheld, "withheld event")
        return Check("skipped", f"Running the rules again needs the {withheld}: ask for the full export.")
    version = ruleset_of(log.header.ruleset).version
    agreed = 0
    other_version: list[tuple[int, CheckFailed]] = []
    try:
        for commanded, difference in _rerun(log):
            if difference is None:
                agreed += 1
            elif commanded.rules == version or commanded.rules < 1:
                raise difference
            else:
                other_version.append((commanded.rules, difference))
    except CheckFailed as failure:
        return failure.as_check(log)
    total = agreed + len(other_version)
    summary = f"Commands that give the recorded events when run again: {agreed:,} of {total:,}."
    if not other_version:
        return Check("passed", summary)
    played_under, first = other_version[0]
    limit = (
        f"The rest were played under {'older' if played_under < version else 'newer'} rules (version "
        f"{played_under}; these are version {version}), so a difference is no sign of tampering. "
        f"The first: event {first.seq} {first.why}"
    )
    return Check("partial", summary, (limit,))


def _rerun(log: LogUnderCheck) -> Iterator[tuple[Commanded, CheckFailed | None]]:
    wanted = restored_seqs(log.key_events)
    past: dict[int, AnyCombat] = {}
    folding: IncrementalFold | None = None
    for commanded, recorded in _commands_in(log.events()):
        log.on_event(commanded.seq)
        yield commanded, _difference(folding.combat if folding else None, commanded, recorded, past)
        folding = folding or IncrementalFold([commanded, *recorded[:1], *log.key_events])
        for event in (commanded, *recorded):
            try:
                folding.apply(event)
            except Exception as error:  # `evolve` trusts its events, and these may be anything
                raise CheckFailed(event.seq, f"does not fit the state before it ({error!r:.80}).") from None
            if event.seq in wanted:
                past[event.seq] = folding.combat.copy()


def _commands_in(events: Iterator[Event]) -> Iterator[tuple[Commanded, Sequence[Event]]]:
    """Each command's record, with the events that follow it."""
    first = next(events)
    if not isinstance(first, Commanded):
        raise CheckFailed(1, "is not the record of a command.")
    commanded = first
    recorded: list[Event] = []
    for event in chain(events, [None]):
        if event is not None and not isinstance(event, Commanded):
            recorded.append(event)
            continue
        if commanded.size != len(recorded) + 1:
            announced = f"announces {counted(commanded.size - 1, 'event')} for its command"
            raise CheckFailed(commanded.seq, f"{announced}, but the log has {len(recorded)}.")
        yield commanded, recorded
        if event is not None:
            commanded, recorded = event, []


class _RecordedDice:
    """A dice source that returns the log's faces. The dice check tests whether they are honest."""

    def __init__(self, events: Sequence[Event]) -> None:
        self._rolls = {event.key: event for event in events if isinstance(event, AnyRoll)}

    def faces(self, epoch: Epoch, key: str, dice: tuple[int, ...]) -> tuple[int, ...]:
        # Any faces will do for a roll that the log lacks: the roll itself is then the first difference.
        return with_recorded(self._rolls.get(key), dice, [(sides + 1) // 2 for sides in dice])


def _difference(
    combat: AnyCombat | None, commanded: Commanded, recorded: Sequence[Event], past: dict[int, AnyCombat]
) -> CheckFailed | None:
    command, seq = commanded.input, commanded.seq
    metadata = CommandMetadata(commanded.actor, commanded.time, commanded.repeats, commanded.dispute)
    try:
        back = None
        if combat is not None:
            authorise(combat.table.seats.get(metadata.actor), command)
            back = goes_back_to(combat, command)
        if back is not None and back not in past:
            return CheckFailed(seq, f"is a command to go back to {back}, but its events do not.")
        decision = decide(combat, command, _RecordedDice(recorded), metadata, past[back] if back else None)
    except Refusal as refusal:
        return CheckFailed(seq, f"is a command that the rules refuse: {refusal.detail}")
    except Exception as error:  # a forged log can reach states that no rule expects
        return CheckFailed(seq, f"is a command that the rules cannot run ({error!r:.80}).")
    own_record, *decided = decision.events
    for found, expected in zip_longest(recorded, decided):
        if expected is None:
            return CheckFailed(
                found.seq, f"is `{tag_of(found)}`, but the rules have ended the command by then."
            )
        if found is None:
            return CheckFailed(
                seq + len(recorded), f"ends its command, but the rules go on to `{tag_of(expected)}`."
            )
        if mismatch := _mismatch(found, expected):
            return mismatch
    return _mismatch(commanded, structs.replace(own_record, rules=commanded.rules))


def _mismatch(found: Event, expected: Event) -> CheckFailed | None:
    if found.salt:
        expected = structs.replace(expected, salt=found.salt)
    if found == expected:
        return None
    if type(found) is not type(expected):
        return CheckFailed(found.seq, f"is `{tag_of(found)}`, but the rules give `{tag_of(expected)}`.")
    for path, ours, theirs in _differences(as_json(found), as_json(expected), ""):
        has = f"`{tag_of(found)}` with {path.lstrip('.')} {_shown(ours)}"
        return CheckFailed(found.seq, f"is {has}, but the rules give {_shown(theirs)}.")
    return None  # they differ in Python only, as a list does from a tuple


def _differences(found: Any, expected: Any, path: str) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(found, dict) and isinstance(expected, dict):
        for key in found | expected:
            yield from _differences(found.get(key), expected.get(key), f"{path}.{key}")
    elif isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        for index, (one, other) in enumerate(zip(found, expected, strict=True)):
            yield from _differences(one, other, f"{path}[{index}]")
    elif found != expected:
        yield path, found, expected


def _shown(value: Any) -> str:
    return "nothing" if value is None else f"{msgspec.json.encode(value).decode():.200}"
