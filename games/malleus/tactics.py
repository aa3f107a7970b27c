"""A sensible Malleus fighter: stays on his feet and armed, shoots or casts from afar, closes, and strikes."""

from collections.abc import Iterator
from random import Random
from typing import Any

from clashlog.game import Observation, VisibleFoe
from games.malleus.rules import kit
from games.malleus.rules.declaring.ground import allowance
from games.malleus.state import MELEE_DISTANCE, PRONE, MalleusFighter
from games.malleus.types import maneuvers as do
from games.malleus.types.options import MalleusOptions
from games.malleus.types.sheet import Talent, Weapon

Maneuvers = tuple[Any, ...]
View = Observation[MalleusFighter, MalleusOptions]

STRIKING_DISTANCE = MELEE_DISTANCE - 0.1  # where he stops when he walks up to strike (M28)


def sensible(observation: View, rng: Random) -> Maneuvers:
    foe = observation.prey(rng)
    if foe is None:
        return observation.fallback()
    if foe.in_reach and _simply_strikes(observation.me):
        return (do.Attack(target=foe.id),)
    return next(filter(observation.accepts, _wishes(observation, foe, rng)), None) or observation.fallback()


def _simply_strikes(me: MalleusFighter) -> bool:
    """Whether he is on his feet, with a blade and an action for it. This case needs no dry run."""
    held = kit.main_weapon(me)
    if held is kit.FISTS or held.ranged or me.kit.off_hand or me.sheet.talents:
        return False
    return me.general > 0 and not me.has(PRONE)


def _wishes(observation: View, foe: VisibleFoe, rng: Random) -> Iterator[Maneuvers]:
    """The declarations that he would like to make, best first. He takes the first that he can pay for."""
    me = observation.me
    if me.has(PRONE):
        rise = do.Run(feat="stand_up")
        yield (rise, do.ExtraParry(target=foe.id)) if foe.in_reach else (rise,)
    if foe.in_reach:
        yield from _at_close_quarters(me, foe)
    yield from _from_afar(me, foe)
    if foe.metres and not foe.in_reach:
        step = foe.metres - STRIKING_DISTANCE
        if step <= me.sheet.movement and kit.main_weapon(me) is not kit.FISTS:
            yield (do.Walk(to=observation.towards(foe, step)), do.Attack(target=foe.id))
        yield (run_at(observation, foe, rng),)
    yield (do.Attack(target=foe.id, weapon=kit.FISTS.id),)


def run_at(observation: View, foe: VisibleFoe, rng: Random, halting: float = 0.5) -> do.Run:
    """A run towards a foe on the map who is out of reach. `halting` is the chance that it ends halfway."""
    stride: float = allowance(observation.me.sheet.movement, do.Run(), observation.options)
    # Moves are made at once, so two who always ran all the way would only change places.
    if foe.id in observation.declarers and rng.random() < halting:
        stride = min(stride, (foe.metres or 0) / 2)
    return do.Run(to=observation.towards(foe, stride))


def _at_close_quarters(me: MalleusFighter, foe: VisibleFoe) -> Iterator[Maneuvers]:
    attack, held = do.Attack(target=foe.id), kit.main_weapon(me)
    if held is not kit.FISTS and not held.ranged:
        free = [do.UseTalent(talent=t.id) for t in free_talents(me, held.skill)]
        if me.kit.off_hand and me.bonus.get(me.kit.off_hand):
            yield (attack, do.OffHandAttack(), *free)
        yield (attack, *free)
        return
    blades = [weapon for weapon in kit.carried(me.sheet, me.kit) if not weapon.ranged]
    for blade in sorted(blades, key=lambda weapon: _worth(me, weapon), reverse=True):
        if kit.holds(me.kit, blade.id):
            yield (do.Attack(target=foe.id, weapon=blade.id),)
        else:
            yield (do.Draw(weapon=blade.id), attack)
            yield (do.Draw(weapon=blade.id),)
    if me.kit.dropped and held is kit.FISTS:
        yield (do.Dodge(), do.PickUp())
        yield (do.PickUp(),)


def free_talents(fighter: MalleusFighter, skill: str) -> list[Talent]:
    """The talents that cost no action with a weapon of this skill (M27)."""
    return [talent for talent in fighter.sheet.talents if talent.is_tied_to(skill)]


def _from_afar(me: MalleusFighter, foe: VisibleFoe) -> Iterator[Maneuvers]:
    """The spells and shots that he could aim at a foe.

    Off the map everyone is in reach, so there this is for one who has nothing to fight with but a bow.
    """
    if not foe.in_reach:
        for spell in me.sheet.spells:
            if spell.damage:
                yield (do.Cast(spell=spell.id, target=foe.id),)
    situation = do.MalleusSituation(distance=MELEE_DISTANCE) if foe.metres is None else do.NOTHING_SPECIAL
    for weapon in kit.in_hands(me.sheet, me.kit):
        if not weapon.ranged or (foe.metres or 0) > weapon.range:
            continue
        if not kit.is_empty(me.kit, weapon):
            shot = do.Shoot if weapon.kind == "missile" else do.Throw
            yield (shot(target=foe.id, weapon=weapon.id, situation=situation),)
        elif weapon.id == me.kit.main_hand and not foe.in_reach:
            yield (do.Reload(weapon=weapon.id),)


def _worth(me: MalleusFighter, weapon: Weapon) -> int:
    return me.sheet.level(weapon.skill) + weapon.length
