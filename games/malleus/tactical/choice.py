"""A tactical Malleus fighter: spends each action on what the exact odds say is worth most, or keeps it.

A declaration is worth the harm that it does, less the harm that it lets through and the price of its
actions. Harm counts by how dangerous its victim is. With no foe to strike at, he does as a sensible one,
but keeps with his friends.
"""

from collections.abc import Iterable, Iterator
from math import inf
from operator import attrgetter, itemgetter
from random import Random
from typing import NamedTuple

from msgspec import structs

from games.malleus.rules import kit
from games.malleus.state import MELEE_DISTANCE, PRONE
from games.malleus.tactical import harm
from games.malleus.tactical.duel import Duel, might, might_with, with_rider
from games.malleus.tactical.harm import Body, Roll
from games.malleus.tactics import STRIKING_DISTANCE, Maneuvers, View, free_talents, run_at, sensible
from games.malleus.types import maneuvers as do
from games.malleus.types.sheet import SHIELD, Weapon

_CAUTION = 0.7  # what harm to himself counts for, beside the same harm to a foe
_THRIFT = 0.9  # what an action is worth if he lives to use it, as a share of his best blow now
_LASTING = 0.3  # the share of its price that a draw or a new grip costs, as it serves later too
_RISING = 2  # what getting up is worth, in actions
_FAR_BETTER = 1.3  # times the harm
_HALTING = 0.15  # seldom, since friends who all run to the same spot arrive together
_HEIGHT = attrgetter("effective")


class _Plan(NamedTuple):
    """A declaration in the making, and the melee weapon that it leaves in his hand."""

    weapon: Weapon
    maneuvers: Maneuvers = ()
    price: float = 0  # in actions
    aimed: dict[str, Roll] = {}  # by foe
    guard: tuple[do.Opposed, ...] = ()  # its melee rolls

    def adding(self, *maneuvers: do.MalleusManeuver, price: float = 1) -> "_Plan":
        return self._replace(maneuvers=self.maneuvers + maneuvers, price=self.price + price * len(maneuvers))


def tactical(observation: View, rng: Random) -> Maneuvers:
    usual = sensible(observation, rng)
    if any(isinstance(it, do.Cast | do.Reload) for it in usual):
        return usual
    return _recovery(observation) or _Planner(observation).best() or _together(observation, usual, rng)


def _together(observation: View, usual: Maneuvers, rng: Random) -> Maneuvers:
    """Turn a run at the nearest foe into one at the foe nearest to his whole side, which can then gang up."""
    if not any(isinstance(it, do.Run) and it.to for it in usual):
        return usual
    ours = [it for it in (observation.me, *observation.friends) if it.active]
    spread = {foe.id: sum(foe.distance_to(it) or 0 for it in ours) for foe in observation.stand_ins()}
    foes = [foe for foe in observation.foes if foe.id in spread and not foe.in_reach]
    run = (run_at(observation, min(foes, key=lambda foe: spread[foe.id]), rng, _HALTING),)
    return run if observation.accepts(run) else usual


def _recovery(observation: View) -> Maneuvers:
    """Pick up the weapon that he dropped, if it is far better than any that he could draw."""
    me, options = observation.me, observation.options
    if me.kit.main_hand or not me.kit.dropped or me.has(PRONE):
        return ()
    lost = [it for it in me.sheet.weapons if it.id in dict(me.kit.dropped) and not it.ranged]
    spare = [it for it in kit.carried(me.sheet, me.kit) if not it.ranged]
    mights = {it.id: might_with(me.sheet, it, 0, options) for it in (*lost, *spare)}
    best = max(lost, key=lambda it: mights[it.id], default=None)
    if best is None or any(_FAR_BETTER * mights[it.id] > mights[best.id] for it in spare):
        return ()
    picks_up = do.PickUp(weapon=best.id)
    wishes: list[Maneuvers] = [(picks_up,)]
    if any(foe.in_reach and foe.id in observation.declarers for foe in observation.foes):
        wishes.insert(0, (do.Parry(weapon=SHIELD) if me.kit.shield else do.Dodge(), picks_up))
    return next(filter(observation.accepts, wishes), ())


class _Planner:
    def __init__(self, observation: View) -> None:
        self._observation, self._me, self._options = observation, observation.me, observation.options
        self._seen = {foe.id: foe for foe in observation.foes}
        self._duels = {foe.id: Duel(observation, foe) for foe in observation.stand_ins()}
        self._body, self._might = Body.of(self._me, self._options), might(self._me, self._options)
        self._action = 0.0

    def best(self) -> Maneuvers:
        """The best base maneuver, and then each extra that is worth its price."""
        plans = list(self._attacks())
        strongest = max(plans, key=self._dealt, default=None)
        if strongest is None or not self._dealt(strongest):
            return ()
        phases_left = max(1, self._me.general - 1)
        self._action = _THRIFT * self._dealt(strongest) * (1 - self._taken(strongest)) ** phases_left
        best, worth = None, -inf
        options: Iterable[_Plan] = (*plans, *self._others())
        while better := self._best_of(options, worth):
            worth, best = better
            options = self._extras(best)
        return self._with_what_is_free(best) if best else ()

    def _best_of(self, plans: Iterable[_Plan], least: float) -> tuple[float, _Plan] | None:
        """The best plan that is worth more than `least` and would be accepted, with its worth."""
        me = self._me
        actions = me.general + sum(me.bonus.values())
        rated = [(self._worth(plan), plan) for plan in plans if len(plan.maneuvers) <= actions]
        rated.sort(key=itemgetter(0), reverse=True)
        return next(
            (it for it in rated if it[0] > least and self._observation.accepts(it[1].maneuvers)), None
        )

    # What he could declare

    def _armed(self) -> Iterator[_Plan]:
        """Each way to have a melee weapon in hand."""
        me, held = self._me, kit.main_weapon(self._me)
        if held is kit.FISTS or held.ranged:
            for blade in (it for it in kit.carried(me.sheet, me.kit) if not it.ranged):
                plan = _Plan(blade)
                yield (
                    plan
                    if kit.holds(me.kit, blade.id)
                    else plan.adding(do.Draw(weapon=blade.id), price=_LASTING)
                )
            return
        yield _Plan(held)
        if held.grips and held.hands == 1 and not (me.kit.shield or me.kit.off_hand):
            gripped = kit.find(me.sheet, structs.replace(me.kit, regripped=(held.id,)), held.id)
            yield _Plan(gripped or held).adding(do.ChangeGrip(hands=2), price=_LASTING)

    def _attacks(self) -> Iterator[_Plan]:
        """Each blow and shot at each foe, with the walk that it takes to get there."""
        me, towards = self._me, self._observation.towards
        near = [id for id in self._duels if self._seen[id].in_reach]
        shots = [
            shot
            for weapon in kit.in_hands(me.sheet, me.kit)
            if weapon.ranged and not kit.is_empty(me.kit, weapon)
            for shot in self._shots(weapon)
        ]
        yield from shots
        # He walks up to a foe only if he has nothing to strike at from where he stands.
        for plan in self._armed():
            for id in near or ([] if shots or me.has(PRONE) else self._duels):
                foe, named = self._seen[id], self._named(plan.weapon)
                gap = (foe.metres or 0) - STRIKING_DISTANCE
                if foe.in_reach:
                    yield self._rolling(plan, do.Attack(target=id, weapon=named))
                elif gap <= me.sheet.movement:
                    walk = do.Walk(to=towards(foe, gap))
                    yield self._rolling(plan.adding(walk), do.Attack(target=id, weapon=named))

    def _shots(self, weapon: Weapon) -> Iterator[_Plan]:
        kind, held = do.Shoot if weapon.kind == "missile" else do.Throw, kit.main_weapon(self._me)
        for id, duel in self._duels.items():
            metres = self._seen[id].metres
            if (metres or 0) <= weapon.range:
                situation = (
                    do.MalleusSituation(distance=MELEE_DISTANCE) if metres is None else do.NOTHING_SPECIAL
                )
                shot = kind(target=id, weapon=weapon.id, situation=situation)
                yield _Plan(held, (shot,), 1, {id: duel.roll(shot, weapon)})

    def _others(self) -> Iterator[_Plan]:
        """The base maneuvers that wound nobody."""
        for plan in self._armed():
            if self._me.has(PRONE):
                yield plan.adding(do.Run(feat="stand_up"), price=-_RISING)
            elif self._observation.has_cover() and any(duel.threat for duel in self._duels.values()):
                yield self._rolling(plan, do.Parry(weapon=self._named(plan.weapon)))
                yield self._rolling(plan, do.Dodge())

    def _extras(self, plan: _Plan) -> Iterator[_Plan]:
        if plan.weapon.ranged:
            return
        named = self._named(plan.weapon)
        yield self._rolling(plan, do.ExtraParry(weapon=named))
        for id in self._duels:
            if id not in plan.aimed and self._seen[id].in_reach:
                yield self._rolling(plan, do.ExtraAttack(target=id, weapon=named))
        for attack in plan.guard:
            if isinstance(attack, do.Attack) and (foe := attack.target):
                for rider in (do.PowerBlow(), do.AimedBlow()):
                    if rider not in plan.maneuvers:
                        harder = with_rider(plan.aimed[foe], rider, self._options)
                        yield plan.adding(rider)._replace(aimed=plan.aimed | {foe: harder})

    def _with_what_is_free(self, plan: _Plan) -> Maneuvers:
        """Add the talents that cost no action, and the off hand's blow if it has an action of its own."""
        me, maneuvers = self._me, plan.maneuvers
        free: list[do.MalleusManeuver] = [
            do.UseTalent(talent=it.id) for it in free_talents(me, plan.weapon.skill)
        ]
        if me.kit.off_hand and me.bonus.get(me.kit.off_hand):
            free.append(do.OffHandAttack())
        for maneuver in free:
            if self._observation.accepts((*maneuvers, maneuver)):
                maneuvers += (maneuver,)
        return maneuvers

    def _named(self, weapon: Weapon) -> str | None:
        return weapon.id if weapon.id == self._me.kit.off_hand else None

    def _rolling(self, plan: _Plan, made: do.Opposed) -> _Plan:
        aimed = plan.aimed
        if made.target:
            aimed = aimed | {made.target: self._duels[made.target].roll(made, plan.weapon)}
        return _Plan(plan.weapon, (*plan.maneuvers, made), plan.price + 1, aimed, (*plan.guard, made))

    # What it is worth

    def _worth(self, plan: _Plan) -> float:
        taken = self._taken(plan)
        return self._dealt(plan) - _CAUTION * self._might * taken - plan.price * self._action

    def _dealt(self, plan: _Plan) -> float:
        return sum(
            [
                self._duels[id].dealt(roll, from_afar=not (plan.guard or self._seen[id].in_reach))
                for id, roll in plan.aimed.items()
            ]
        )

    def _taken(self, plan: _Plan) -> float:
        """The harm from all foes, whose blows are met in their order of joining (M36, M37)."""
        waiting = [index for index, made in enumerate(plan.guard) if made.target is None]
        taken, earlier = 0.0, [1.0]  # the chance of each number of blows that no aimed roll has met
        for id, duel in self._duels.items():
            if not duel.threat:
                continue
            if id in plan.aimed and plan.guard:
                taken += duel.threat * harm.expected(duel.attack, plan.aimed[id], self._body, self._options)
                continue
            rolls = [
                duel.roll(made, None if isinstance(made, do.Dodge) else plan.weapon) for made in plan.guard
            ]
            best = max(rolls, key=_HEIGHT, default=None)
            for count, chance in enumerate(earlier):
                beyond = count - len(waiting)
                defence = rolls[waiting[count]] if beyond < 0 else best and best.continued(beyond + 1)
                taken += duel.threat * chance * harm.expected(duel.attack, defence, self._body, self._options)
            earlier = [
                same * (1 - duel.threat) + fewer * duel.threat
                for same, fewer in zip([*earlier, 0], [0, *earlier], strict=True)
            ]
        return min(1, taken)
