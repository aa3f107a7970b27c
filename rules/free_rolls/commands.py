"""Decides the command that makes a free roll of any kind, and the one that reveals a secret roll."""

import msgspec
from msgspec.structs import replace

from events.log.base import EVERYONE
from events.log.commands.free_rolls import Application, RevealRoll, RollFreely, Versus
from events.log.free_rolls import FreeRolled, RollRequested, RollRevealed
from events.log.values import GM
from events.refusal import Forbidden, Illegal, Malformed, Missing, within
from projections.state.combat import Fighter
from projections.state.free_keys import next_key, series_of
from projections.state.prompts import dice_of
from rules.commands.typed_input.spelling import optional_name
from rules.dice.language import DiceError, Template, parse_template
from rules.dice.records import dice_wanted, refusing
from rules.engine.context import CommandContext
from rules.free_rolls import requests
from rules.free_rolls.applying import apply_total
from rules.free_rolls.rolling import (
    PreparedRoll,
    audience_for,
    challenge_of,
    is_concealed,
    make,
    read_expression,
    read_table_dice,
    secrecy_for,
)


def roll_freely(context: CommandContext, command: RollFreely) -> None:
    if command.prompt is not None:
        make(context, _prepare_answer(context, command, command.prompt))
        return
    prepared = _prepare(context, command)
    if command.versus:
        _oppose(context, prepared, command, command.versus)
    elif command.apply:
        _apply(context, prepared, command.apply)
    else:
        make(context, prepared)


def _prepare_answer(context: CommandContext, command: RollFreely, prompt: str) -> PreparedRoll:
    if command != RollFreely(
        prompt=prompt, faces=command.faces, expression=command.expression, combatant=command.combatant
    ):
        detail = (
            "The request says what kind of roll it is. With `prompt`, give at most `faces` and `expression`."
        )
        raise Malformed("malformed", detail, field="prompt")
    request = requests.open_requests(context).get(prompt)
    if request is None or command.combatant not in (None, request.combatant):
        raise requests.stale_request("prompt")
    return requests.prepare_answer(context, request, command.faces, command.expression)


def _prepare(context: CommandContext, command: RollFreely) -> PreparedRoll:
    if command.expression is None:
        raise Malformed("malformed", "Give an `expression` to roll, such as `1d20+3`.", field="expression")
    kinds = [field for field in ("needs", "versus", "apply") if getattr(command, field) is not None]
    if len(kinds) > 1:
        raise Malformed("malformed", f"A roll takes `{kinds[0]}` or `{kinds[1]}`, not both.", field=kinds[1])
    if command.succeeds == "at_most" and kinds not in (["needs"], ["versus"]):
        raise Malformed("malformed", "`succeeds` goes with `needs` or `versus`.", field="succeeds")
    roller = context.fighter(command.combatant) if command.combatant else None
    expression = read_expression(context, roller, command.expression, "expression")
    return PreparedRoll(
        roller=roller,
        expression=expression,
        at_table=read_table_dice(context, roller, expression, command.faces),
        label=optional_name(command.label) or expression.label,
        secret=secrecy_for(context, roller, command.secret),
        needs=None if command.needs is None else read_expression(context, roller, command.needs, "needs"),
        succeeds=command.succeeds,
    )


def _apply(context: CommandContext, prepared: PreparedRoll, application: Application) -> None:
    context.require_unlocked()
    with within("apply"):
        target = context.fighter(application.combatant)
    secret = "gm" if is_concealed(context, target) else prepared.secret
    rolled = make(
        context, replace(prepared, secret=secret, against=target.id, applied=application.applied_as)
    )
    apply_total(context, rolled, target)


# Opposed rolls


def _oppose(context: CommandContext, first: PreparedRoll, command: RollFreely, versus: Versus) -> None:
    """Make the first roll. The second follows at once if it is the actor's to make, or else is requested."""
    roller, text = first.roller, versus.expression or command.expression
    assert text
    if roller is None:
        raise Malformed("malformed", "Name the `combatant` who makes an opposed roll.", field="combatant")
    with within("versus"):
        opponent = _opponent(context, roller, versus.combatant)
        secret = "gm" if is_concealed(context, opponent) else first.secret
        first = replace(first, against=opponent.id, secret=secret, is_opposed=True)
        second = _prepare_second(context, first, opponent, text, versus.faces)
        with refusing("bad_dice", "expression"):
            template = parse_template(text)
            dice = dice_wanted(second.expression) if second else _dice_for_any_sheet(template)
    if second and not _waits_for_table(context, second):
        make(context, replace(second, challenge=challenge_of(make(context, first))))
        return
    requests.require_room(context, roller, lambda it: it.challenge and it.challenge.combatant == roller.id)
    secret = "gm" if first.secret else None
    challenge = challenge_of(make(context, first))
    requested = RollRequested(
        combatant=opponent.id,
        key=next_key(context.play, series_of(opponent.id, GM, "challenged", secret)),
        expression=str(second.expression) if second else text,
        dice=dice,
        label=first.label,
        succeeds=first.succeeds,
        secret=secret,
        challenge=challenge,
    )
    context.emit(requested, audience_for(opponent.id, GM, secret))


def _opponent(context: CommandContext, roller: Fighter, id: str) -> Fighter:
    opponent: Fighter | None = context.play.fighters.get(id)
    if opponent is None or (opponent.hidden and not _controls(context, id)):
        raise Missing("unknown_combatant", f"There is no combatant `{id}`.", field="combatant")
    if opponent is roller:
        raise Illegal("own_opponent", "An opposed roll takes two combatants.", field="combatant")
    return opponent


def _prepare_second(
    context: CommandContext, first: PreparedRoll, opponent: Fighter, text: str, faces: tuple[int, ...] | None
) -> PreparedRoll | None:
    """The opponent's roll, or None if it is another seat's to make: its sheet is not the actor's to read."""
    if not _controls(context, opponent.id):
        if faces:
            raise Forbidden(
                "not_your_combatant", f"Your seat does not act for `{opponent.id}`.", field="faces"
            )
        return None
    assert first.roller
    expression = read_expression(context, opponent, text, "expression")
    return PreparedRoll(
        roller=opponent,
        expression=expression,
        at_table=read_table_dice(context, opponent, expression, faces),
        label=first.label,
        secret="gm" if first.secret else None,
        succeeds=first.succeeds,
        against=first.roller.id,
        is_opposed=True,
    )


def _waits_for_table(context: CommandContext, second: PreparedRoll) -> bool:
    assert second.roller
    on_table_dice = dice_of(context.combat.table, second.roller) == "table"
    return on_table_dice and second.expression.has_dice and not (second.at_table or second.secret)


def _dice_for_any_sheet(template: Template) -> tuple[int, ...]:
    """The first dice to throw, or none if they seem to depend on the values of the template's names."""
    if not template.names:
        return dice_wanted(template.bind())
    try:
        one, other = (dice_wanted(template.bind(dict.fromkeys(template.names, value))) for value in (2, 3))
    except DiceError:
        return ()  # whoever answers is told, if it also fails with the real sheet
    return one if one == other else ()


def _controls(context: CommandContext, combatant: str | None) -> bool:
    seat = context.combat.table.seats.get(context.metadata.actor)
    return context.metadata.actor == GM or bool(seat and combatant in seat.combatants)


# Revealing


def reveal_roll(context: CommandContext, command: RevealRoll) -> None:
    rolled = msgspec.convert(command.event, FreeRolled)
    is_own = (
        rolled.actor == context.metadata.actor
        if rolled.combatant is None
        else _controls(context, rolled.combatant)
    )
    if not rolled.secret:
        raise Illegal("not_secret", f"Roll {rolled.seq} was made in the open.")
    if context.metadata.actor != GM and not (is_own and rolled.secret == "own"):
        raise Forbidden("game_master_only", "Only the game master may reveal that roll.")
    named = [context.play.fighters.get(id) for id in (rolled.combatant, rolled.against) if id]
    if any(fighter and fighter.hidden for fighter in named):
        raise Illegal("hidden_combatant", "That roll names a hidden combatant. Bring it into sight first.")
    if any(fighter and is_concealed(context, fighter) for fighter in named):
        raise Illegal("true_name_shown", "That roll would give a true name away. Lift the alias first.")
    context.emit(RollRevealed(roll=rolled.seq, event=rolled), EVERYONE)
