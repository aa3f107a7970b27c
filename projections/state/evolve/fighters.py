"""How events about a combatant, or about the options, change the state."""

from events.log import effects as e
from events.log import play as p
from projections.game import projection_of
from projections.state import effects, free_rolls
from projections.state.combat import AnyCombat, AnyPlay
from projections.state.evolve.base import on


@on(p.Enrolled)
def _(combat: AnyCombat, event: p.Enrolled) -> None:
    combat.play.fighters[event.combatant] = projection_of(combat.table.ruleset).fighter(
        id=event.combatant,
        name=event.name,
        side=event.side,
        sheet=event.sheet,
        max_hp=event.max_hp,
        hidden=event.hidden,
        dormant=event.dormant,
        position=event.position,
        external_id=event.external_id,
        dice=event.dice,
        bot=event.bot,
        radius=event.radius or 0,
        grid=combat.play.options.grid or None,
    )


def _retire(play: AnyPlay, *names: str | None) -> None:
    for name in filter(None, names):
        play.former_names = play.former_names.appended(name)


@on(p.Left)
def _(combat: AnyCombat, event: p.Left) -> None:
    free_rolls.drop_requests_of(combat.play, event.combatant)
    combat.play.note_places()
    leaver = combat.play.fighters.pop(event.combatant)
    if combat.table.is_campaign:
        combat.table.ledger = combat.table.ledger.after(event)
    elif combat.table.booked_by:
        combat.play.departed = {**combat.play.departed, leaver.id: leaver}
    _retire(combat.play, leaver.name, leaver.true_name)


@on(p.Shown, p.Hid)
def _(combat: AnyCombat, event: p.Shown | p.Hid) -> None:
    combat.play.fighters[event.combatant].hidden = isinstance(event, p.Hid)


@on(p.Renamed)
def _(combat: AnyCombat, event: p.Renamed) -> None:
    fighter = combat.play.fighters[event.combatant]
    _retire(combat.play, fighter.name)
    fighter.name = event.name
    if event.lifts:
        fighter.true_name = None


@on(p.Aliased)
def _(combat: AnyCombat, event: p.Aliased) -> None:
    fighter = combat.play.fighters[event.combatant]
    if fighter.true_name != event.name:
        _retire(combat.play, fighter.true_name)
    fighter.true_name = event.name


@on(p.SideChanged)
def _(combat: AnyCombat, event: p.SideChanged) -> None:
    combat.play.fighters[event.combatant].side = event.side


@on(p.DormancySet)
def _(combat: AnyCombat, event: p.DormancySet) -> None:
    combat.play.fighters[event.combatant].dormant = event.dormant


@on(p.ControlSet)
def _(combat: AnyCombat, event: p.ControlSet) -> None:
    fighter = combat.play.fighters[event.combatant]
    fighter.dice, fighter.bot = event.dice, event.bot


@on(p.HealthSet)
def _(combat: AnyCombat, event: p.HealthSet) -> None:
    fighter = combat.play.fighters[event.combatant]
    fighter.wounds, fighter.bruises = event.wounds, event.bruises


@on(p.ConditionsChanged)
def _(combat: AnyCombat, event: p.ConditionsChanged) -> None:
    fighter = combat.play.fighters[event.combatant]
    fighter.conditions = tuple(sorted({*fighter.conditions, *event.gained}.difference(event.lost)))


@on(p.Moved)
def _(combat: AnyCombat, event: p.Moved) -> None:
    combat.play.fighters[event.combatant].position = event.to


@on(p.Resized)
def _(combat: AnyCombat, event: p.Resized) -> None:
    combat.play.fighters[event.combatant].radius = event.radius


@on(p.SheetSet)
def _(combat: AnyCombat, event: p.SheetSet) -> None:
    fighter = combat.play.fighters[event.combatant]
    fighter.sheet, fighter.max_hp = event.sheet, event.max_hp


@on(p.OneOffSet)
def _(combat: AnyCombat, event: p.OneOffSet) -> None:
    combat.play.fighters[event.combatant].one_off = event.value


@on(e.TempHpSet)
def _(combat: AnyCombat, event: e.TempHpSet) -> None:
    combat.play.fighters[event.combatant].temp_hp = event.temp_hp


@on(e.CountersSet)
def _(combat: AnyCombat, event: e.CountersSet) -> None:
    fighter = combat.play.fighters[event.combatant]
    fighter.counters = {name: n for name, n in (fighter.counters | event.counters).items() if n is not None}


@on(e.InitiativeChanged)
def _(combat: AnyCombat, event: e.InitiativeChanged) -> None:
    combat.play.fighters[event.combatant].initiative = event.initiative


@on(e.EffectBegan, e.EffectTimed, e.EffectEnded)
def _(combat: AnyCombat, event: e.EffectBegan | e.EffectTimed | e.EffectEnded) -> None:
    fighter = combat.play.fighters[event.combatant]
    fighter.effects = effects.after(fighter.effects, event)


@on(p.OptionsSet)
def _(combat: AnyCombat, event: p.OptionsSet) -> None:
    combat.play.options = event.options
    for fighter in combat.play.fighters.values():
        fighter.grid = event.options.grid or None
