"""Who is in the fight: joining, leaving, starting, and going on to the next one."""

from collections.abc import Collection, Sequence
from copy import copy
from itertools import count

from msgspec import to_builtins
from msgspec.structs import replace

from events.log.commands import MAX_COMBATANTS, Encounter, Entrant, Join, Leave, Start
from events.log.play import Enrolled, Left
from events.log.values import MAX_AMOUNT, Sheet
from events.reading import suggestion
from events.refusal import Illegal, Malformed, WrongMoment
from projections.state.combat import (
    DEAD,
    FLED,
    SHARED_CONDITIONS,
    SURRENDERED,
    UNCONSCIOUS,
    AnyCombat,
    Fighter,
)
from rules.bots.policies import require_policy
from rules.commands.counters import set_counters
from rules.commands.orders import lapse_orders
from rules.commands.typed_input.copies import copies_of
from rules.commands.typed_input.sheets import as_json, preset_of, sheet_for, sheet_of_preset
from rules.engine import flow
from rules.engine.context import CommandContext
from rules.engine.plug_in.game import Game, ruleset_of


def join(context: CommandContext, command: Join) -> None:
    context.require_unlocked()
    enrol(context, command.combatant, ids=command.ids)
    flow.take_stock(context)


def enrol(
    context: CommandContext,
    entrant: Entrant,
    others: Sequence[Entrant] = (),
    *,
    ids: Sequence[str] = (),
    carried: bool = False,
) -> None:
    """Add a combatant or his copies, which get `ids` if any are given. `others` join in the same command.

    A sheet that is `carried` from another fight keeps its skills as spelled, even both `Axe` and `axe`.
    """
    game = context.game
    if (
        len(context.play.fighters) + (entrant.count or 1) > MAX_COMBATANTS
        and not context.combat.table.is_campaign
    ):
        detail = f"A combat holds at most {MAX_COMBATANTS} combatants."
        raise Illegal("too_many_combatants", detail, field="count" if entrant.count else None)
    if entrant.id in (".", ".."):
        raise Malformed("malformed", f"`{entrant.id}` cannot stand in a URL, so it is no id.", field="id")
    name, sheet = name_and_sheet(game, entrant, carried=carried)
    check_conditions(game, entrant.conditions, "conditions")
    require_policy(game, entrant.bot)
    reserved = [other.id for other in others]
    for index, it in enumerate(copies_of(entrant, name, context.play, others)):
        _enrol_one(context, replace(it, id=ids[index]) if ids else it, sheet, reserved)


def _enrol_one(
    context: CommandContext, entrant: Entrant, sheet: Sheet, reserved: Collection[str | None]
) -> None:
    game, fighters = context.game, context.play.fighters
    if entrant.id in fighters:
        raise Illegal("id_taken", f"Another combatant has the id `{entrant.id}`.", field="id")
    assert entrant.name
    id = entrant.id or next(
        id for n in count(context.combat.seq + 1) if (id := f"c{n}") not in (*fighters, *reserved)
    )
    enrolled = Enrolled(
        combatant=id,
        name=entrant.shown_as or entrant.name,
        side=entrant.side,
        sheet=sheet,
        max_hp=game.max_hp(sheet),
        hidden=entrant.hidden,
        dormant=entrant.dormant,
        position=entrant.position,
        radius=entrant.radius or None,
        external_id=entrant.external_id,
        dice=entrant.dice,
        bot=entrant.bot,
    )
    context.emit(enrolled, context.audience_of(id, entrant.side, "own" if entrant.hidden else "side"))
    fighter = fighters[id]
    if not fighter.hidden:
        context.show(fighter)
    context.confide_name(fighter, entrant.name if entrant.shown_as else None)
    game.on_sheet_set(context, fighter, None)
    if entrant.wounds or entrant.bruises:
        was = copy(fighter)
        context.set_health(fighter, entrant.wounds, entrant.bruises)
        # Old wounds put nobody out again.
        game.on_health_set(context, fighter, copy(fighter) if entrant.spared else was)
    context.change_conditions(fighter, None, gain=dict.fromkeys(entrant.conditions))
    context.set_temp_hp(fighter, entrant.temp_hp)
    set_counters(context, fighter, entrant.counters)


def name_and_sheet(game: Game, entrant: Entrant, *, carried: bool = False) -> tuple[str, Sheet]:
    """An entrant's name and sheet, with his preset filling in what he does not give."""
    preset = preset_of(game, entrant.preset) if entrant.preset else None
    name = entrant.name or (preset and preset.name)
    if not name:
        raise Malformed("malformed", "A combatant needs a `name`, or a `preset`.", field="name")
    if entrant.preset and not entrant.sheet:
        sheet = sheet_of_preset(game, entrant.preset)
    else:
        base = preset.sheet if preset else to_builtins(entrant.sheet, order="sorted") if carried else {}
        sheet = sheet_for(name, game, base, entrant.sheet)
    return name, sheet


def check_conditions(game: Game, conditions: tuple[str, ...], field: str) -> None:
    known = game.conditions | SHARED_CONDITIONS
    for condition in conditions:
        if condition not in known:
            hint = suggestion(condition, known) or f" These can: {', '.join(sorted(known))}."
            raise Illegal("unknown_condition", f"`{condition}` cannot be set by hand.{hint}", field=field)


def leave(context: CommandContext, command: Leave) -> None:
    context.require_unlocked()
    fighter = context.fighter(command.combatant)
    if fighter.id in context.play.declarers:
        flow.excuse(context, fighter.id)
    before = context.play.copy()
    context.emit(Left(combatant=fighter.id))
    lapse_orders(context, before)
    flow.take_stock(context)


def start(context: CommandContext, command: Start) -> None:
    if context.play.status != "setup":
        raise WrongMoment("already_started", "The combat has started already.")
    if not (sides := flow.sides_standing(context.play)):
        raise Illegal("no_opponents", "A fight needs at least one combatant who is standing.")
    flow.set_opposed(context, len(sides) > 1)
    flow.begin_round(context)


def check_taken(fighters: dict[str, Fighter], take: Sequence[str]) -> None:
    """Refuse to take anyone to the next fight who is unknown or dead."""
    for index, id in enumerate(take):
        if id not in fighters:
            raise Illegal("unknown_combatant", f"There is no combatant `{id}`.", field=f"take[{index}]")
        if DEAD in fighters[id].conditions:
            raise Illegal("dead", f"{fighters[id].name} is dead.", field=f"take[{index}]")


def survivors(combat: AnyCombat, take: Sequence[str] | None = None) -> Encounter:
    """The next fight's set-up, with what lasts of this one: those in `take`, or all not dead or fled."""
    game, table = ruleset_of(combat.table.ruleset), combat.table
    fighters = combat.play.fighters
    if take is None:
        take = [id for id, f in fighters.items() if not {DEAD, FLED}.intersection(f.conditions)]
    check_taken(fighters, take)
    left = [f for f in fighters.values() if f.id in take]
    return Encounter(
        ruleset=table.ruleset,
        name=table.name,
        options=as_json(combat.play.options),
        dice=table.dice,
        tags=table.tags,
        combatants=tuple(as_entrant(game, fighter) for fighter in left),
    )


def as_entrant(game: Game, fighter: Fighter) -> Entrant:
    """A fighter as he would enter another fight."""
    shared = [condition for condition in fighter.conditions if condition in (UNCONSCIOUS, SURRENDERED)]
    return Entrant(
        id=fighter.id,
        name=fighter.own_name,
        shown_as=fighter.name if fighter.true_name else None,
        side=fighter.side,
        sheet=as_json(game.lasting_sheet(fighter)),
        hidden=fighter.hidden,
        dormant=fighter.dormant,
        radius=fighter.radius or None,
        external_id=fighter.external_id,
        dice=fighter.dice,
        bot=fighter.bot,
        wounds=min(fighter.wounds, MAX_AMOUNT),  # with more, the recorded command could not be read back
        bruises=min(fighter.bruises, MAX_AMOUNT),
        conditions=(*shared, *game.lasting_conditions(fighter)),
        spared=game.out_by_wounds(fighter) not in (None, *fighter.conditions),
        counters=fighter.counters,
    )
