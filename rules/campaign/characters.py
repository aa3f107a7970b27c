"""A campaign's characters and creatures: adding them, updating them, and resting."""

from collections.abc import Collection
from copy import copy
from itertools import count

from msgspec.structs import replace

from events.log import commands as c
from events.log.base import GM_ONLY
from events.log.campaign import Filed, Rested
from events.log.play import SheetSet
from events.log.values import MAX_AMOUNT, Sheet
from events.reading import suggestion
from events.refusal import Illegal, WrongMoment, within
from projections.state.combat import DEAD, UNCONSCIOUS, AnyCombat, Fighter
from rules.commands.corrections import change_name_and_side
from rules.commands.roster import enrol, name_and_sheet
from rules.commands.typed_input.sheets import as_json
from rules.engine.context import CommandContext
from rules.engine.health import wounds_after


def member(campaign: AnyCombat, id: str, field: str) -> Fighter:
    """The character or creature with this id. Refuses an unknown one, naming `field`."""
    fighters: dict[str, Fighter] = campaign.play.fighters
    if id not in fighters:
        detail = f"The campaign has no character or creature `{id}`.{suggestion(id, fighters)}"
        raise Illegal("unknown_character", detail, field=field)
    return fighters[id]


def require_character(campaign: AnyCombat, id: str, field: str) -> None:
    """Refuse an id that is unknown, or a creature's."""
    name = member(campaign, id, field).own_name
    if not campaign.table.ledger.is_character(id):
        raise Illegal("not_a_character", f"{name} is a creature, which is only a pattern.", field=field)


def require_at_leisure(campaign: AnyCombat, id: str, advice: str = "Close that first.") -> None:
    """Refuse a character whom a fight holds, since settling it will say what became of him."""
    if fight := campaign.table.ledger.fight_of(id):
        name = campaign.play.fighters[id].own_name
        raise WrongMoment("in_a_fight", f"{name} is in the fight `{fight}`. {advice}")


def file_characters(context: CommandContext, command: c.FileCharacters) -> None:
    fighters = context.play.fighters
    chosen = {item.combatant.id for item in command.items}
    for index, item in enumerate(command.items):
        with within(f"items[{index}]"):
            if command.update and item.combatant.id in fighters:
                _update(context, fighters[item.combatant.id], item)
            else:
                _add(context, item, chosen)


def _add(context: CommandContext, item: c.Filing, chosen: Collection[str | None]) -> None:
    fighters, entrant = context.play.fighters, item.combatant
    if len(fighters) >= c.MAX_CHARACTERS:
        detail = f"A campaign holds at most {c.MAX_CHARACTERS:,} characters and creatures."
        raise Illegal("too_many_characters", detail)
    if entrant.count is not None:
        raise Illegal("not_in_a_campaign", "Give `count` when the creature enters a fight.", field="count")
    free_ids = (id for n in count(context.combat.seq + 1) if (id := f"p{n}") not in fighters)
    id = entrant.id or next(id for id in free_ids if id not in chosen)
    # First, since the kind decides who sees the events that follow.
    context.emit(Filed(character=id, kind=item.kind, preset=entrant.preset), GM_ONLY)
    enrol(context, replace(entrant, id=id))


def _update(context: CommandContext, fighter: Fighter, item: c.Filing) -> None:
    id, entrant = fighter.id, item.combatant
    name, sheet = name_and_sheet(context.game, entrant)
    _refile(context, id, item.kind, entrant.preset)
    new_name, new_side = (
        name if name != fighter.own_name else None,
        entrant.side if entrant.side != fighter.side else None,
    )
    change_name_and_side(context, fighter, c.Change(combatant=id, name=new_name, side=new_side))
    if sheet != fighter.sheet:
        require_at_leisure(context.combat, id)
        was = copy(fighter)
        set_sheet(context, fighter, sheet)
        if fighter.max_hp != was.max_hp:
            context.set_health(fighter, fighter.wounds, fighter.bruises, was)
            context.game.on_health_set(context, fighter, was)


def set_sheet(context: CommandContext, fighter: Fighter, sheet: Sheet) -> None:
    """Give a character a whole new sheet."""
    old, new, max_hp = as_json(fighter.sheet), as_json(sheet), context.game.max_hp(sheet)
    former = fighter.max_hp if max_hp != fighter.max_hp else None
    context.emit(SheetSet(combatant=fighter.id, sheet=sheet, max_hp=max_hp, max_hp_before=former))
    context.game.on_sheet_set(context, fighter, [it for it in old | new if old.get(it) != new.get(it)])


def set_kind(context: CommandContext, command: c.SetKind) -> None:
    id = context.fighter(command.character).id
    _refile(context, id, command.kind, context.combat.table.ledger.members[id].preset)


def _refile(context: CommandContext, id: str, kind: c.Kind, preset: str | None) -> None:
    table = context.combat.table
    filed = table.ledger.members[id]
    if kind == "creature" != filed.kind:
        require_at_leisure(context.combat, id)
        for seat in table.seats.values():
            if id in seat.combatants:
                detail = f"The seat of {seat.name} plays `{id}`, and no seat can play a creature."
                raise Illegal("has_a_seat", detail, field="kind")
    if (kind, preset) != (filed.kind, filed.preset):
        context.emit(Filed(character=id, kind=kind, preset=preset), GM_ONLY)


def rest(context: CommandContext, command: c.Rest) -> None:
    ledger = context.combat.table.ledger
    for index, id in enumerate(command.characters or ()):
        require_character(context.combat, id, f"characters[{index}]")
    for id in resting(context.combat, command):
        fighter = context.play.fighters[id]
        if not ledger.fight_of(id) and DEAD not in fighter.conditions:
            _rest(context, fighter, MAX_AMOUNT if command.heal == "all" else command.heal)


def resting(campaign: AnyCombat, command: c.Rest) -> list[str]:
    """The characters whom a rest is meant for."""
    everyone = filter(campaign.table.ledger.is_character, campaign.play.fighters)
    return list(everyone if command.characters is None else dict.fromkeys(command.characters))


def _rest(context: CommandContext, fighter: Fighter, heal: int) -> None:
    """Heal him, take his bruises away and wake him if his wounds allow. Then the game has its say."""
    game, was = context.game, copy(fighter)
    context.emit(Rested(combatant=fighter.id))
    wounds = wounds_after(fighter, c.Change(combatant=fighter.id, heal=heal))
    if wounds != fighter.wounds or fighter.bruises:
        context.set_health(fighter, wounds, 0)
        game.on_health_set(context, fighter, was)
    if not game.out_by_wounds(fighter):
        context.change_conditions(fighter, None, lose=[UNCONSCIOUS])
    game.on_rest(context, fighter)
