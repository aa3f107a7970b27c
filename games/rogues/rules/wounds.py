"""What a hit does (R24-R29)."""

from msgspec import structs

from clashlog.game import Ask, Hurt, Modifier
from games.rogues.rules import sums
from games.rogues.rules.modifiers import Assault
from games.rogues.rules.tables import LOCATION
from games.rogues.rules.upkeep import Phase, RoguesEmitter, end_what_lapsed, wipe_aim
from games.rogues.state import CRITICAL_WOUND, DEAD, LIMBS, UNCONSCIOUS, WOUND_LEVELS, Rogue, disabled, lost
from games.rogues.types.maneuvers import Blow
from games.rogues.types.sheet import Part, RoguesOptions


def armour_on(rogue: Rogue, part: Part) -> int:
    """A fighter's armour on a body part, layered with his shield if he guards it (R12, R13)."""
    worn, shield = rogue.sheet.armour.get(part, 0), rogue.sheet.shield
    return (
        sums.layered(worn, shield.armour) if shield and rogue.has_shield and part in rogue.guarded else worn
    )


def protection(rogue: Rogue, part: Part, options: RoguesOptions) -> tuple[Modifier, ...]:
    """The terms that his armour and his shield take from a hit on that part."""
    worn = rogue.sheet.armour.get(part, 0)
    terms = (Modifier("R25", -worn), Modifier("R13" if worn else "R12", worn - armour_on(rogue, part)))
    return options.house_ruled([term for term in terms if term.value])


def wound(phase: Phase, assault: Assault, blow: Blow) -> None:
    _suffer(phase, assault.foe, *_roll_hit(phase, assault, blow.part))


def deal_blow(phase: Phase, hurt: Hurt) -> None:
    """Deal a blow that no attack made, such as a fall's. It lands as R24 says, and armour is no help."""
    location = phase.roll(Ask(hurt.combatant, "location", None, (len(LOCATION),)))
    part = LOCATION[location.total]
    landed = structs.replace(hurt, part=part, rolls=(*hurt.rolls, location.seq))
    _suffer(phase, phase.play.fighters[hurt.combatant], part, landed)


def _suffer(phase: Phase, victim: Rogue, part: Part, hurt: Hurt) -> None:
    felt = phase.hurt(hurt).amount
    if not felt:
        return
    wipe_aim(phase, victim)
    _grade(phase, victim, may_kill=True)
    _maim(phase, victim, part, felt)
    if victim.wound_level and not victim.out:
        _stay_conscious(phase, victim)
    end_what_lapsed(phase)


def on_health_set(emitter: RoguesEmitter, rogue: Rogue, was: Rogue) -> None:
    """Bring conditions into line with corrected health. One who was spared dies only of a new wound."""
    wounded, was_fatal = rogue.wounds > was.wounds, sums.is_fatal(was.wounds, was.max_hp)
    if wounded:
        wipe_aim(emitter, rogue)
    if was_fatal and not sums.is_fatal(rogue.wounds, rogue.max_hp):
        emitter.change_conditions(rogue, "R29", lose=[DEAD])
    _grade(emitter, rogue, may_kill=wounded or not was_fatal)
    recovered = rogue.wounds < was.wounds or sums.wound_level(was.wounds, was.max_hp)
    if recovered and not rogue.wound_level:
        emitter.change_conditions(rogue, "R27", lose=[UNCONSCIOUS])


def on_rest(emitter: RoguesEmitter, rogue: Rogue) -> None:
    """Mend a fighter's disabled limbs once his last wound has healed (R28)."""
    if not rogue.wounds:
        emitter.change_conditions(rogue, "R28", lose=map(disabled, LIMBS))


def _grade(emitter: RoguesEmitter, rogue: Rogue, *, may_kill: bool) -> None:
    """Set a fighter's wound level, and with `may_kill` have fatal wounds kill him (R26, R29)."""
    level = sums.wound_level(rogue.wounds, rogue.max_hp)
    others = [other for other in WOUND_LEVELS if other != level]
    emitter.change_conditions(rogue, "R26", gain=[level] if level else [], lose=others)
    if may_kill and sums.is_fatal(rogue.wounds, rogue.max_hp):
        emitter.change_conditions(rogue, "R29", gain=[DEAD], lose=[UNCONSCIOUS])


def _roll_hit(phase: Phase, assault: Assault, called: Part | None) -> tuple[Part, Hurt]:
    attacker, victim, dice = assault.attacker, assault.foe, assault.weapon.dice
    asks = []
    if not called:
        asks.append(Ask(attacker.id, "location", victim.id, (len(LOCATION),)))
    if dice.sides and not assault.surprise:
        asks.append(Ask(attacker.id, "damage", victim.id, dice.sides))
    rolls = phase.roll_together(asks)
    part = called or LOCATION[rolls[0].total]

    if assault.surprise:
        rolled, damage = 0, sums.full_damage(dice)
    else:
        rolled = damage = dice.bonus + (rolls[-1].total if dice.sides else 0)
    surprise = Modifier("R16", damage - rolled, assault.by)
    effects = attacker.modifiers("damage", check=False)
    damage += sums.total(effects)
    protected = protection(victim, part, assault.options)
    armour = -sums.total(protected)
    amount = sums.wounds_from(damage, armour, part)
    terms = (
        surprise,
        *effects,
        *protected,
        Modifier("R25", amount - max(0, damage - armour)),  # the head's double
    )
    return part, Hurt(
        combatant=victim.id,
        by=attacker.id,
        weapon=assault.weapon.id,
        rolls=tuple([roll.seq for roll in rolls]),
        rolled=rolled,
        terms=tuple([term for term in terms if term.value or term.before_house_rule]),
        amount=amount,
        rule="R25",
        part=part,
    )


def _maim(phase: Phase, victim: Rogue, part: Part, hit: int) -> None:
    """Apply what one heavy hit does to a limb or the head (R28)."""
    severity = sums.severity(hit, victim.sheet.fitness)
    if severity and part == "head" and not victim.out:
        phase.change_conditions(victim, "R28", gain=[DEAD if severity == "destroying" else UNCONSCIOUS])
    elif severity == "disabling" and part in LIMBS and victim.can_use(part):
        phase.change_conditions(victim, "R28", gain=[disabled(part)])
    elif severity == "destroying" and part in LIMBS:
        phase.change_conditions(victim, "R28", gain=[lost(part)], lose=[disabled(part)])
        if not victim.out and not _withstands(phase, victim, "shock", "R28", "fitness", victim.sheet.fitness):
            phase.change_conditions(victim, "R28", gain=[DEAD])


def _stay_conscious(phase: Phase, victim: Rogue) -> None:
    """Roll against Cool, and have the victim faint if he fails (R27)."""
    cool, level = victim.sheet.cool, victim.wound_level
    penalty = sums.wounded_cool(cool, level) - cool
    terms = [Modifier("R26" if level == CRITICAL_WOUND else "R27", penalty)] if penalty else []
    if not _withstands(phase, victim, "faint", "R27", "cool", cool, *terms):
        phase.change_conditions(victim, "R27", gain=[UNCONSCIOUS])


def _withstands(
    phase: Phase, rogue: Rogue, purpose: str, rule: str, attribute: str, score: int, *terms: Modifier
) -> bool:
    """Roll 1d6, and return whether it is at or under an attribute."""
    ask = Ask(
        rogue.id,
        purpose,
        None,
        (6,),
        attribute,
        score,
        phase.play.options.house_ruled(terms) + phase.modifiers(rogue, purpose, attribute),
    )
    roll = phase.roll(ask)
    passed = roll.total <= ask.effective
    phase.emit(ask.mark(roll.total, roll, "success" if passed else "failure").as_check(rule))
    return passed
