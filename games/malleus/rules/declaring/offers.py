"""What a fighter could declare now. Every offer is tried against `read_plan`, so none is ever refused."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import inf
from typing import get_args

from msgspec import Struct, structs

from clashlog.game import AgainstRule, Input, Legal, Position
from games.malleus.rules import kit as kits
from games.malleus.rules.declaring.declaration import read_plan
from games.malleus.rules.declaring.ground import allowance
from games.malleus.rules.declaring.means import Means
from games.malleus.state import MELEE_DISTANCE, MOUNTED, PRONE, MalleusFighter, MalleusPlay
from games.malleus.types import maneuvers as do
from games.malleus.types.options import MalleusOptions
from games.malleus.types.sheet import BARE_HANDS, DODGE_SKILLS, SHIELD

Declaration = tuple[do.MalleusManeuver, ...]

# No example costs more, but for a walk before it, so fighters with more actions than this share their offers.
_DEAREST_EXAMPLE = 2

_ON_CRITICAL = Input("on_critical", "choice", choices=("damage", "shield"))
_TARGET_HIGHER, _SURPRISE = Input("situation.target_higher", "flag"), Input("situation.surprise", "flag")
_BASES = ("attack", "parry", "dodge", "throw", "run", "cast")
_ONCE_ONLY = ("power_blow", "aimed_blow", "walk")
_BLOWS = ("attack", "extra_attack")
_NEEDS: dict[type[do.MalleusManeuver], tuple[str, ...]] = {
    do.Attack: ("walk",),
    do.PowerBlow: ("attack",),
    do.AimedBlow: ("attack",),
    do.PulledBlow: _BLOWS,
    do.Disarm: _BLOWS,
    do.OffHandAttack: _BLOWS,
    do.CloseIn: (*_BLOWS, "parry", "extra_parry"),
    do.BreakAway: (*_BLOWS, "parry", "extra_parry"),
    do.Feint: (*_BLOWS, "parry", "extra_parry", "dodge", "throw"),
}


class Approach(Struct, frozen=True):
    """M28: a walk `to` the nearest foe, and the `foes` that a blow reaches from there."""

    to: Position
    foes: tuple[str, ...]


class Footing(Means, frozen=True):
    """All that a fighter's offers depend on."""

    on_map: bool
    foes: tuple[tuple[str, float | None], ...]  # each with his `_band`
    approach: Approach | None
    options: MalleusOptions


def legal(play: MalleusPlay, fighter: MalleusFighter) -> Sequence[Legal]:
    foes = play.foes_of(fighter)
    approach = _approach(fighter, foes)
    dearest = _DEAREST_EXAMPLE + bool(approach)
    footing = Footing(
        id="",
        name="",
        sheet=fighter.sheet,
        kit=fighter.kit,
        general=min(fighter.general, dearest),
        bonus=tuple([(pool, min(left, dearest)) for pool, left in fighter.bonus.items()]),
        drawn_on=fighter.drawn_on,
        conditions=tuple([posture for posture in (PRONE, MOUNTED) if posture in fighter.conditions]),
        contacts=fighter.contacts,
        spellwork=(),
        on_map=fighter.position is not None,
        foes=tuple([(foe.id, _band(fighter, foe)) for foe in foes]),
        approach=approach,
        options=play.options,
    )
    return _offers(footing)


def _approach(fighter: MalleusFighter, foes: list[MalleusFighter]) -> Approach | None:
    """The walk to the nearest foe. None if one is in reach already, or no walk would reach one."""
    if not foes or any(fighter.in_reach_of(foe) for foe in foes):  # so from here on, all are on the map
        return None
    nearest = min(foes, key=lambda foe: fighter.distance_to(foe) or 0)
    to = fighter.towards(nearest, fighter.sheet.movement)
    reached = [foe.id for foe in foes if fighter.in_reach_of(foe, to)]
    return Approach(to, tuple(reached)) if reached else None


def _band(fighter: MalleusFighter, foe: MalleusFighter) -> float | None:
    """The shortest reach or range that covers the foe, so that most moves leave the offers as they were."""
    metres = fighter.distance_to(foe)
    if metres is None:
        return None
    reaches = (MELEE_DISTANCE, *(weapon.range for weapon in fighter.sheet.weapons))
    return min((reach for reach in reaches if metres <= reach), default=inf)


def fallback(fighter: MalleusFighter) -> Declaration:
    """The best defence that he can pay for; with none, he passes."""
    sheet = fighter.sheet
    blades = [weapon for weapon in kits.in_hands(sheet, fighter.kit) if not weapon.ranged]
    parries = [do.Parry(weapon=None if it.id == fighter.kit.main_hand else it.id) for it in blades]
    shield = [do.Parry(weapon=SHIELD)] if sheet.level(SHIELD) else []
    dodges = [do.Dodge(), *(do.Dodge(skill=skill) for skill in DODGE_SKILLS)]
    return next(((it,) for it in (*parries, *shield, *dodges) if _accepted(fighter, (it,))), (do.Pass(),))


def _accepted(fighter: MalleusFighter, declaration: Declaration) -> bool:
    try:
        read_plan(fighter, declaration)
    except AgainstRule:
        return False
    return True


@lru_cache(maxsize=4096)
def _offers(footing: Footing) -> tuple[Legal, ...]:
    menu = _Menu(footing)
    menu.add_melee()
    menu.add_defences()
    menu.add_riders()
    menu.add_ranged()
    menu.add_movement()
    menu.add_handling()
    menu.add_arts()
    offers = sorted(menu.offers, key=lambda offer: get_args(do.Role).index(offer.role))
    return tuple(_among(offer, offers) for offer in offers)


def _among(offer: Legal, offers: list[Legal]) -> Legal:
    """Name only companions that are on offer themselves."""
    roles = {"base": ("extra",), "extra": ("base", "extra"), "special": ()}[offer.role]
    others = (other for other in offers if other is not offer or offer.type not in _ONCE_ONLY)
    companions = tuple([other.type for other in others if other.role in roles])
    needs = tuple([type for type in offer.needs if type in companions])
    return structs.replace(offer, combines_with=companions, needs=needs)


class _Menu:
    def __init__(self, footing: Footing) -> None:
        self.footing = footing
        self.sheet, self.kit = footing.sheet, footing.kit
        self.fighter = footing.stand_in()
        self.foes = tuple(id for id, _ in footing.foes)
        self.near = footing.approach.foes if footing.approach else self._within(MELEE_DISTANCE)
        self.held = kits.in_hands(self.sheet, self.kit)
        self.blades = [weapon.id for weapon in self.held if not weapon.ranged]
        if self.kit.main_hand not in self.blades:
            self.blades.append(BARE_HANDS)
        self.guards = [*self.blades, SHIELD] if self.kit.shield else self.blades
        # Base maneuvers that name no foe, for an extra to stand beside.
        self.openers = self._payable(
            [*(do.Parry(weapon=id) for id in self.guards), *(do.Dodge(skill=it) for it in DODGE_SKILLS)]
        )
        self.offers: list[Legal] = []

    def _within(self, metres: float) -> tuple[str, ...]:
        return tuple(id for id, distance in self.footing.foes if (distance or 0) <= metres)

    def _payable(self, maneuvers: Iterable[do.MalleusManeuver]) -> list[do.MalleusManeuver]:
        return [maneuver for maneuver in maneuvers if _accepted(self.fighter, (maneuver,))]

    def _offer(
        self,
        examples: Iterable[Declaration],
        *fields: Input,
        targets: tuple[str, ...] = (),
        target_required: bool = False,
    ) -> None:
        """Offer the type that each example ends with, and the weapons that it is accepted with."""
        accepted: dict[str | None, Declaration] = {}
        for example in map(self._within_reach, examples):
            if example[-1].weapon not in accepted and _accepted(self.fighter, example):
                accepted[example[-1].weapon] = example
        if not accepted:
            return
        example = next(iter(accepted.values()))
        maneuver, alone = example[-1], len(example) == 1
        offer = Legal(
            type=maneuver.tag(),
            rule=maneuver.rule,
            role=maneuver.role,
            cost=self._cost(maneuver),
            alone=alone,
            example=example,
            needs=() if alone else _NEEDS.get(type(maneuver), _BASES),
            targets=targets,
            target_required=target_required or maneuver.needs_target,
            weapons=tuple(weapon for weapon in accepted if weapon),
            fields=fields,
        )
        self.offers.append(offer)

    def _within_reach(self, example: Declaration) -> Declaration:
        """The example, after the walk that its blows need, if they need one."""
        approach = self.footing.approach
        if approach and any(isinstance(it, do.Strike) and not it.shoots for it in example):
            return (do.Walk(to=approach.to), *example)
        return example

    def _cost(self, maneuver: do.MalleusManeuver) -> int:
        if isinstance(maneuver, do.UseTalent):
            return int(not next(it.tied_to for it in self.sheet.talents if it.id == maneuver.talent))
        return int(not isinstance(maneuver, (do.Ignore, do.Pass)))

    def _beside_a_base(self, extras: Iterable[do.MalleusManeuver]) -> list[Declaration]:
        return [(opener, extra) for extra in extras for opener in self.openers]

    def _to(self, maneuver: do.Moving) -> tuple[Input, ...]:
        most = allowance(self.sheet.movement, maneuver, self.footing.options)
        return (Input("to", "position", most=most),) if self.footing.on_map else ()

    def add_melee(self) -> None:
        if not self.near:
            return
        foe, near = self.near[0], self.near
        fields = [_ON_CRITICAL, _TARGET_HIGHER, _SURPRISE]
        if MOUNTED in self.footing.conditions and any("lance" in weapon.traits for weapon in self.held):
            fields.append(Input("situation.charge", "flag"))
        attacks = [do.Attack(target=foe, weapon=id) for id in self.blades]
        self._offer([(attack,) for attack in attacks], *fields, targets=near)
        extras = self._beside_a_base(do.ExtraAttack(target=foe, weapon=id) for id in self.blades)
        self._offer(extras, *fields, targets=near)
        if self.kit.off_hand:
            second = do.OffHandAttack(target=foe, weapon=self.kit.off_hand)
            self._offer([(attack, second) for attack in attacks], *fields, targets=near)

    def add_defences(self) -> None:
        foes = self.foes
        self._offer([(do.Parry(weapon=id),) for id in self.guards], _TARGET_HIGHER, targets=foes)
        extras = self._beside_a_base(do.ExtraParry(weapon=id) for id in self.guards)
        self._offer(extras, _TARGET_HIGHER, targets=foes)
        skills = tuple(it.skill for it in self.openers if isinstance(it, do.Dodge) and it.skill)
        fields = [Input("skill", "choice", not self.footing.general, skills), Input("cover", "flag")]
        if "acrobatics" in skills:
            fields.append(Input("difficulty", "number", most=do.MAX_DIFFICULTY))
        dodges = [do.Dodge()] if self.footing.general else [do.Dodge(skill=skill) for skill in skills]
        self._offer([(dodge,) for dodge in dodges], *fields, *self._to(do.Dodge()), targets=foes)
        if foes:
            self._offer(self._beside_a_base([do.Ignore(target=foes[0])]), targets=foes)

    def add_riders(self) -> None:
        contacts = self.footing.contacts
        riders: dict[type[do.Rider], tuple[str, ...]] = {
            do.PowerBlow: self.near,
            do.AimedBlow: self.near,
            do.PulledBlow: self.near,
            do.Disarm: self.near,
            do.Feint: self.foes,
            do.CloseIn: tuple(id for id in self.near if id not in contacts),
            do.BreakAway: contacts,
        }
        for kind, targets in riders.items():
            if not targets:
                continue
            foe = targets[0]
            bases: list[do.MalleusManeuver] = [do.Attack(target=foe, weapon=id) for id in self.blades]
            bases = bases if foe in self.near else []
            if "parry" in _NEEDS[kind] and not (kind is do.CloseIn and self.footing.approach):
                bases += [structs.replace(opener, target=foe) for opener in self.openers]
            if kind in (do.PowerBlow, do.AimedBlow, do.PulledBlow):
                self._offer((base, kind()) for base in bases)
            else:
                self._offer([(base, kind(target=foe)) for base in bases], targets=targets)

    def add_ranged(self) -> None:
        ranged = [weapon for weapon in self.held if weapon.ranged]
        for kind, weapon_kind in ((do.Throw, "thrown"), (do.Shoot, "missile")):
            ready = [it for it in ranged if it.kind == weapon_kind and not kits.is_empty(self.kit, it)]
            ready = [weapon for weapon in ready if self._within(weapon.range)]
            if not ready:
                continue
            reach = min(weapon.range for weapon in ready)
            targets = self._within(reach)
            fields = [
                _ON_CRITICAL,
                Input("situation.friends_in_way", "number", most=do.MAX_FRIENDS_IN_WAY),
                Input("situation.around_cover", "flag"),
                _TARGET_HIGHER,
                _SURPRISE,
            ]
            situation = do.NOTHING_SPECIAL
            if any(distance is None for _, distance in self.footing.foes):
                fields.insert(0, Input("situation.distance", "number", required=True, most=reach))
                situation = do.MalleusSituation(distance=reach // 2)
            shots = [(kind(target=targets[0], weapon=weapon.id, situation=situation),) for weapon in ready]
            self._offer(shots, *fields, targets=targets)
        self._offer((do.Reload(weapon=weapon.id),) for weapon in ranged)
        if self.foes:
            self._offer([(do.Aim(target=self.foes[0], weapon=it.id),) for it in ranged], targets=self.foes)

    def add_movement(self) -> None:
        feats = tuple(it for it in get_args(do.Feat) if _accepted(self.fighter, (do.Run(feat=it),)))
        run = do.Run(feat="stand_up" if "stand_up" in feats else None)
        self._offer([(run,)], Input("feat", "choice", choices=feats), *self._to(run))
        self._offer([(do.Walk(),)], Input("note", "text"), *self._to(do.Walk()))
        self._offer([(do.Sprint(),)], *self._to(do.Sprint()))
        self._offer([(do.Pass(),)])

    def add_handling(self) -> None:
        belt = [it.id for it in kits.carried(self.sheet, self.kit) if not kits.holds(self.kit, it.id)]
        draws = self._payable(do.Draw(weapon=id) for id in belt)
        off = all(_accepted(self.fighter, (do.Draw(weapon=draw.weapon, hand="off"),)) for draw in draws)
        fields = [Input("hand", "choice", choices=("main", "off") if off else ("main",))]
        if self.footing.general > 1:
            fields.append(Input("stow", "flag"))
        self._offer([(draw,) for draw in draws], *fields)
        for weapon in self.held[:1]:
            grip = do.ChangeGrip(weapon=weapon.id, hands=1 if weapon.hands == 2 else 2)
            self._offer([(grip,)], Input("hands", "choice", True, (grip.hands,)))
        self._offer((do.PickUp(weapon=id),) for id, _ in self.kit.dropped)

    def add_arts(self) -> None:
        sheet = self.sheet
        if sheet.spells and self.foes:
            spells = Input("spell", "choice", True, tuple(spell.id for spell in sheet.spells))
            cast = do.Cast(spell=sheet.spells[0].id, target=self.foes[0])
            self._offer([(cast,)], spells, targets=self.foes, target_required=True)
        skills = [it for it in sheet.usable_skills() if _accepted(self.fighter, (do.UseSkill(skill=it),))]
        self._offer(
            [(do.UseSkill(skill=it),) for it in skills], Input("skill", "choice", True, tuple(skills))
        )
        # A tied talent is free, so it needs company; one that is not can stand alone.
        paid = [it.id for it in sheet.talents if not it.tied_to and self.footing.general]
        talents = (*paid, *(it.id for it in sheet.talents if it.tied_to))
        if talents:
            use = do.UseTalent(talent=talents[0])
            beside = self._beside_a_base([use])
            examples = [*beside, (use,)] if len(talents) > len(paid) else [(use,)]
            self._offer(examples, Input("talent", "choice", True, talents))
