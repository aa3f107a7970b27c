"""Roll requests: prompts for a free roll, which the fight does not wait for."""

from collections.abc import Callable

from events.log.base import GM_ONLY, Audience, combatant_audience
from events.log.commands import Advance, AnyCommand, EnterRolls
from events.log.commands.free_rolls import DeclineRolls, RequestRolls, RollFreely
from events.log.free_rolls import BlindRollRequested, RollDeclined, RollRequested
from events.log.values import GM
from events.refusal import Forbidden, Illegal, Missing, Refusal, WrongMoment
from projections.state.combat import Fighter
from projections.state.free_keys import is_free, next_key, series_of
from projections.state.prompts import roll_prompt
from rules.commands.typed_input.spelling import optional_name
from rules.dice.records import dice_wanted
from rules.engine.context import CommandContext
from rules.free_rolls.rolling import (
    PreparedRoll,
    audience_for,
    is_concealed,
    read_expression,
    read_table_dice,
    secrecy_for,
)

MAX_OPEN_REQUESTS = 20  # that one combatant was asked for, and again that it has challenged others to


def request_rolls(context: CommandContext, command: RequestRolls) -> None:
    for index, id in enumerate(command.combatants):
        if id not in context.play.fighters:
            raise Missing("unknown_combatant", f"There is no combatant `{id}`.", field=f"combatants[{index}]")
    for id in dict.fromkeys(command.combatants):
        _request(context, command, context.fighter(id))


def _request(context: CommandContext, command: RequestRolls, fighter: Fighter) -> None:
    require_room(context, fighter, lambda it: it.combatant == fighter.id and not it.challenge)
    try:
        expression = read_expression(context, fighter, command.expression, "expression")
        needs = None if command.needs is None else read_expression(context, fighter, command.needs, "needs")
    except Refusal as refusal:
        raise Illegal(refusal.code, f"For {fighter.name}: {refusal.detail}", field=refusal.field) from None
    secret = secrecy_for(context, fighter, command.secret)
    requested = RollRequested(
        combatant=fighter.id,
        key=next_key(context.play, series_of(fighter.id, GM, "asked", secret)),
        expression=str(expression),
        dice=dice_wanted(expression),
        label=optional_name(command.label) or expression.label,
        needs=str(needs) if needs else None,
        succeeds=command.succeeds,
        secret=secret,
    )
    context.emit(requested, audience_for(fighter.id, GM, secret))
    if secret == "gm":
        context.emit(BlindRollRequested(combatant=fighter.id), (combatant_audience(fighter.id),))


def require_room(
    context: CommandContext, fighter: Fighter, counts: Callable[[RollRequested], object]
) -> None:
    """Refuse if too many of the open requests are of the kind that `counts`."""
    if sum(1 for _ in filter(counts, context.play.requests.values())) >= MAX_OPEN_REQUESTS:
        detail = (
            f"{fighter.name} has {MAX_OPEN_REQUESTS} roll requests open. Have some rolled or declined first."
        )
        raise Illegal("too_many_requests", detail)


def open_requests(context: CommandContext) -> dict[str, RollRequested]:
    """The requests that the actor knows of, by the id of their prompt."""
    return {
        roll_prompt(context.combat, key): request
        for key, request in context.play.requests.items()
        if context.metadata.actor == GM or request.is_for_seats
    }


def stale_request(field: str) -> WrongMoment:
    return WrongMoment(
        "stale_prompt", "That prompt is not open: it was answered, or there was an undo.", field=field
    )


def prepare_answer(
    context: CommandContext,
    request: RollRequested,
    faces: tuple[int, ...] | None = None,
    other_expression: str | None = None,
) -> PreparedRoll:
    """The roll that answers a request. Only a challenge may be answered with another expression."""
    roller, challenge = context.fighter(request.combatant), request.challenge
    if faces and request.secret == "gm" and context.metadata.actor != GM:
        raise Forbidden(
            "blind_roll", "This roll is blind, so the server rolls it. Give no `faces`.", field="faces"
        )
    if other_expression and not challenge:
        raise Illegal("fixed_expression", "The game master has said what to roll.", field="expression")
    expression = read_expression(context, roller, other_expression or request.expression, "expression")
    hidden_challenger = challenge and is_concealed(context, context.fighter(challenge.combatant))
    return PreparedRoll(
        roller=roller,
        expression=expression,
        at_table=read_table_dice(context, roller, expression, faces),
        label=request.label,
        secret=request.secret,
        needs=read_expression(context, roller, request.needs, "needs") if request.needs else None,
        succeeds=request.succeeds,
        against=challenge.combatant if challenge and not hidden_challenger else None,
        request=request.key,
        challenge=challenge,
        is_opposed=challenge is not None,
    )


def with_answers_apart(command: EnterRolls | Advance) -> list[AnyCommand]:
    """The command, with what it says of requests' prompts taken out as the free rolls that answer them."""
    rest: AnyCommand
    if isinstance(command, EnterRolls):
        answers = [RollFreely(prompt=it.prompt, faces=it.faces) for it in command.items if is_free(it.prompt)]
        rest = EnterRolls(items=tuple(it for it in command.items if not is_free(it.prompt)))
        is_left = bool(rest.items)
    else:
        answers = [RollFreely(prompt=prompt) for prompt in command.prompts or () if is_free(prompt)]
        rest = Advance(prompts=tuple(it for it in command.prompts or () if not is_free(it)))
        is_left = bool(rest.prompts)
    if not answers:
        return [command]
    return [*answers, rest] if is_left else [*answers]


def decline_rolls(context: CommandContext, command: DeclineRolls) -> None:
    requests = open_requests(context)
    for index, prompt in enumerate(command.prompts):
        if (request := requests.pop(prompt, None)) is None:
            raise stale_request(f"prompts[{index}]")
        declined = RollDeclined(combatant=request.combatant, request=request.key)
        context.emit(declined, _prompted_audience(context, request))


def _prompted_audience(context: CommandContext, request: RollRequested) -> Audience:
    """Those who know that the request is open."""
    if not request.is_for_seats:
        return GM_ONLY
    secret = secrecy_for(context, context.fighter(request.combatant), request.secret)
    return audience_for(request.combatant, GM, "own" if secret else None)
