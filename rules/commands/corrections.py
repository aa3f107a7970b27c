"""The game master's corrections. Players see that something changed and why, but no secret values."""

from copy import copy

from msgspec import UNSET, structs

from events.log.commands import Change, Correct
from events.log.play import (
    ControlSet,
    Corrected,
    DormancySet,
    Hid,
    Moved,
    OneOffSet,
    OptionsSet,
    Renamed,
    Resized,
    SheetSet,
    SideChanged,
)
from events.refusal import Illegal, WrongMoment, within
from projections.state.combat import Fighter
from rules.bots.policies import require_policy
from rules.commands.counters import set_counters
from rules.commands.orders import lapse_orders
from rules.commands.roster import check_conditions
from rules.commands.typed_input.sheets import as_json, read_options, sheet_for
from rules.engine import flow
from rules.engine.context import CommandContext
from rules.engine.health import wounds_after


def correct(context: CommandContext, command: Correct) -> None:
    """Apply changes to options and combatants, then end the standing orders that lost their target."""
    context.require_unlocked()
    if not command.items and not command.options:
        raise Illegal("nothing_to_change", "Name a `combatant` and what to change, or `options`.")
    if command.recount and (context.play.status, context.play.phase) != ("running", 1):
        raise WrongMoment("round_under_way", "A round is recounted only in its first phase.", field="recount")
    if command.options:
        options = read_options(context.game.name, as_json(context.play.options), command.options)
        changed = tuple(sorted(command.options)) if options != context.play.options else ()
        context.emit(
            Corrected(
                combatant=None, changed=changed, reason=command.reason, dispute=context.metadata.dispute
            )
        )
        if changed:
            context.emit(OptionsSet(options=options))
    before = context.play.copy()
    for index, change in enumerate(command.items):
        with within(f"items[{index}]"):
            fighter = context.fighter(change.combatant)
            if _has_effect(context, fighter, change):
                _change(context, fighter, change, command.reason)
            else:
                _emit_corrected(context, fighter, (), command.reason)
    lapse_orders(context, before)
    if command.recount:
        context.game.begin_round(context)
    flow.take_stock(context)


def _has_effect(context: CommandContext, fighter: Fighter, change: Change) -> bool:
    """Whether the change would leave the fighter any different. It is tried on a copy of the combat."""
    trial = CommandContext(context.combat.copy(), context.metadata, context.dice)
    tried = trial.fighter(fighter.id)
    _change(trial, tried, change, "")
    before, after = (structs.replace(it, sheet=context.game.current_sheet(it)) for it in (fighter, tried))
    return before != after


def _emit_corrected(context: CommandContext, fighter: Fighter, changed: tuple[str, ...], reason: str) -> None:
    context.emit(
        Corrected(combatant=fighter.id, changed=changed, reason=reason, dispute=context.metadata.dispute),
        context.audience_of(fighter.id, fighter.side, "own" if fighter.hidden else "public"),
    )


def _change(context: CommandContext, fighter: Fighter, change: Change, reason: str) -> None:
    changed = tuple(field for field in as_json(change) if field != "combatant")
    if not changed:
        raise Illegal("nothing_to_change", f"Say what to change about {fighter.name}.")
    check_conditions(context.game, change.add_conditions, "add_conditions")
    # Any condition that the fighter has can be removed, even one that only a spell's entry defines.
    not_held = tuple(it for it in change.remove_conditions if it not in fighter.conditions)
    check_conditions(context.game, not_held, "remove_conditions")
    if fighter.hidden and change.hidden is False:
        change_name_and_side(context, fighter, change)  # first, so that the old ones stay secret
        context.show(fighter)
        change = structs.replace(change, name=None, side=None, shown_as=UNSET)
    _emit_corrected(context, fighter, changed, reason)
    if change.hidden and not fighter.hidden:
        context.emit(Hid(combatant=fighter.id))
    change_name_and_side(context, fighter, change)
    _change_participation(context, fighter, change)
    _change_sheet_and_health(context, fighter, change)


def change_name_and_side(context: CommandContext, fighter: Fighter, change: Change) -> None:
    """Apply changes to the name, alias and side. Under an alias, a new `name` is as secret as the old."""
    if (change.name, change.shown_as, change.side) == (None, UNSET, None):
        return
    name, former_alias = change.name or fighter.own_name, fighter.name if fighter.true_name else None
    alias = former_alias if change.shown_as is UNSET else change.shown_as
    if alias and alias != fighter.name:
        context.emit(Renamed(combatant=fighter.id, name=alias))
    elif not alias and (change.name or former_alias):
        context.emit(Renamed(combatant=fighter.id, name=name, lifts=former_alias))
    if change.side is not None:
        context.emit(SideChanged(combatant=fighter.id, side=change.side))
    context.confide_name(fighter, name if alias else None)


def _change_participation(context: CommandContext, fighter: Fighter, change: Change) -> None:
    """Apply changes to dormancy, control, position, size, initiative, counters and the one-off modifier."""
    id = fighter.id
    if change.dormant is not None:
        context.emit(DormancySet(combatant=id, dormant=change.dormant))
    if change.dice is not UNSET or change.bot is not UNSET:
        require_policy(context.game, change.bot or None)
        dice = fighter.dice if change.dice is UNSET else change.dice
        context.emit(
            ControlSet(combatant=id, dice=dice, bot=fighter.bot if change.bot is UNSET else change.bot)
        )
    if change.position is not UNSET:
        context.emit(Moved(combatant=id, to=change.position))
    if change.radius is not None:
        context.emit(Resized(combatant=id, radius=change.radius))
    if change.modifier is not None:
        context.emit(OneOffSet(combatant=id, value=change.modifier))
    if change.initiative is not UNSET:
        context.set_initiative(fighter, change.initiative)
    set_counters(context, fighter, change.counters)


def _change_sheet_and_health(context: CommandContext, fighter: Fighter, change: Change) -> None:
    """Apply changes to the sheet, wounds and conditions.

    Conditions come last, so that they overrule those that the wounds imply.
    """
    game, was = context.game, copy(fighter)
    if change.sheet:
        sheet = sheet_for(fighter.name, game, as_json(game.current_sheet(fighter)), change.sheet)
        max_hp = game.max_hp(sheet)
        former = was.max_hp if max_hp != was.max_hp else None
        context.emit(SheetSet(combatant=fighter.id, sheet=sheet, max_hp=max_hp, max_hp_before=former))
        game.on_sheet_set(context, fighter, change.sheet.keys())
    temp_hp = fighter.temp_hp if change.temp_hp is None else change.temp_hp
    absorbed = min(temp_hp, change.damage)
    context.set_temp_hp(fighter, temp_hp - absorbed)
    wounds = wounds_after(fighter, structs.replace(change, damage=change.damage - absorbed))
    bruises = 0 if change.rest else fighter.bruises if change.bruises is None else change.bruises
    if (wounds, bruises, fighter.max_hp) != (was.wounds, was.bruises, was.max_hp):
        context.set_health(fighter, wounds, bruises, was)
        game.on_health_set(context, fighter, was)
    gain, lose = dict.fromkeys(change.add_conditions), dict.fromkeys(change.remove_conditions)
    context.change_conditions(fighter, None, gain, lose)
