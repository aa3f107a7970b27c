"""The game master puts effects on combatants, takes them off, and writes notes."""

from msgspec import structs

from events.log.base import GM_ONLY
from events.log.commands import AddEffect, AddNote, EndEffect
from events.log.effects import EachRound, Effect, Noted
from events.refusal import Illegal, Malformed, Missing, within
from projections.state.combat import Fighter
from rules.commands.typed_input.spelling import required_name
from rules.engine.context import CommandContext
from rules.free_rolls.rolling import read_expression

MAX_EFFECTS = 20  # on one fighter


def add_effect(context: CommandContext, command: AddEffect) -> None:
    context.require_unlocked()
    fighter = context.fighter(command.combatant)
    if len(fighter.effects) >= MAX_EFFECTS:
        detail = f"A combatant has at most {MAX_EFFECTS} effects. Remove one of {fighter.name}'s first."
        raise Illegal("too_many_effects", detail, field="combatant")
    if command.id in context.play.effect_ids():
        raise Illegal("id_taken", f"Another effect has the id `{command.id}`.", field="id")
    if command.id in (".", ".."):
        raise Malformed("malformed", f"`{command.id}` cannot stand in a URL, so it is no id.", field="id")
    if command.until:
        with within("until"):
            context.fighter(command.until.combatant)
    if command.applies_to and not command.modifier:
        raise Illegal(
            "no_modifier", "`applies_to` says where a `modifier` counts. Give one.", field="modifier"
        )
    effect = Effect(**{field: getattr(command, field) for field in Effect.__struct_fields__})
    each_round = effect.each_round and _filled_in(context, fighter, effect.each_round)
    effect = structs.replace(effect, name=required_name(effect.name, "name"), each_round=each_round)
    context.begin_effect(fighter, effect, command.id)


def _filled_in(context: CommandContext, fighter: Fighter, each_round: EachRound) -> EachRound:
    """The dice in canonical form, with the numbers on his sheet as they are now for their `@names`."""
    field = "heal" if each_round.damage is None else "damage"
    expression = read_expression(context, fighter, getattr(each_round, field), f"each_round.{field}")
    return EachRound(**{field: str(expression)})


def end_effect(context: CommandContext, command: EndEffect) -> None:
    context.require_unlocked()
    for fighter in context.play.fighters.values():
        for active in fighter.effects:
            if active.id == command.effect:
                context.end_effect(fighter, active, "removed")
                return
    raise Missing("unknown_effect", f"There is no effect `{command.effect}`. It may have ended.")


def add_note(context: CommandContext, command: AddNote) -> None:
    if not command.text.strip():
        raise Malformed("malformed", "The `text` is blank.", field="text")
    context.emit(Noted(text=command.text, secret=command.secret), GM_ONLY if command.secret else None)
