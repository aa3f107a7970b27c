"""A sensible RogueS fighter: shoots while the foe is far, closes, and strikes as long as it is worth it."""

from random import Random
from typing import Any

from clashlog.game import Observation, VisibleFoe
from games.rogues.rules import sums
from games.rogues.rules.modifiers import extra_actions
from games.rogues.rules.rounds import STANCES
from games.rogues.rules.skills import cannot_fight
from games.rogues.rules.tables import MAX_ACTIONS, RUN, WALK
from games.rogues.state import MELEE_DISTANCE, Rogue
from games.rogues.types import maneuvers as m
from games.rogues.types.sheet import BARE_HANDS, RoguesOptions, Weapon

Maneuvers = tuple[Any, ...]
View = Observation[Rogue, RoguesOptions]

_FAIR_ROLL = 9  # a shot is worth taking if this much on 2d6 would do
_LEAST_EDGE = 5  # with less than this to add to the dice, one more attack would only waste the table's time


def sensible(observation: View, rng: Random) -> Maneuvers:
    if observation.step == STANCES:
        # A stance costs -3 on every attack, which is more than it gives to anyone who can attack.
        return (
            observation.fallback()
            if cannot_fight(observation.me, observation.options) or not observation.foes
            else ()
        )
    foe = observation.prey(rng)
    if foe is None:
        return ()
    me = observation.me
    blade = _blade(me)
    if foe.in_reach and blade.id == me.main_hand and not cannot_fight(me, observation.options):
        return _fight(observation, foe, blade)  # with his blade in hand, this needs no dry run
    plan = _shoot(observation, foe, blade) or _fight(observation, foe, blade)
    return plan if observation.accepts(plan) else ()


def _shoot(observation: View, foe: VisibleFoe, blade: Weapon) -> Maneuvers:
    me, metres = observation.me, foe.metres or 0
    bows = [w for w in at_hand(me) if w.range is not None and metres <= sums.farthest_shot(w.range)]
    if not bows or (foe.in_reach and blade is not BARE_HANDS):
        return ()
    bow = max(bows, key=lambda weapon: (weapon in me.held, _edge(me, weapon)))
    if bow not in me.held and metres <= RUN + MELEE_DISTANCE:
        return ()
    needed = sums.difficulty(metres, bow.range or 0)
    if _edge(me, bow) + _FAIR_ROLL < needed:
        return ()
    situation = m.RoguesSituation(distance=MELEE_DISTANCE) if foe.metres is None else m.PLAIN
    shot = m.Shoot(target=foe.id, weapon=bow.id, situation=situation)
    return (*draw(me, bow), shot)


def _fight(observation: View, foe: VisibleFoe, blade: Weapon) -> Maneuvers:
    me, options = observation.me, observation.options
    plan: list[object] = [*draw(me, blade)]
    if not foe.in_reach:
        move, arrives = approach(observation, foe)
        plan.append(move)
        if not arrives:
            return tuple(plan)
    if blade.close and foe.id not in me.infighting:
        plan.append(m.CloseIn(target=foe.id, weapon=blade.id))
    blows: Maneuvers = (m.Attack(target=foe.id, weapon=blade.id),)
    if blade.id == me.main_hand and me.off_weapon and me.off_weapon.range is None:
        blows += (m.OffHandAttack(target=foe.id),)
    taken = me.stance_actions + len(plan)
    if taken < MAX_ACTIONS:
        plan += blows
    edge = _edge(me, blade)
    for earlier in range(taken + 1, MAX_ACTIONS):
        [haste] = options.house_ruled([extra_actions(earlier, options)])
        if edge + haste.value < _LEAST_EDGE:
            break
        plan += blows
    return tuple(plan)


def approach(observation: View, foe: VisibleFoe) -> tuple[m.Move, bool]:
    """One move towards a foe who is out of reach, and whether it brings him within it."""
    metres = foe.metres or 0
    run = not observation.me.lame and metres > WALK + MELEE_DISTANCE
    stride = RUN if run else WALK
    return m.Move(run=run, to=observation.towards(foe, stride)), metres - stride <= MELEE_DISTANCE - 0.1


def at_hand(me: Rogue) -> list[Weapon]:
    """The weapons that he holds or could draw."""
    return list(me.sheet.weapons) if me.can_use("right_arm") or me.can_use("left_arm") else []


def _blade(me: Rogue) -> Weapon:
    """The melee weapon in his hand, else the best that he could draw."""
    for weapon in me.held:
        if weapon.range is None:
            return weapon
    blades = [weapon for weapon in at_hand(me) if weapon.range is None]
    return max(blades, key=lambda weapon: _edge(me, weapon) - 3 * weapon.close, default=BARE_HANDS)


def draw(me: Rogue, weapon: Weapon) -> Maneuvers:
    """What it takes to have the weapon in hand."""
    if weapon is BARE_HANDS or weapon.id in (me.main_hand, me.off_hand):
        return ()
    return (m.Draw(weapon=weapon.id, hand="main" if me.can_use("right_arm") else "off"),)


def _edge(me: Rogue, weapon: Weapon) -> int:
    dexterity = sums.wounded_dexterity(me.sheet.dexterity, me.wound_level)
    return dexterity + me.sheet.level(weapon.skill) + weapon.attack
