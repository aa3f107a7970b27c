"""Each fighter's HP and conditions after each round, from one viewer's events and without a state."""

from collections.abc import Iterator

from msgspec import Struct, structs

from events.log import play as p
from events.log.base import FighterEvent
from events.log.effects import EffectBegan, EffectEnded
from projections.audit.event_index import EventIndex

_HEALTH = frozenset(("damage", "heal", "hp"))


class Standing(Struct, kw_only=True):
    """A fighter at the end of a round. `taken` is that round's damage; HP is None if it is secret."""

    name: str
    side: str
    hp: int | None = None
    max_hp: int | None = None
    taken: int = 0
    conditions: tuple[str, ...] = ()
    effects: dict[str, str] = {}  # names, by id
    hidden: bool = False


def standings(event_index: EventIndex) -> Iterator[tuple[int, list[Standing]]]:
    """The number of each round that is not voided, with the fighters as they are at its end."""
    fighters: dict[str, Standing] = {}
    round = seq = 0

    def listed() -> list[Standing]:
        name = event_index.names_at(seq)
        return [structs.replace(fighter, name=name(id)) for id, fighter in fighters.items()]

    for event in event_index.events:
        if not isinstance(event, FighterEvent | p.RoundBegan | p.Corrected) or event_index.voiding(event.seq):
            continue
        if isinstance(event, p.RoundBegan):
            yield round, listed()
            round = event.number
            fighters = {id: structs.replace(fighter, taken=0) for id, fighter in fighters.items()}
        elif isinstance(event, p.Enrolled):
            fighters[event.combatant] = Standing(
                name=event.name, side=event.side, hp=event.max_hp, max_hp=event.max_hp, hidden=event.hidden
            )
        elif isinstance(event, p.Shown):
            fighters.setdefault(event.combatant, Standing(name=event.name, side=event.side)).hidden = False
        elif isinstance(event, p.Left):
            fighters.pop(event.combatant, None)
        elif isinstance(event, p.Corrected):
            # A fighter who changed sides is healed in events that this viewer cannot see.
            withheld = event.seq + 1 not in event_index.by_seq
            if withheld and event.combatant in fighters and _HEALTH.intersection(event.changed):
                fighters[event.combatant].hp = None
        elif event.combatant in fighters:
            _update(fighters[event.combatant], event)
        seq = event.seq
    yield round, listed()


def _update(fighter: Standing, event: FighterEvent) -> None:
    """Update a fighter from an event. After a blow or healing, HP is unknown until an event gives it."""
    match event:
        case p.Hurt(amount=amount):
            fighter.hp, fighter.taken = None, fighter.taken + amount
        case p.Healed():
            fighter.hp = None
        case p.HealthSet(hp=hp):
            fighter.hp = hp
        case p.SheetSet(max_hp=max_hp):
            fighter.max_hp = max_hp
        case p.ConditionsChanged(gained=gained, lost=lost):
            fighter.conditions = tuple(sorted({*fighter.conditions, *gained}.difference(lost)))
        case EffectBegan(id=id, effect=effect):
            fighter.effects = {**fighter.effects, id: effect.name}
        case EffectEnded(id=ended):
            fighter.effects = {id: name for id, name in fighter.effects.items() if id != ended}
        case p.SideChanged(side=side):
            fighter.side = side
        case p.Hid():
            fighter.hidden = True
