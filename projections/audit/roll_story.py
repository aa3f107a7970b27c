"""The sentences for free rolls, their requests and their contests."""

from events.log import free_rolls as f
from events.log.base import Event
from events.log.commands.free_rolls import Succeeds
from events.log.play import Contested
from events.log.values import GM, Modifier
from events.names import one_line
from projections.audit.event_index import EventIndex
from projections.book import ONE_OFF
from projections.game import Names

_SECRECY = {None: "", "own": " in secret", "gm": " blind"}
_APPLIED = {"damage": "damage", "blow": "a blow", "heal": "healing"}


def sentence(event_index: EventIndex, event: Event, name: Names) -> str | None:
    """The sentence for one of the events of free rolls, or None for any other event."""
    match event:
        case f.FreeRolled():
            return free_roll(event_index, event, name)
        case Contested() if f.is_opposed_roll(event):
            return _opposed(event, name)
        case f.RollRequested():
            return _request(event, name)
        case f.BlindRollRequested() if event.seq - 1 not in event_index.by_seq:
            return f"{name(event.combatant)} is asked for a blind roll."
        case f.RollDeclined():
            return f"{name(event.combatant)} does not make the roll that was asked for."
        case f.RollRevealed():
            told = free_roll(event_index, event.event, name)
            return f"{_actor(event_index, event.actor)} reveals a secret roll. {told}"
    return None


def free_roll(event_index: EventIndex, roll: f.FreeRolled, name: Names) -> str:
    who = name(roll.combatant) if roll.combatant else _actor(event_index, roll.actor)
    if roll.purpose == "needs":
        return f"What {who} needs{_for(roll.label)} is rolled{_SECRECY[roll.secret]}: {roll.breakdown}."
    first = event_index.first_shown(roll)
    where = " at the table" if first.source == "table" else ""
    text = f"{who} rolls{_SECRECY[roll.secret]}{where}{_for(roll.label)}"
    if roll.applied:
        text += f", as {_APPLIED[roll.applied]}{f' to {name(roll.against)}' if roll.against else ''}"
    elif roll.against:
        text += f" against {name(roll.against)}"
    text += f": {full_breakdown(roll)}"
    if roll.needs is not None:
        text += f", {_needing(roll.succeeds, roll.needs)}"
        if roll.modifiers and not roll.added:
            text += f" with{_terms(roll.modifiers)}"
        text += ": a success" if roll.success else ": a failure"
    if mistyped := event_index.roll(first.origin):
        text += f"; amended from {mistyped.breakdown}"
    return f"{text}."


def full_breakdown(roll: f.FreeRolled) -> str:
    """A free roll's working as far as its total: the dice, and then any modifiers."""
    return f"{roll.breakdown},{_terms(roll.added)} = {roll.total}" if roll.added else roll.breakdown


def _opposed(contest: Contested, name: Names) -> str:
    """The sentence on who won an opposed roll."""
    winner, loser = sorted(contest.marks, key=lambda mark: mark.combatant != contest.winner)
    if contest.winner is None:
        return f"{name(winner.combatant)} and {name(loser.combatant)} tie at {winner.value}."
    lower = ", as the lower roll wins" if winner.value < loser.value else ""
    score = f"{winner.value} to {loser.value}{lower}"
    return f"{name(winner.combatant)} beats {name(loser.combatant)}, {score}."


def _request(request: f.RollRequested, name: Names) -> str:
    text = f"{name(request.combatant)} is asked to roll {one_line(request.expression)}"
    text += f"{_SECRECY[request.secret]}{_for(request.label)}"
    if request.challenge:
        text += f" against {name(request.challenge.combatant)}"
    if request.needs:
        text += f", {_needing(request.succeeds, request.needs)}"
    return f"{text}."


def _actor(event_index: EventIndex, actor: str) -> str:
    return event_index.actor(actor).capitalize() if actor == GM else event_index.actor(actor)


def _terms(modifiers: tuple[Modifier, ...]) -> str:
    return "".join(f" {it.value:+} ({one_line(it.name or ONE_OFF.title)})" for it in modifiers)


def _for(label: str | None) -> str:
    return f" for “{one_line(label)}”" if label else ""


def _needing(succeeds: Succeeds, needs: int | str) -> str:
    return f"needing {succeeds.replace('_', ' ')} {needs}"
