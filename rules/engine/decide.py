"""`decide`: a state, a command and dice give events. Play, what-if, verify and simulation call it."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from events.log import commands as c
from events.log.base import GM_ONLY, Event, seat_audience
from events.log.chain import FORMAT
from events.log.commands.free_rolls import DeclineRolls, RequestRolls, RevealRoll, RollFreely
from events.log.games import codec_of
from events.log.table import Commanded, Opened, SeedCommitted
from events.refusal import within
from projections.state.combat import AnyCombat
from projections.state.evolve import begin
from projections.state.spending import count_against_seat
from rules.campaign import characters, fights, seats
from rules.campaign.guards import guard
from rules.commands import corrections, declarations, effects, history, roster, table
from rules.commands.typed_input.sheets import read_options
from rules.commands.typed_input.spelling import respelled, respelled_opening
from rules.dice.keyed import DiceSource
from rules.engine.context import CommandContext, require_open
from rules.engine.emitter import CommandMetadata
from rules.free_rolls import commands as free_rolls
from rules.free_rolls import requests

_DECIDERS: dict[type[c.Command], Callable[[CommandContext, Any], None]] = {
    c.Start: roster.start,
    c.Join: roster.join,
    c.Leave: roster.leave,
    c.Declare: declarations.declare,
    c.Withdraw: declarations.withdraw,
    c.FollowOrders: declarations.follow_orders,
    c.EnterRolls: declarations.enter_rolls,
    c.RuleOnClaim: declarations.rule_on_claim,
    c.Advance: declarations.advance,
    c.Correct: corrections.correct,
    c.AddEffect: effects.add_effect,
    c.EndEffect: effects.end_effect,
    c.AddNote: effects.add_note,
    RollFreely: free_rolls.roll_freely,
    RevealRoll: free_rolls.reveal_roll,
    RequestRolls: requests.request_rolls,
    DeclineRolls: requests.decline_rolls,
    c.Undo: history.undo,
    c.Redo: history.redo,
    c.CarryFaces: history.carry_faces,
    c.AddSeat: table.add_seat,
    c.ChangeSeat: table.change_seat,
    c.ReissueGmToken: table.reissue_gm_token,
    c.Retitle: table.retitle,
    c.ReissueSeat: table.reissue_seat,
    c.RevokeSeat: table.revoke_seat,
    c.AddEntropy: table.add_entropy,
    c.RevealSeed: table.reveal_seed,
    c.RaiseDispute: table.raise_dispute,
    c.RuleOnDispute: table.rule_on_dispute,
    c.Fork: table.fork,
    c.Close: table.close,
    c.FileCharacters: characters.file_characters,
    c.SetKind: characters.set_kind,
    c.Rest: characters.rest,
    c.BookFight: fights.book,
    c.SendCharacter: fights.send,
    c.AnnounceFight: fights.announce,
    c.SettleFight: fights.settle,
    c.ShareSeats: seats.share,
}

# A closed combat can still be looked into and argued over.
_AFTER_CLOSING = (
    c.Retitle,
    c.ReissueGmToken,
    c.ChangeSeat,
    c.AddSeat,
    c.ReissueSeat,
    c.RevokeSeat,
    c.RaiseDispute,
    c.RuleOnDispute,
    c.Fork,
    RevealRoll,
)


class Decision(Struct, frozen=True):
    """A command's events, and the state that folding them gives."""

    events: list[Event]
    combat: AnyCombat


def decide(
    combat: AnyCombat | None,
    command: c.AnyCommand,
    dice: DiceSource,
    metadata: CommandMetadata,
    past: AnyCombat | None = None,
) -> Decision:
    """The events that a command gives, and the state after them. `combat` is never changed.

    An undo or a redo needs the `past` state that `history.goes_back_to` names. Raises a `Refusal`
    if the command cannot be carried out. Who may give it is for `authority` to say.
    """
    if isinstance(command, c.Open):
        return _open(respelled_opening(command), dice, metadata)
    assert combat is not None
    if combat.table.closed and not isinstance(command, _AFTER_CLOSING):
        require_open(combat)
    guard(combat, command, metadata.actor)
    command = respelled(command, combat, repeated=metadata.repeats is not None)
    context = CommandContext(combat.copy(), metadata, dice, past)
    context.combat.seq = context.combat.command_first = combat.seq + 1
    _DECIDERS[type(command)](context, command)
    return _conclude(context, command, combat.play.round, combat.play.phase)


def _open(command: c.Open, dice: DiceSource, metadata: CommandMetadata) -> Decision:
    encounter = command.encounter
    codec_of(encounter.ruleset)  # an unknown game is refused before its options are read
    opened = Opened(
        seq=2,
        time=metadata.time,
        round=0,
        phase=0,
        actor=metadata.actor,
        format=FORMAT,
        id=command.id,
        ruleset=encounter.ruleset,
        name=encounter.name,
        dice=encounter.dice,
        options=read_options(encounter.ruleset, {}, encounter.options),
        tags=encounter.tags,
        after=command.after,
        campaign=command.campaign,
    )
    context = CommandContext(begin(opened, 0), metadata, dice)
    context.events.append(opened)
    context.emit(SeedCommitted(commitment=command.commitment))
    for index, entrant in enumerate(encounter.combatants):
        with within(f"combatants[{index}]"):
            roster.enrol(context, entrant, encounter.combatants, carried=command.after is not None)
    context.game.after_correction(context)
    return _conclude(context, command, 0, 0)


def _conclude(context: CommandContext, command: c.AnyCommand, round: int, phase: int) -> Decision:
    """Put the record of the command in the seq that was kept for it, now that its size is known."""
    combat, metadata = context.combat, context.metadata
    combat.command_last = combat.seq
    commanded = Commanded(
        seq=combat.command_first,
        time=metadata.time,
        round=round,
        phase=phase,
        actor=metadata.actor,
        audience=(seat_audience(metadata.actor),) if metadata.actor in combat.table.seats else GM_ONLY,
        input=command,
        rules=context.game.version,
        size=len(context.events) + 1,
        repeats=metadata.repeats,
        dispute=metadata.dispute,
    )
    count_against_seat(combat.table, commanded)
    return Decision([commanded, *context.events], combat)
