"""A campaign's side of its fights: lending them characters, and taking those back with their wounds."""

from copy import copy

from events.log import campaign as e
from events.log import commands as c
from events.log.base import EVERYONE, GM_ONLY
from events.refusal import WrongMoment
from projections.state.combat import Fighter
from rules.campaign.characters import require_at_leisure, require_character, set_sheet
from rules.commands.roster import enrol
from rules.engine.context import CommandContext


def book(context: CommandContext, command: c.BookFight) -> None:
    for id in command.characters:
        _require_free(context, id)
    previous = context.combat.table.ledger.last_booked
    context.emit(
        e.FightBooked(fight=command.fight, characters=command.characters, previous=previous), GM_ONLY
    )


def send(context: CommandContext, command: c.SendCharacter) -> None:
    _require_free(context, command.character)
    context.emit(e.CharacterSent(fight=command.fight, character=command.character), GM_ONLY)


def _require_free(context: CommandContext, id: str) -> None:
    require_character(context.combat, id, "from")
    require_at_leisure(context.combat, id)


def announce(context: CommandContext, command: c.AnnounceFight) -> None:
    context.emit(e.FightStarted(fight=command.fight, name=command.name))


def settle(context: CommandContext, command: c.SettleFight) -> None:
    booking = context.combat.table.ledger.unsettled.get(command.fight)
    if booking is None or any(outcome.id not in booking.characters for outcome in command.outcomes):
        raise WrongMoment("not_booked", f"The fight `{command.fight}` does not hold these characters.")
    context.emit(
        e.FightSettled(fight=command.fight, end=command.end), EVERYONE if booking.started else GM_ONLY
    )
    # Entering an empty fight gives each the conditions that follow from what lasts, and no others.
    empty = CommandContext(context.combat.copy(), context.metadata, context.dice)
    empty.play.fighters = {}
    for outcome in command.outcomes:
        enrol(empty, outcome)
    for id, fighter in empty.play.fighters.items():
        _become(context, context.play.fighters[id], fighter)


def _become(context: CommandContext, character: Fighter, outcome: Fighter) -> None:
    """Emit what has changed about a character, and nothing for what has not."""
    was = copy(character)
    if outcome.sheet != character.sheet:
        set_sheet(context, character, outcome.sheet)
    if (outcome.wounds, outcome.bruises, outcome.max_hp) != (was.wounds, was.bruises, was.max_hp):
        context.set_health(character, outcome.wounds, outcome.bruises, was)
    ended = [it for it in character.conditions if it not in outcome.conditions]
    context.change_conditions(character, None, outcome.conditions, ended)
    context.set_counters(character, dict.fromkeys(character.counters) | outcome.counters)
