"""A tactical RogueS fighter: takes the stance, weapon, foe and body parts that the exact odds favour.

Harm is counted as a share of what would put its victim out.
"""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

from msgspec import structs

from clashlog.game import Dice, Modifier, VisibleFoe
from games.rogues import odds, tactics
from games.rogues.rules import sums
from games.rogues.rules.modifiers import Assault, attack_check, defence_check, dexterity_check, extra_actions
from games.rogues.rules.rounds import STANCES
from games.rogues.rules.skills import cannot_fight, needs_test
from games.rogues.rules.tables import FIXED_DEFENCE, LOCATION, MAX_ACTIONS, SIZE
from games.rogues.rules.wounds import protection
from games.rogues.state import MELEE_DISTANCE, Rogue
from games.rogues.tactics import Maneuvers, View
from games.rogues.types import maneuvers as m
from games.rogues.types.sheet import BARE_HANDS, PARTS, Part, RoguesOptions, TableSkill, Weapon

_CAUTION = 1  # what harm to himself counts for, beside the same harm to a foe
_LASTING = 2  # the rounds for which a drawn weapon is taken to serve
_MEAN_ROLL = 7
_TESTED: tuple[TableSkill, ...] = ("blind_fighting", "two_weapons")
_AT_CLOSE_RANGE = m.RoguesSituation(distance=MELEE_DISTANCE)


class _Plan(NamedTuple):
    worth: float
    maneuvers: Maneuvers


class _Target(NamedTuple):
    """What a hit on a fighter meets."""

    armour: tuple[int, ...]  # by the order of `PARTS`
    left: int  # the wounds that would put him out


def tactical(observation: View, rng: Random) -> Maneuvers:
    options = observation.options
    me = _tested(observation.me, options)
    if not observation.foes or cannot_fight(me, options):
        return tactics.sensible(observation, rng)
    foes = [_tested(foe, options) for foe in observation.stand_ins()]
    if observation.step == STANCES:
        return _stance(observation, me, foes)
    seen = {foe.id: foe for foe in observation.foes}
    plans = [plan for foe in foes for plan in _turns(observation, me, foe, seen[foe.id])]
    for plan in sorted(plans, key=lambda it: -it.worth):
        if plan.worth and observation.accepts(plan.maneuvers):
            return plan.maneuvers
    return tactics.sensible(observation, rng)


def _tested(rogue: Rogue, options: RoguesOptions) -> Rogue:
    """The fighter as he would be after a middling roll in each skill test that is due (R23)."""
    due = [skill for skill in _TESTED if needs_test(rogue, skill, options)]
    if not due:
        return rogue
    totals = {skill: dexterity_check(rogue, skill, None, skill).effective + _MEAN_ROLL for skill in due}
    return structs.replace(rogue, tests=rogue.tests | totals)


def _stance(observation: View, me: Rogue, foes: list[Rogue]) -> Maneuvers:
    """A stance, if the harm that it spares him outweighs what it takes from his own attacks (R11, R12)."""
    options, near = observation.options, [foe for foe in foes if me.in_reach_of(foe)]
    if not near or not observation.has_cover():
        return ()
    exposure = sum(map(observation.threat, near))
    foe = max(near, key=lambda it: it.wounds)

    def worth(stanced: Rogue) -> float:
        dealt = _blows(stanced, foe, stanced.main_weapon or BARE_HANDS, stanced.stance_actions, options)
        taken = _blows(foe, stanced, foe.main_weapon or BARE_HANDS, 0, options)
        return dealt.worth - _CAUTION * exposure * taken.worth

    plans = [_Plan(worth(me), ())]
    if not me.lame:
        plans.append(_Plan(worth(structs.replace(me, sidestep=True)), (m.Sidestep(),)))
    if me.sheet.shield and me.has_shield:
        parts = PARTS[: me.sheet.shield.parts]  # the head first, and then the torso
        plans.append(_Plan(worth(structs.replace(me, guarded=parts)), (m.Guard(parts=parts),)))
    return max(plans, key=lambda it: it.worth).maneuvers


def _turns(observation: View, me: Rogue, foe: Rogue, seen: VisibleFoe) -> Iterator[_Plan]:
    """For each weapon that he has, a whole turn spent on this foe."""
    options = observation.options
    for weapon in tactics.at_hand(me) or [BARE_HANDS]:
        first = tactics.draw(me, weapon)
        armed = _tested(structs.replace(me, main_hand=weapon.id), options) if first else me
        if weapon.range is not None:
            if (seen.metres or 0) > sums.farthest_shot(weapon.range):
                continue
        elif not seen.in_reach:
            move, arrives = tactics.approach(observation, seen)
            if not arrives:
                continue
            first += (move,)
        now = _blows(armed, foe, weapon, me.stance_actions + len(first), options)
        later = _blows(armed, foe, weapon, 0, options) if first else now
        yield _Plan(now.worth + _LASTING * later.worth, first + now.maneuvers)


def _blows(attacker: Rogue, foe: Rogue, weapon: Weapon, earlier: int, options: RoguesOptions) -> _Plan:
    """An attack with each action that is left after the `earlier` ones, each at the part that pays best."""
    metres, shoots = attacker.distance_to(foe), weapon.range is not None
    blows: list[tuple[m.Blow, Weapon]]
    if weapon.range is not None:
        situation = _AT_CLOSE_RANGE if metres is None else m.PLAIN
        blows = [(m.Shoot(target=foe.id, weapon=weapon.id, situation=situation), weapon)]
        needed = sums.difficulty(min(metres or 0, sums.farthest_shot(weapon.range)), weapon.range)
    else:
        blows = [(m.Attack(target=foe.id, weapon=weapon.id), weapon)]
        second = attacker.off_weapon
        if second and second.range is None and weapon.id == attacker.main_hand:
            blows.append((m.OffHandAttack(target=foe.id), second))
        defence = defence_check(foe, attacker, options)
        fixed = [Modifier("R05", FIXED_DEFENCE)] if options.defence == "fixed" else []
        terms = (*options.house_ruled((*defence.modifiers, *fixed)), *foe.modifiers("defence"))
        needed = (defence.base or 0) + sums.total(terms)
    target, hands = _target(foe, options), []
    for blow, held in blows:
        ask = attack_check(Assault(attacker=attacker, foe=foe, maneuver=blow, weapon=held, options=options))
        terms = (*options.house_ruled(ask.modifiers), *attacker.modifiers("attack"))
        hands.append(((ask.base or 0) + sums.total(terms) - needed, held.damage))
    worth, parts = _volley(tuple(hands), target, earlier, shoots, options)
    planned = zip([blow for blow, _ in blows] * MAX_ACTIONS, parts, strict=False)
    return _Plan(worth, tuple([structs.replace(blow, part=part) for blow, part in planned]))


def _target(rogue: Rogue, options: RoguesOptions) -> _Target:
    if rogue.guarded or options.house_rules:
        armour = [-sums.total(protection(rogue, part, options)) for part in PARTS]
    else:
        armour = [rogue.sheet.armour.get(part, 0) for part in PARTS]
    # Few stay conscious with a critical wound (R26, R27).
    return _Target(tuple(armour), max(1, rogue.max_hp * 3 // 4 + 1 - rogue.wounds) + rogue.temp_hp)


@lru_cache(maxsize=16384)
def _volley(
    hands: tuple[tuple[int, str], ...], target: _Target, earlier: int, shoots: bool, options: RoguesOptions
) -> tuple[float, tuple[Part | None, ...]]:
    """The worth of a turn's attacks, and the part that each calls. A hand is its lead and its damage."""
    rolled = not shoots and options.defence == "rolled"
    called = sums.total(options.house_ruled([Modifier("R17", SIZE["small"])]))
    spared, parts = 1.0, []
    for action in range(earlier, MAX_ACTIONS):
        haste = sums.total(options.house_ruled([extra_actions(action, options)]))
        aims = []
        for lead, damage in hands:
            anywhere, exactly = (_hit(lead + haste + it, shoots, rolled) for it in (0, called))
            harms = {
                part: (exactly if part else anywhere) * _harm(damage, part, target) for part in (None, *PARTS)
            }
            aims.append(max(harms, key=harms.__getitem__))
            spared *= 1 - harms[aims[-1]]
        parts += aims
    return 1 - spared, tuple(parts)


def _hit(lead: int, shoots: bool, rolled: bool) -> float:
    return float(odds.chances(lead, shot=shoots, rolled=rolled).get("win", 0))


@lru_cache(maxsize=16384)
def _harm(damage: str, called: Part | None, target: _Target) -> float:
    """The share of what the target has left that a hit can expect to take."""
    ways, parts = Dice.parse(damage).rough_ways(), [called] if called else list(LOCATION.values())
    harm = sum(
        count * min(target.left, sums.wounds_from(rolled, target.armour[PARTS.index(part)], part))
        for part in parts
        for rolled, count in ways.items()
    )
    return harm / (target.left * len(parts) * sum(ways.values()))
