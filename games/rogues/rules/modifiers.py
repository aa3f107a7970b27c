"""What is added to the dice: the terms of an attack and of a defence, each with its rule."""

from collections.abc import Iterable, Iterator
from operator import attrgetter

from msgspec import Struct

from clashlog.game import Ask, Modifier
from games.rogues.rules import skills
from games.rogues.rules.sums import wounded_dexterity
from games.rogues.rules.tables import CHECK_DICE, DIRECTION, SIZE
from games.rogues.state import Rogue
from games.rogues.types.maneuvers import Attempt, Blow, OffHandAttack, Shoot
from games.rogues.types.sheet import BARE_HANDS, RoguesOptions, Weapon

_COUNTS = attrgetter("value")  # a term of 0 is left out


class Assault(Struct, frozen=True, kw_only=True):
    """One attempt on a foe, with all that the turn so far adds to it. `by` answers for its situation."""

    attacker: Rogue
    foe: Rogue
    maneuver: Attempt
    weapon: Weapon
    options: RoguesOptions
    by: str | None = None
    earlier_actions: int = 0
    surprise: bool = False
    has_run: bool = False


def dexterity_check(
    rogue: Rogue, purpose: str, against: str | None, skill: str | None, terms: Iterable[Modifier] = ()
) -> Ask:
    """Dexterity + skill + 2d6, with what his wounds take off Dexterity (R26)."""
    dexterity = rogue.sheet.dexterity
    if level := rogue.wound_level:
        terms = (Modifier("R26", wounded_dexterity(dexterity, level) - dexterity), *terms)
    base = dexterity + (rogue.sheet.level(skill) if skill else 0)
    return Ask(rogue.id, purpose, against, CHECK_DICE, skill, base, tuple(filter(_COUNTS, terms)))


def attack_check(assault: Assault) -> Ask:
    purpose = "offhand_attack" if isinstance(assault.maneuver, OffHandAttack) else "attack"
    own = _ranged(assault) if assault.maneuver.ranged else _melee(assault)
    terms = (*own, *_any_attack(assault))
    return dexterity_check(assault.attacker, purpose, assault.foe.id, assault.weapon.skill, terms)


def defence_check(defender: Rogue, attacker: Rogue, options: RoguesOptions) -> Ask:
    """The defender's check against an attack (R04). Defence is no action, so R03 has no part in it."""
    weapon = melee_weapon(defender)
    terms = (
        Modifier("R04", weapon.defence),
        Modifier("R21", skills.sight(defender, options).defence),
        Modifier("R22", skills.hands(defender, options).defence),
    )
    return dexterity_check(defender, "defence", attacker.id, weapon.skill, terms)


def melee_weapon(rogue: Rogue) -> Weapon:
    weapon = rogue.main_weapon
    return weapon if weapon and weapon.range is None else BARE_HANDS


def extra_actions(earlier: int, options: RoguesOptions) -> Modifier:
    """The penalty on an action after that many `earlier` ones in the round (R03)."""
    return Modifier("R03", -3 * (earlier if options.extra_actions == "cumulative" else min(earlier, 1)))


def _any_attack(assault: Assault) -> Iterator[Modifier]:
    attacker, maneuver, options = assault.attacker, assault.maneuver, assault.options
    # R20 is the price of one run before a shot, so R03 does not charge for it again.
    earlier = assault.earlier_actions - (assault.has_run and isinstance(maneuver, Shoot))
    yield extra_actions(earlier, options)
    if maneuver.situation.stationary:
        yield Modifier("R14", +3, assault.by)
    if attacker.quick_draw:
        yield Modifier("R15", -3)
    if assault.surprise:
        yield Modifier("R16", +4, assault.by)
    if size := SIZE[assault.foe.sheet.size]:
        yield Modifier("R17", size)
    if isinstance(maneuver, Blow) and maneuver.part:
        yield Modifier("R17", SIZE["tiny" if maneuver.is_precise else "small"])
    if sight := skills.sight(attacker, options).attack:
        yield Modifier("R21", sight)
    if attacker.off_hand:
        hands = skills.hands(attacker, options)
        yield Modifier("R22", hands.worse if assault.weapon.id == attacker.off_hand else hands.better)


def _melee(assault: Assault) -> Iterator[Modifier]:
    foe, situation = assault.foe, assault.maneuver.situation
    yield Modifier("R04", assault.weapon.attack)
    if foe.sidestep:
        yield Modifier("R11", -2)
    if direction := DIRECTION[situation.from_]:
        yield Modifier("R18", direction, assault.by)
    if situation.above:
        yield Modifier("R18", +2, assault.by)
    if assault.maneuver.grapples:
        return  # R07
    if assault.weapon.close and foe.id not in assault.attacker.infighting:
        yield Modifier("R06", -3)
    if foe.assailed >= (2 if foe.has_shield or foe.two_weapons else 1):
        yield Modifier("R19", +2)


def _ranged(assault: Assault) -> Iterator[Modifier]:
    yield Modifier("R08", assault.weapon.attack)
    if assault.attacker.aim_target == assault.foe.id:
        yield Modifier("R10", assault.attacker.aim_bonus)
    if assault.has_run:
        yield Modifier("R20", -3)
    elif assault.maneuver.situation.running:
        yield Modifier("R20", -3, assault.by)
