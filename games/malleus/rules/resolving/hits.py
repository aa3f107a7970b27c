"""Hits land, from the highest value down, each followed by its knockdown and its disarm."""

from itertools import groupby
from operator import attrgetter

from msgspec import Struct, structs

from clashlog.game import Ask, Hurt, Modifier, Outcome, Resolution
from games.malleus.rules import checks, damage, kit
from games.malleus.rules.modifiers import STEP
from games.malleus.rules.resolving.meeting import Attempt, Exchange
from games.malleus.rules.resolving.phase import Phase
from games.malleus.rules.resolving.wounds import floor, wound
from games.malleus.state import MOUNTED, PRONE, SERIOUSLY_WOUNDED, UNCONSCIOUS, MalleusFighter
from games.malleus.types import maneuvers as do
from games.malleus.types.events import BlowLost
from games.malleus.types.options import MalleusOptions
from games.malleus.types.sheet import Weapon

_VALUE = attrgetter("attack.result.value")


class Hit(Struct, frozen=True):
    attack: Attempt
    weapon: Weapon
    defence: Attempt | None
    outcome: Outcome
    contest: str | None


def land_all(phase: Phase, exchanges: list[Exchange]) -> None:
    """Land a phase's hits, from the highest value down (M39).

    Equal values land together: none of them cancels another, or takes the shield from it.
    """
    hits = [
        Hit(attack, attack.move.weapon, defence, outcome, exchange.contest)
        for exchange in exchanges
        for attack, defence, outcome in exchange.blows
        if outcome in checks.HITS and attack.move.weapon
    ]
    if not hits:
        return
    hits.sort(key=_VALUE, reverse=True)
    for _, group in groupby(hits, _VALUE):
        together = [(hit, _is_cancelled(hit), _parry(phase, hit.defence)) for hit in group]
        for hit, cancelled, parry in together:
            with phase.emitter.following(hit.contest):
                if cancelled:
                    phase.emitter.emit(BlowLost(combatant=hit.attack.fighter.id, against=hit.attack.foe.id))
                else:
                    _land(phase, hit, parry)


def _is_cancelled(hit: Hit) -> bool:
    return hit.attack.fighter.out and hit.attack.result.grade != "critical"


def _parry(phase: Phase, defence: Attempt | None) -> Modifier | None:
    """M42: what the victim's own roll takes off the damage."""
    if defence is None or not defence.result.succeeded:
        return None
    fighter, weapon, value = defence.fighter, defence.move.weapon, defence.result.value
    if weapon is None:
        return Modifier("M15", -value) if defence.move.takes_cover else None
    share, rule = damage.parry_share(
        fighter.sheet, weapon, shield=fighter.kit.shield, idle_off_hand=_idle_off_hand(phase, fighter, weapon)
    )
    return Modifier(rule, -damage.parry_bonus(value, share, phase.options.rounding))


def _idle_off_hand(phase: Phase, fighter: MalleusFighter, rolled: Weapon) -> Weapon | None:
    """M43: what he holds beside the weapon that rolled, unless it attacks in this phase."""
    id, plan = fighter.kit.off_hand, phase.plans.get(fighter.id)
    if id in (None, rolled.id) or (plan and any(it.strikes and it.pool == id for it in plan.moves.values())):
        return None
    return kit.find(fighter.sheet, fighter.kit, id)


def _land(phase: Phase, hit: Hit, parry: Modifier | None) -> None:
    emitter, move = phase.emitter, hit.attack.move
    attacker, victim = hit.attack.fighter, hit.attack.foe
    breaks_shield = hit.outcome == "critical" and victim.kit.shield and _wants_shield(move.maneuver)
    more = _more_dice(phase, hit) + damage.CRITICAL * (hit.outcome == "critical" and not breaks_shield)
    dice = damage.damage_dice(attacker.sheet, hit.weapon, more)
    purpose = "offhand_damage" if hit.attack.purpose == "offhand_attack" else "damage"
    rolled, rolls = phase.roll_damage(attacker, purpose, victim, dice)
    protection = phase.options.house_ruled(damage.protection(victim.sheet.armour, parry))
    terms = attacker.modifiers("damage", check=False) + protection
    amount = damage.taken(rolled, -checks.total(terms))
    pulled = do.PulledBlow in move.riders
    phase.hit.add(victim.id)
    hurt = Hurt(
        combatant=victim.id,
        by=attacker.id,
        weapon=hit.weapon.id,
        rolls=rolls,
        rolled=rolled,
        terms=terms,
        amount=amount,
        bruises=damage.bruises_of(amount) if pulled else 0,
        rule="M33" if pulled else "M45",
    )
    felt = wound(phase, hurt)
    if damage.is_serious(victim.sheet, felt):
        if not pulled:
            emitter.change_conditions(victim, "M49", [SERIOUSLY_WOUNDED])
        elif not victim.out:
            emitter.change_conditions(victim, "M33", [UNCONSCIOUS])
    if breaks_shield:
        emitter.emit(
            kit.change(victim, "lost_shield", None, "M40", structs.replace(victim.kit, shield=False))
        )
    _knock_down(phase, victim, rolled)
    if do.Disarm in move.riders:
        _disarm(phase, attacker, victim, hit.weapon)


def _wants_shield(maneuver: do.Opposed) -> bool:
    return isinstance(maneuver, do.Strike) and maneuver.on_critical == "shield"


def deal_blow(emitter: Resolution[MalleusFighter, MalleusOptions], hurt: Hurt) -> None:
    """Deal a blow that no attack made, such as a fall's. Armour is no help, but M46 and M49 hold."""
    phase = Phase(emitter, declared=False)
    victim = phase.fighters[hurt.combatant]
    felt = wound(phase, hurt)
    if damage.is_serious(victim.sheet, felt):
        emitter.change_conditions(victim, "M49", [SERIOUSLY_WOUNDED])
    _knock_down(phase, victim, hurt.rolled)


def _more_dice(phase: Phase, hit: Hit) -> int:
    move = hit.attack.move
    more = (
        damage.EXTRA_ATTACK * isinstance(move.maneuver, do.ExtraAttack)
        + damage.POWER_BLOW * (do.PowerBlow in move.riders)
        + damage.AIMED_BLOW * (do.AimedBlow in move.riders)
    )
    for talent in phase.talents_of(hit.attack.fighter):
        more += talent.damage_dice
    return more


def _knock_down(phase: Phase, victim: MalleusFighter, rolled: int) -> None:
    """Knock the victim of a blow down, unless he withstands it (M46)."""
    if victim.out or victim.has(PRONE):
        return
    sheet, mounted = victim.sheet, victim.has(MOUNTED)
    skill, balance = ("riding", sheet.level("riding")) if mounted else ("agility", sheet.agility)
    verdict = damage.knockdown(rolled, sheet.stability, balance)
    if verdict == "stands":
        return
    if verdict == "checks":
        (check,) = phase.roll(phase.ask(victim, "knockdown", None, skill, base=balance))
        phase.note(check, "M46")
        if check.result.succeeded:
            return
    floor(phase.emitter, victim, "M46")
    if mounted:
        fall = phase.emitter.roll(Ask(victim.id, "fall", None, damage.FALL_FROM_HORSE))
        hurt = Hurt(
            combatant=victim.id,
            by=None,
            weapon=None,
            rolls=(fall.seq,),
            rolled=fall.total,
            terms=(),
            amount=fall.total,
            rule="M46",
        )
        wound(phase, hurt)


def _disarm(phase: Phase, attacker: MalleusFighter, victim: MalleusFighter, used: Weapon) -> None:
    """Roll an attempt to knock the weapon from the victim's main hand (M20)."""
    sheet, held = victim.sheet, kit.main_weapon(victim)
    if victim.out or held is kit.FISTS:
        return
    skill, base = max(
        (held.skill, sheet.level(held.skill)), ("strength", sheet.strength), key=lambda it: it[1]
    )
    grip = [Modifier("M20", STEP)] if held.hands == 2 else []
    wrench, resistance = phase.roll(
        phase.ask(attacker, "disarm", victim, "disarm"),
        phase.ask(victim, "resist", attacker, skill, *grip, base=base),
    )
    contest, outcome = phase.record("disarm", [wrench], [resistance], "M20", used.id)
    if outcome in checks.WINS:
        with phase.emitter.following(contest):
            kit.drop(phase.emitter, victim, held.id, "M20")
