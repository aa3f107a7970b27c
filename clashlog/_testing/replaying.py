"""Checks that a fight comes out the same when it is folded, undone, played again or verified."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from clashlog._testing.fight import TIME, Fight
from events.log.base import Event
from events.log.commands import Declare, EnterRolls, Open
from events.log.files import export
from events.log.play import Rolled
from events.log.table import Commanded
from events.log.values import GM
from events.refusal import Refusal
from projections.audit.event_index import EventIndex
from projections.audit.story import lines
from projections.state.combat import AnyCombat, AnyPlay
from projections.state.fold import fold
from projections.state.prompts import in_this_era, roll_prompt
from projections.state.snapshot import decode_snapshot, encode_snapshot
from rules.commands.typed_input.sheets import as_json
from rules.engine.emitter import CommandMetadata
from rules.verification import verify
from rules.whatif.changes import WhatIf, preview_what_if
from rules.whatif.comparison import compare
from rules.whatif.recording import Recording

_BY_EVENTS = "Change a fighter only by emitting an event, and give his fields immutable values."
_PURE = "The rules must depend on nothing but `play` and `phase.roll`: no `random`, clock or global variable."


def check_folding(fight: Fight) -> None:
    """The log, and a snapshot, give the state that play arrived at."""
    _require_same(fight.play, fold(fight.events).play, "folded from its log", _BY_EVENTS)
    restored = decode_snapshot(encode_snapshot(fight.combat, "head"))
    advice = "Annotate each field of the fighter with the type that it holds."
    assert restored, f"A snapshot of the fight cannot be read back. {advice}"
    _require_same(fight.play, restored[0].play, "read back from a snapshot", advice)


def check_undo(played: Fight, earlier: AnyCombat) -> None:
    """Undo gives the earlier play and redo the later. After an undo, the same commands do the same."""
    fight = played.copy()
    fight.send("undo", to=earlier.seq)
    _require_same(earlier.play, fight.play, "undone", _BY_EVENTS)
    fight.send("redo")
    _require_same(played.play, fight.play, "redone", _BY_EVENTS)
    fight.send("undo", to=earlier.seq)
    _play_again(fight, played, earlier.seq, "played again after an undo")


def check_table_dice(played: Fight) -> None:
    """With every face entered at the table, one roll at a time, the same commands do the same."""
    opening = played.events[0]
    assert isinstance(opening, Commanded)
    assert isinstance(opening.input, Open)
    encounter = opening.input.encounter
    combatants = [as_json(entrant) for entrant in encounter.combatants]
    fight = Fight(encounter.ruleset, combatants, dice="table", start=False, **encounter.options)
    _play_again(fight, played, opening.size, "played with table dice, which run `resolve` once for each roll")


def check_exports(played: Fight) -> None:
    """The full export passes every check of `clashlog verify`, and a seat's export fails none."""
    fight = played.copy()
    fight.send("add_seat", name="Player", combatants=list(fight.play.fighters)[:1])
    fight.send("close", seed=fight.seed)
    for seat in (None, *fight.combat.table.seats):
        report = verify(*export.scan(fight.export(seat)), [fight.records[-1].hash])
        for name, check in report.checks.by_name().items():
            whose = "A seat's" if seat else "The full"
            assert check.status != "failed", f"{whose} export fails the {name} check. {check.summary} {_PURE}"


def check_what_if(fight: Fight, start: AnyCombat) -> None:
    """A what-if from `start` that changes nothing finds no difference."""
    recording = Recording(start, fight.combat, fight.events[start.seq :])
    found = compare(preview_what_if(recording, WhatIf(round=start.play.round), CommandMetadata(GM, TIME)))
    difference = found.first_difference or found.stopped or found.shifts
    assert found.same, f"A what-if that changes nothing comes out otherwise: {difference}. {_PURE}"


def _play_again(fight: Fight, played: Fight, after: int, how: str) -> None:
    """Give `fight` the commands and faces that `played` had after a seq, and require the same story."""
    first, faces = len(fight.events), {roll.key: roll.faces for roll in played.all(Rolled)}
    try:
        for event in played.events[after:]:
            if not isinstance(event, Commanded) or isinstance(command := event.input, EnterRolls):
                continue
            if isinstance(command, Declare):
                items = (
                    structs.replace(it, prompt=in_this_era(fight.combat, it.prompt)) for it in command.items
                )
                command = Declare(items=tuple(items))
            fight.run(command)
            while key := next(iter(fight.play.wanted), None):
                assert key in faces, f"When the fight is {how}, it has the new roll {key}. {_PURE}"
                wanted = fight.play.wanted[key]  # a die that explodes is asked for after the others
                asked = faces[key][len(wanted.faces) :][: len(wanted.dice)]
                fight.send("enter_rolls", items=[{"prompt": roll_prompt(fight.combat, key), "faces": asked}])
    except Refusal as refusal:
        raise AssertionError(f"When the fight is {how}, it is refused: {refusal.detail} {_PURE}") from refusal
    odd = _rolls(played.events[after:]) ^ _rolls(fight.events[first:])
    assert not odd, f"When the fight is {how}, the roll {min(odd)[0]} comes out otherwise. {_PURE}"
    was, now = (
        [*_story(played, played.events[after:]), "The end"],
        [*_story(fight, fight.events[first:]), "The end"],
    )
    for expected, found in zip(was, now, strict=True):
        assert found == expected, f"When the fight is {how}, {expected!r} becomes {found!r}. {_PURE}"


def _rolls(events: Sequence[Event]) -> set[tuple[str, tuple[int, ...]]]:
    return {(event.key, event.faces) for event in events if isinstance(event, Rolled)}


def _story(fight: Fight, events: Sequence[Event]) -> Iterator[str]:
    """The sentences that tell these events, but for the rolls, which come earlier with table dice."""
    told = lines(EventIndex(fight.events), events)
    return (line.text for line in told if line.type not in ("rolled", "roll_asked"))


def _require_same(expected: AnyPlay, found: AnyPlay, how: str, advice: str) -> None:
    for id, fighter in expected.fighters.items():
        for field, value in structs.asdict(fighter).items():
            other = getattr(found.fighters.get(id), field, None)
            assert other == value, (
                f"When the fight is {how}, {id}'s `{field}` is {other!r}, not {value!r}. {advice}"
            )
    assert found == expected, f"When the fight is {how}, its state of play is another. {advice}"
