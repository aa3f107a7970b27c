"""From a campaign into a fight and back: characters and creatures as entrants, and what lasts of a fight."""

from collections.abc import Iterable, Sequence

from msgspec import UNSET, UnsetType, field
from msgspec.structs import replace

from events.log import commands as c
from events.log.values import DiceMode, Id, Name, Origin
from events.reading import read
from events.refusal import Illegal
from projections.state.combat import DEAD, SHARED_CONDITIONS, SURRENDERED, AnyCombat, Fighter
from rules.campaign.characters import member
from rules.commands.roster import as_entrant, check_taken
from rules.commands.typed_input.sheets import as_json, read_sheet
from rules.engine.plug_in.game import Game, ruleset_of

# Overriding one of these would make another person of a character, or lose him a wound.
_HIS_OWN = ("id", "wounds", "bruises", "spared")


class Recruit(c.Entrant, frozen=True, kw_only=True):
    """A combatant for a campaign's fight. `from` names a character or creature, which the rest overrides.

    `sheet` and `counters` are merged, and `conditions` are added. Without `from`, it needs a `side`.
    """

    source: Id | None = field(default=None, name="from")
    side: Name | None = None  # type: ignore[assignment]
    hidden: bool | None = None  # type: ignore[assignment]
    dormant: bool | None = None  # type: ignore[assignment]
    dice: DiceMode | UnsetType | None = UNSET  # type: ignore[assignment]
    bot: c.Policy | UnsetType | None = UNSET  # type: ignore[assignment]
    shown_as: Name | UnsetType | None = UNSET  # type: ignore[assignment]


def entrant_for(campaign: AnyCombat, recruit: Recruit, fight: AnyCombat | None = None) -> c.Entrant:
    """The entrant that a recruit stands for. A character who has left `fight` comes back as he left it."""
    game, given = ruleset_of(campaign.table.ruleset), as_json(recruit)
    if given.pop("from", None) is None or recruit.source is None:
        return read(given, c.Entrant)
    fighter = member(campaign, recruit.source, "from")
    if recruit.preset:
        raise Illegal("two_sources", "Give `from` or `preset`, not both.", field="preset")
    if campaign.table.ledger.is_character(fighter.id):
        if given.pop("count", 1) != 1:
            raise Illegal(
                "one_of_a_kind", f"{fighter.name} is a character, and has no copies.", field="count"
            )
        base = lasting(game, fight.play.departed.get(fighter.id, fighter) if fight else fighter)
        for name in _HIS_OWN:
            if given.get(name, getattr(base, name)) != getattr(base, name):
                raise Illegal("one_of_a_kind", f"{fighter.name} brings `{name}` along.", field=name)
    else:
        base = _copy_of(game, fighter)
    # A counter that the recruit's sheet sets or deletes must not come back from the campaign.
    on_sheet = recruit.sheet.get("counters", {})
    overridden = base.sheet.get("counters", {}) if on_sheet is None else on_sheet
    sheet = as_json(read_sheet(game, base.sheet, recruit.sheet))
    added = {
        "sheet": sheet,
        "counters": {name: it for name, it in base.counters.items() if name not in overridden}
        | recruit.counters,
        "conditions": list(dict.fromkeys((*base.conditions, *recruit.conditions))),
    }
    return read(as_json(base) | given | added, c.Entrant)


def characters_among(campaign: AnyCombat, recruits: Iterable[Recruit]) -> tuple[str, ...]:
    """The ids of the characters that these recruits name."""
    return tuple(it.source for it in recruits if it.source and campaign.table.ledger.is_character(it.source))


def require_no_namesake(campaign: AnyCombat, newcomers: Iterable[str]) -> None:
    """Refuse a combatant who is no character and has the id of one: its seat would act for him."""
    for id in filter(campaign.table.ledger.is_character, newcomers):
        detail = (
            f'`{id}` is a character\'s id. Bring the character with {{"from": "{id}"}}, or give another id.'
        )
        raise Illegal("id_taken", detail, field="id")


def lasting(game: Game, character: Fighter) -> c.Entrant:
    """A character with what lasts from fight to fight. Death does; having fled or surrendered does not."""
    entrant = as_entrant(game, character)
    dead = [DEAD] if DEAD in character.conditions else []
    return replace(entrant, conditions=(*(it for it in entrant.conditions if it != SURRENDERED), *dead))


def _copy_of(game: Game, creature: Fighter) -> c.Entrant:
    """A pattern is copied whole, also what would not outlast a fight."""
    settable = game.conditions | SHARED_CONDITIONS
    return replace(
        as_entrant(game, creature),
        id=None,
        count=1,
        sheet=as_json(creature.sheet),
        conditions=tuple(it for it in creature.conditions if it in settable),
        temp_hp=creature.temp_hp,
    )


def going_on(
    campaign: AnyCombat, fight: AnyCombat, chosen: Sequence[str] | None
) -> tuple[list[str], list[c.Entrant]]:
    """The characters, and the other combatants, whom a fight passes on to the next.

    Unless they are `chosen`, they are its living characters, leavers too, and the others who are standing.
    """
    game, is_character = ruleset_of(campaign.table.ruleset), campaign.table.ledger.is_character
    fighters = {id: it for id, it in fight.play.departed.items() if is_character(id)} | fight.play.fighters
    check_taken(fighters, chosen or ())

    def goes_on(fighter: Fighter) -> bool:
        if chosen is not None:
            return fighter.id in chosen
        return DEAD not in fighter.conditions if is_character(fighter.id) else fighter.standing

    going = list(filter(goes_on, fighters.values()))
    others = [lasting(game, it) for it in going if not is_character(it.id)]
    return [it.id for it in going if is_character(it.id)], others


def settlement(fight: AnyCombat, receipt: str, characters: Iterable[str]) -> c.SettleFight:
    """The command that takes these characters back from a closed fight, those who left it included."""
    game, id = ruleset_of(fight.table.ruleset), fight.table.id
    fighters = fight.play.departed | fight.play.fighters
    outcomes = tuple(lasting(game, fighters[it]) for it in characters if it in fighters)
    return c.SettleFight(fight=id, end=Origin(id, fight.seq, receipt), outcomes=outcomes)
