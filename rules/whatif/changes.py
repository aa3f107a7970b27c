"""What-ifs: re-executing from the start of a round, with changes and the recorded dice."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Annotated, Literal

from msgspec import Meta, structs

from events.log import commands as c
from events.log import play as p
from events.log.free_rolls import AnyRoll
from events.log.games import codec_of
from events.log.values import AnyManeuver, Bonus, Faces, Id, Json, Note, Seq
from events.reading import read
from events.refusal import Illegal, within
from rules.commands.typed_input.sheets import as_json, merged
from rules.dice.keyed import DiceSource
from rules.engine.emitter import CommandMetadata
from rules.whatif.bonuses import insert_bonus
from rules.whatif.faces import Landed, read_other_faces
from rules.whatif.recording import Moment, Recording, Step, moment_of
from rules.whatif.reexecution import Reexecution
from rules.whatif.throwaway import ThrowawayDice

Number = Annotated[int, Meta(ge=1, le=1_000_000)]
Few = Meta(max_length=c.MAX_COMBATANTS)


class InPhase(c.Part, frozen=True, kw_only=True):
    """Identifies a recorded declaration. `round` defaults to the what-if's."""

    combatant: Id
    phase: Number
    round: Number | None = None


class OtherDeclaration(InPhase, frozen=True, kw_only=True):
    """Maneuvers to play in place of a recorded declaration."""

    maneuvers: Annotated[tuple[AnyManeuver, ...], Meta(max_length=40)]


class OtherSituation(InPhase, frozen=True, kw_only=True):
    """A change to the situation of one recorded maneuver.

    `situation` is merged into that of the declaration's `maneuver`, counted from 0.
    """

    situation: Json
    maneuver: Annotated[int, Meta(ge=0)] = 0


class OtherFaces(c.Part, frozen=True, kw_only=True):
    """Faces to use in place of those of the roll at seq `roll`."""

    roll: Seq
    faces: Faces


class OtherModifier(c.Part, frozen=True, kw_only=True):
    """A `value` to add to the roll at seq `roll`, and to its roller's others of that kind in that phase."""

    roll: Seq
    value: Bonus


class OtherSheet(c.Part, frozen=True, kw_only=True):
    """Changes to merge into a combatant's sheet as the round starts."""

    combatant: Id
    sheet: Json


class WhatIfChanges(c.Part, frozen=True, kw_only=True):
    """The changes with which to play again from the start of `round`, to its end or the present."""

    round: Number
    through: Literal["round", "present"] = "present"
    declarations: Annotated[tuple[OtherDeclaration, ...], Few] = ()
    situations: Annotated[tuple[OtherSituation, ...], Few] = ()
    faces: Annotated[tuple[OtherFaces, ...], Few] = ()
    modifiers: Annotated[tuple[OtherModifier, ...], Few] = ()
    sheets: Annotated[tuple[OtherSheet, ...], Few] = ()
    options: Json = {}


class WhatIf(WhatIfChanges, frozen=True, kw_only=True):
    """A request to play again from the start of `round` with changes, and perhaps to apply the result.

    Without `apply` nothing is written. With it, `seq` is that of the preview, which must still hold.
    """

    apply: Literal["replay", "difference"] | None = None
    seq: Seq | None = None
    reason: Note = ""


def preview_what_if(recording: Recording, what_if: WhatIf, metadata: CommandMetadata) -> Reexecution:
    """Run a what-if with throwaway dice, not to be stored. It works on a closed combat too."""
    recording.now = recording.now.copy()
    recording.now.table.closed = False
    dice = ThrowawayDice(recording.now, recording.events)
    return _play(Reexecution(recording, dice, metadata, stored=False), what_if)


def replay_what_if(
    recording: Recording, what_if: WhatIf, dice: DiceSource, metadata: CommandMetadata
) -> Reexecution:
    """Run a what-if to be stored. A new roll uses real dice, and may differ from the preview's."""
    return _play(Reexecution(recording, dice, metadata, stored=True), what_if)


def rehearse_replay(preview: Reexecution, what_if: WhatIf, metadata: CommandMetadata) -> Reexecution:
    """Run a previewed what-if as a replay would, but with throwaway dice. The two part only at a new roll."""
    if not any(isinstance(event, AnyRoll) and event.source == "server" for event in preview.events):
        return preview
    recording = preview.recording
    return replay_what_if(recording, what_if, ThrowawayDice(recording.now, recording.events), metadata)


def reason_for(what_if: WhatIf) -> str:
    """The reason to record for an applied what-if: its own, or a default."""
    return what_if.reason or f"Round {what_if.round} is put right, as a what-if showed."


def _is_recount(step: Step) -> bool:
    return isinstance(step.command, c.Correct) and step.command.recount


def _play(reexecution: Reexecution, what_if: WhatIf) -> Reexecution:
    recording = reexecution.recording
    steps = list(_with_declarations(recording, _other_declarations(recording, what_if)))
    for index, other in enumerate(what_if.modifiers):
        with within(field := f"modifiers[{index}]"):
            insert_bonus(steps, _recorded_roll(recording, other.roll), other.value, field)
    # An earlier what-if's changes open the round. These come after them, so that they prevail.
    opening = len(list(takewhile(_is_recount, steps)))
    steps[opening:opening] = _recounts(what_if)
    reexecution.play(steps, _other_faces(recording, what_if), reason_for(what_if))
    return reexecution


def _recounts(what_if: WhatIf) -> Iterator[Step]:
    """The corrections that apply a what-if's options and sheets, and set the round up again."""
    reason = reason_for(what_if)
    if what_if.options:
        yield Step(command=c.Correct(reason=reason, options=what_if.options, recount=True), field="options")
    for index, other in enumerate(what_if.sheets):
        change = c.Change(combatant=other.combatant, sheet=other.sheet)
        yield Step(command=c.Correct(reason=reason, items=(change,), recount=True), field=f"sheets[{index}]")


def _other_faces(recording: Recording, what_if: WhatIf) -> dict[int, Landed]:
    faces = {}
    for index, other in enumerate(what_if.faces):
        with within(f"faces[{index}]"):
            faces[other.roll] = read_other_faces(other.faces, _recorded_roll(recording, other.roll))
    return faces


def _recorded_roll(recording: Recording, seq: int) -> AnyRoll:
    if seq not in recording.rolls:
        detail = f"Event {seq} is not a roll that stands in the rounds being played again."
        raise Illegal("unknown_roll", detail, field="roll")
    return recording.rolls[seq]


Slot = tuple[Moment, str]  # one combatant's declaration in one phase
Others = dict[Slot, tuple[tuple[AnyManeuver, ...], str]]  # the new maneuvers, and the field that asked


def _other_declarations(recording: Recording, what_if: WhatIf) -> Others:
    recorded = {
        (moment_of(event), event.combatant): event.maneuvers
        for event in recording.events
        if isinstance(event, p.Declared | p.ClaimRuled)
    }

    def slot_of(change: InPhase) -> Slot:
        round = change.round or what_if.round
        slot = (round, change.phase), change.combatant
        if slot not in recorded:
            detail = f"`{change.combatant}` declared nothing in round {round}, phase {change.phase}"
            raise Illegal("unknown_declaration", f"{detail} of the play being gone through.", field="phase")
        return slot

    others: Others = {}
    for index, declaration in enumerate(what_if.declarations):
        with within(field := f"declarations[{index}]"):
            others[slot_of(declaration)] = declaration.maneuvers, field
    for index, change in enumerate(what_if.situations):
        with within(field := f"situations[{index}]"):
            slot = slot_of(change)
            maneuvers = others[slot][0] if slot in others else recorded[slot]
            others[slot] = _with_situation(recording.now.table.ruleset, maneuvers, change), field
    return others


def _with_situation(
    game: str, maneuvers: tuple[AnyManeuver, ...], change: OtherSituation
) -> tuple[AnyManeuver, ...]:
    at = change.maneuver
    if at >= len(maneuvers) or not hasattr(maneuvers[at], "situation"):
        detail = f"That declaration has no maneuver {at}, counted from 0, that takes a situation."
        raise Illegal("unknown_maneuver", detail, field="maneuver")
    changed = merged(as_json(maneuvers[at]), {"situation": change.situation})
    return (
        *maneuvers[:at],
        read(changed, type(maneuvers[at]), codec_of(game).hook),
        *maneuvers[at + 1 :],
    )


def _with_declarations(recording: Recording, others: Others) -> Iterator[Step]:
    """The recorded steps, with each changed declaration given by the game master in its place."""
    given: set[Slot] = set()
    for step in recording.steps():
        command, moment = step.command, step.moment
        assert moment
        if isinstance(command, c.Withdraw) and (moment, command.combatant) in others:
            given.discard((moment, command.combatant))
        if not isinstance(command, c.Declare):
            yield step
            continue
        if kept := tuple(it for it in command.items if (moment, it.combatant) not in others):
            yield structs.replace(step, command=c.Declare(items=kept))
        for item in command.items:
            if (slot := (moment, item.combatant)) in others and slot not in given:
                given.add(slot)
                maneuvers, field = others[slot]
                other = c.Declaration(combatant=item.combatant, prompt=item.prompt, maneuvers=maneuvers)
                yield Step(
                    command=c.Declare(items=(other,)), moment=moment, repeats=step.repeats, field=field
                )
