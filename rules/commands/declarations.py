"""Answering prompts: declarations, standing orders, table dice, claims, and the game master's `advance`."""

from events.log.base import EVERYONE
from events.log.commands import Advance, Declaration, Declare, EnterRolls, FollowOrders, RuleOnClaim, Withdraw
from events.log.play import ClaimRuled, Declared, OrderLapsed, Ready, Withdrawn
from events.log.values import targets_of
from events.refusal import Illegal, Refusal, WrongMoment, within
from projections.state.combat import AnyCombat, Fighter, WantedRoll
from projections.state.prompts import claim_prompt, declare_prompt, roll_prompt
from projections.views.shapes import DeclarePrompt
from rules.commands.typed_input.spelling import respelled_declarations
from rules.dice.keyed import KeyedDice
from rules.dice.language import parse
from rules.dice.notation import Dice
from rules.dice.records import dice_wanted, refusing
from rules.engine import flow
from rules.engine.claims import strike
from rules.engine.context import CommandContext, require_open
from rules.engine.emitter import CommandMetadata
from rules.engine.plug_in.game import Cost, ruleset_of


def prompt_for(combat: AnyCombat, fighter: Fighter) -> DeclarePrompt:
    """The prompt that asks a fighter to declare, with the legal maneuvers."""
    game, play = ruleset_of(combat.table.ruleset), combat.play
    id = declare_prompt(combat, fighter.id)
    return DeclarePrompt(id, fighter.id, play.step, game.may_be_empty(play), game.legal(play, fighter))


def costs(context: CommandContext, command: Declare) -> dict[str, Cost]:
    """What each declaration would cost. Raises whatever declaring them would."""
    context.require_unlocked()
    found: dict[str, Cost] = {}
    for index, declaration in enumerate(command.items):
        try:
            if declaration.combatant in found:
                raise Illegal("declared_twice", "A batch holds one declaration for each.", field="combatant")
            found[declaration.combatant] = _cost(context, declaration)
        except Refusal as refusal:
            raise refusal.within(f"items[{index}]") from None
    return found


def dry_run(combat: AnyCombat, command: Declare) -> dict[str, Cost]:
    """What the declarations would cost, without recording them. Raises whatever declaring would."""
    require_open(combat)
    return costs(
        CommandContext(combat, CommandMetadata("", ""), KeyedDice({})),
        respelled_declarations(command, combat),
    )


def _cost(context: CommandContext, declaration: Declaration) -> Cost:
    fighter = context.fighter(declaration.combatant)
    if fighter.id not in context.play.declarers:
        raise WrongMoment("not_prompted", f"{fighter.name} is not asked to declare now.", field="combatant")
    if declaration.prompt != declare_prompt(context.combat, fighter.id):
        raise _stale_prompt()
    latest = context.play.revisions.get(fighter.id, 0)
    if declaration.revision is not None and declaration.revision < latest:
        raise WrongMoment("stale_revision", f"Revision {latest} is already in.", field="revision")
    return context.game.check(context.play, fighter, declaration.maneuvers)


def declare(context: CommandContext, command: Declare) -> None:
    costs(context, command)
    for it in command.items:
        _emit_declaration(
            context,
            Declared(
                combatant=it.combatant,
                maneuvers=it.maneuvers,
                by=context.metadata.actor,
                revision=it.revision,
                standing=it.standing,
            ),
        )
    flow.lock_if_ready(context)


def _emit_declaration(context: CommandContext, declared: Declared) -> None:
    """Emit a declaration. If it is secret, others get only a `Ready` event."""
    if context.play.options.declarations == "open" and not context.play.fighters[declared.combatant].hidden:
        context.emit(declared, EVERYONE)
    else:
        context.emit(declared)
        context.emit(Ready(combatant=declared.combatant))


def withdraw(context: CommandContext, command: Withdraw) -> None:
    context.require_unlocked()
    fighter = context.fighter(command.combatant)
    if fighter.id not in context.play.intents and not fighter.orders:
        raise WrongMoment("nothing_declared", f"{fighter.name} has no declaration or standing order.")
    context.emit(Withdrawn(combatant=fighter.id))


def with_standing_orders(combat: AnyCombat) -> list[Fighter]:
    """The fighters who are waited for and have a standing order for this step. In an automatic step, all."""
    is_automatic = combat.play.step in ruleset_of(combat.table.ruleset).automatic_steps
    fighters = (combat.play.fighters[id] for id in combat.play.undeclared)
    return [fighter for fighter in fighters if is_automatic or combat.play.step in fighter.orders]


def follow_orders(context: CommandContext, command: FollowOrders) -> None:
    fighters = with_standing_orders(context.combat)
    if not fighters:
        raise WrongMoment("no_orders", "Nobody who is waited for has a standing order.")
    for fighter in fighters:
        _follow_order(context, fighter)
    flow.lock_if_ready(context)


def _follow_order(context: CommandContext, fighter: Fighter) -> None:
    if context.play.step in context.game.automatic_steps:
        context.emit(Declared(combatant=fighter.id, maneuvers=(), by=context.metadata.actor))
        return
    order = fighter.orders[context.play.step]
    targets = [context.play.fighters.get(id) for id in targets_of(*order.maneuvers)]
    try:
        context.game.check(context.play, fighter, order.maneuvers)
    except Refusal as refusal:
        context.emit(OrderLapsed(combatant=fighter.id, rule=refusal.rule))
        return
    # A game may allow attacking a fallen target, but a standing order is not meant to.
    if all(target and target.standing for target in targets):
        _emit_declaration(
            context, Declared(combatant=fighter.id, maneuvers=order.maneuvers, by=order.by, standing=True)
        )
    else:
        context.emit(OrderLapsed(combatant=fighter.id, rule=None))


def enter_rolls(context: CommandContext, command: EnterRolls) -> None:
    keys = {roll_prompt(context.combat, key): key for key in context.play.wanted}
    entered = {}
    for index, roll in enumerate(command.items):
        with within(f"items[{index}]"):
            if (key := keys.pop(roll.prompt, None)) is None:
                raise _stale_prompt()
            entered[key] = _faces_so_far(context.play.wanted[key], roll.faces)
    flow.resolve(context, entered)


def _faces_so_far(wanted: WantedRoll, typed: tuple[int, ...]) -> tuple[int, ...]:
    """All the faces entered for a roll. For an expression, `typed` may go on past the dice asked for."""
    if wanted.expression is None or len(typed) < len(wanted.dice):
        return read_faces(typed, wanted.dice)
    faces = (*wanted.faces, *typed)
    with refusing("wrong_faces", "faces"):
        dice_wanted(parse(wanted.expression), faces)
    return faces


def read_faces(faces: tuple[int, ...], dice: tuple[int, ...]) -> tuple[int, ...]:
    """The values of faces typed for these dice. A real d10 shows 0 for 10, and percentile dice 00 for 100."""
    if len(faces) != len(dice):
        detail = f"The roll is {Dice(dice)}: give one face for each die, so {len(dice)} and not {len(faces)}."
        raise Illegal("wrong_faces", detail, field="faces")
    faces = tuple(
        sides if face == 0 and sides in (10, 100) else face for face, sides in zip(faces, dice, strict=True)
    )
    for index, (face, sides) in enumerate(zip(faces, dice, strict=True)):
        if not 1 <= face <= sides:
            raise Illegal(
                "wrong_faces", f"A d{sides} shows 1 to {sides}, not {face}.", field=f"faces[{index}]"
            )
    return faces


def rule_on_claim(context: CommandContext, command: RuleOnClaim) -> None:
    combatant = next(
        (id for id in context.play.claims if claim_prompt(context.combat, id) == command.prompt), None
    )
    if combatant is None:
        raise _stale_prompt()
    claims = context.play.claims[combatant]
    if unclaimed := [claim for claim in command.strike if claim not in claims]:
        detail = f"`{unclaimed[0]}` was not claimed; the claims are {', '.join(claims)}."
        raise Illegal("unknown_claim", detail, field="strike")
    _strike(context, combatant, command.strike)
    flow.resolve(context, {})


def _strike(context: CommandContext, combatant: str, claims: tuple[str, ...]) -> None:
    maneuvers = tuple(strike(maneuver, claims) for maneuver in context.play.intents[combatant].maneuvers)
    context.emit(ClaimRuled(combatant=combatant, struck=claims, maneuvers=maneuvers))


def advance(context: CommandContext, command: Advance) -> None:
    """Stop waiting: strike the held claims, let the server roll, or declare a default."""
    combat, play = context.combat, context.play
    if play.claims:
        awaited = {claim_prompt(combat, id): id for id in play.claims}
    elif play.locked:
        awaited = {roll_prompt(combat, key): key for key in play.wanted}
    else:
        awaited = {declare_prompt(combat, id): id for id in play.undeclared}
    for index, prompt in enumerate(command.prompts or ()):
        if prompt not in awaited:
            raise _stale_prompt(f"prompts[{index}]")
    if not awaited:
        raise WrongMoment("nothing_awaited", "Nobody is being waited for.")
    given_up = [
        name for prompt, name in awaited.items() if command.prompts is None or prompt in command.prompts
    ]
    if play.claims:
        for id in given_up:
            _strike(context, id, play.claims[id])
        flow.resolve(context, {})
    elif play.locked:
        flow.resolve(context, dict.fromkeys(given_up))
    else:
        for id in given_up:
            _declare_default(context, play.fighters[id])
        flow.lock_if_ready(context)


def _declare_default(context: CommandContext, fighter: Fighter) -> None:
    """Declare for a fighter who did not answer: the standing order, or else the game's fallback."""
    if fighter.bot:
        return  # it declares for itself as soon as this command is done
    if context.play.step in fighter.orders:
        _follow_order(context, fighter)
    if fighter.id not in context.play.intents:
        maneuvers = context.game.fallback(context.play, fighter)
        _emit_declaration(
            context,
            Declared(combatant=fighter.id, maneuvers=maneuvers, by=context.metadata.actor, defaulted=True),
        )


def _stale_prompt(field: str = "prompt") -> WrongMoment:
    detail = "That prompt is not open: it was answered, the phase is over, or there was an undo."
    return WrongMoment("stale_prompt", detail, field=field)
