"""What applying a what-if would do. It is rehearsed with throwaway dice, so it foretells no real roll."""

from collections.abc import Iterator
from random import Random

from msgspec import Struct

from events.log.free_rolls import AnyRoll
from events.log.values import GM, DiceMode
from events.refusal import Refusal
from rules.bots.autopilot import next_move
from rules.engine.decide import decide
from rules.engine.emitter import CommandMetadata
from rules.whatif.recording import Stretch
from rules.whatif.reexecution import Reexecution, Stop
from rules.whatif.shifts import Shift, as_commands, shifts
from rules.whatif.throwaway import ThrowawayDice


class Obstacle(Struct, frozen=True):
    """Why a request would be refused: the `code` and `detail` of the problem that it would get."""

    code: str
    detail: str

    @classmethod
    def of(cls, refusal: Refusal) -> "Obstacle":
        return cls(refusal.code, refusal.detail)


class NewRoll(Struct, frozen=True, kw_only=True):
    """A roll that a replay has yet to make. It is made `by` the server at once, or asked of the table."""

    round: int
    phase: int
    combatant: str | None
    name: str
    purpose: str
    by: DiceMode


class ReplayOutlook(Struct, frozen=True, kw_only=True):
    """What `"apply": "replay"` would do, unless it would be `refused`.

    It is `exact` if it gives just what the preview shows. `stopped` is where it would stop with the preview's
    dice, with the play that would be lost. Real dice for the `new_rolls` may stop it anywhere in the play
    `at_risk`, or nowhere. With `plays_on`, bots or standing orders would move next.
    """

    refused: Obstacle | None = None
    exact: bool = False
    new_rolls: tuple[NewRoll, ...] = ()
    stopped: Stop | None = None
    at_risk: Stretch | None = None
    plays_on: bool = False


class DifferenceOutlook(Struct, frozen=True, kw_only=True):
    """What `"apply": "difference"` would do to the fighters as they are now, unless it would be `refused`."""

    refused: Obstacle | None = None
    shifts: tuple[Shift, ...] = ()


def replay_outlook(rehearsal: Reexecution) -> ReplayOutlook:
    """The outlook that a replay with throwaway dice gives."""
    new_rolls = tuple(_new_rolls(rehearsal))
    first = next(((it.round, it.phase) for it in new_rolls if it.by == "server"), None)
    plays_on = next_move(rehearsal.combat, Random()) is not None
    return ReplayOutlook(
        exact=not (new_rolls or plays_on),
        new_rolls=new_rolls,
        stopped=rehearsal.stop,
        at_risk=rehearsal.recording.stretch_after(first) if first else None,
        plays_on=plays_on,
    )


def _new_rolls(rehearsal: Reexecution) -> Iterator[NewRoll]:
    play = rehearsal.combat.play

    def new(round: int, phase: int, roller: str | None, purpose: str, by: DiceMode) -> NewRoll:
        fighter = play.fighters.get(roller or "")
        name = fighter.own_name if fighter else roller or "The game master"
        return NewRoll(round=round, phase=phase, combatant=roller, name=name, purpose=purpose, by=by)

    for roll in rehearsal.events:
        if isinstance(roll, AnyRoll) and roll.source == "server":
            yield new(roll.round, roll.phase, roll.combatant, roll.purpose, "server")
    for key, wanted in play.wanted.items():
        if key not in rehearsal.recording.now.play.wanted:
            yield new(play.round, play.phase, wanted.combatant, wanted.purpose, "table")


def difference_outlook(preview: Reexecution, reason: str) -> DifferenceOutlook:
    """The outlook that correcting a copy of the present by a preview's shifts gives. It may be refused."""
    now = combat = preview.recording.now
    for command in as_commands(preview, reason):
        combat = decide(combat, command, ThrowawayDice(now, ()), CommandMetadata(GM, "")).combat
    return DifferenceOutlook(shifts=tuple(shifts(now, combat)))
