"""The game master's hand. Players see that something was changed and why, but not what is secret."""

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
    SheetSet,
    SideChanged,
)
from events.refusal import Illegal, WrongMoment, within
from projections.state.combat import Fighter
from rules.commands.orders import lapse_orders
from rules.commands.roster import check_conditions
from rules.commands.sheets import as_json, read_options, read_sheet
from rules.engine import flow
from rules.engine.context import Turn
from rules.engine.health import wounds_after


def correct(turn: Turn, command: Correct) -> None:
    turn.require_unlocked()
    if not command.items and not command.options:
        raise Illegal("nothing_to_change", "Name a `combatant` and what to change, or `options`.")
    if command.recount and (turn.play.status, turn.play.phase) != ("running", 1):
        raise WrongMoment("round_under_way", "A round is recounted only in its first phase.", field="recount")
    if command.options:
        options = read_options(turn.game.name, as_json(turn.play.options), command.options)
        changed = tuple(sorted(command.options)) if options != turn.play.options else ()
        turn.emit(
            Corrected(combatant=None, changed=changed, reason=command.reason, dispute=turn.stamp.dispute)
        )
        if changed:
            turn.emit(OptionsSet(options=options))
    before = turn.play.copy()
    for index, change in enumerate(command.items):
        with within(f"items[{index}]"):
            fighter = turn.fighter(change.combatant)
            if _has_effect(turn, fighter, change):
                _change(turn, fighter, change, command.reason)
            else:
                _announce(turn, fighter, (), command.reason)
    lapse_orders(turn, before)
    if command.recount:
        turn.game.begin_round(turn)
    flow.take_stock(turn)


def _has_effect(turn: Turn, fighter: Fighter, change: Change) -> bool:
    """Whether the change would leave the fighter any different. It is tried on a copy of the combat."""
    trial = Turn(turn.combat.copy(), turn.stamp, turn.dice)
    tried = trial.fighter(fighter.id)
    _change(trial, tried, change, "")
    before, after = (structs.replace(it, sheet=turn.game.sheet_now(it)) for it in (fighter, tried))
    return before != after


def _announce(turn: Turn, fighter: Fighter, changed: tuple[str, ...], reason: str) -> None:
    turn.emit(
        Corrected(combatant=fighter.id, changed=changed, reason=reason, dispute=turn.stamp.dispute),
        turn.audience_of(fighter.id, fighter.side, "own" if fighter.hidden else "public"),
    )


def _change(turn: Turn, fighter: Fighter, change: Change, reason: str) -> None:
    changed = tuple(field for field in as_json(change) if field != "combatant")
    if not changed:
        raise Illegal("nothing_to_change", f"Say what to change about {fighter.name}.")
    check_conditions(turn.game, change.add_conditions, "add_conditions")
    # Whatever he has can be lifted, even a condition that only a spell on someone's sheet names.
    not_held = tuple(it for it in change.remove_conditions if it not in fighter.conditions)
    check_conditions(turn.game, not_held, "remove_conditions")
    if fighter.hidden and change.hidden is False:
        _change_guise(turn, fighter, change)  # first, so that who he was while hidden stays secret
        turn.show(fighter)
        change = structs.replace(change, name=None, side=None)
    _announce(turn, fighter, changed, reason)
    if change.hidden and not fighter.hidden:
        turn.emit(Hid(combatant=fighter.id))
    _change_guise(turn, fighter, change)
    _change_part(turn, fighter, change)
    _change_body(turn, fighter, change)


def _change_guise(turn: Turn, fighter: Fighter, change: Change) -> None:
    if change.name is not None:
        turn.emit(Renamed(combatant=fighter.id, name=change.name))
    if change.side is not None:
        turn.emit(SideChanged(combatant=fighter.id, side=change.side))


def _change_part(turn: Turn, fighter: Fighter, change: Change) -> None:
    """His part in the fight."""
    id = fighter.id
    if change.dormant is not None:
        turn.emit(DormancySet(combatant=id, dormant=change.dormant))
    if change.dice is not UNSET or change.bot is not UNSET:
        dice = fighter.dice if change.dice is UNSET else change.dice
        turn.emit(ControlSet(combatant=id, dice=dice, bot=fighter.bot if change.bot is UNSET else change.bot))
    if change.position is not UNSET:
        turn.emit(Moved(combatant=id, to=change.position))
    if change.modifier is not None:
        turn.emit(OneOffSet(combatant=id, value=change.modifier))


def _change_body(turn: Turn, fighter: Fighter, change: Change) -> None:
    """His sheet, wounds and conditions. Conditions come last, so that they overrule what wounds imply."""
    game, was = turn.game, copy(fighter)
    if change.sheet:
        sheet = read_sheet(game, as_json(game.sheet_now(fighter)), change.sheet)
        max_hp = game.max_hp(sheet)
        former = was.max_hp if max_hp != was.max_hp else None
        turn.emit(SheetSet(combatant=fighter.id, sheet=sheet, max_hp=max_hp, max_hp_before=former))
        game.outfit(turn, fighter, change.sheet.keys())
    wounds = wounds_after(fighter, change)
    bruises = 0 if change.rest else fighter.bruises if change.bruises is None else change.bruises
    if (wounds, bruises, fighter.max_hp) != (was.wounds, was.bruises, was.max_hp):
        turn.set_health(fighter, wounds, bruises, was)
        game.assess(turn, fighter, was)
    gain, lose = dict.fromkeys(change.add_conditions), dict.fromkeys(change.remove_conditions)
    turn.change_conditions(fighter, None, gain, lose)
