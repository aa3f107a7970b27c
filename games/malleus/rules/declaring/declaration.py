"""Reads a declaration into a plan, or refuses it. Only the fighter himself matters here; see `ground`."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeVar

from msgspec import Struct, structs

from clashlog.game import AgainstRule, Spellings
from games.malleus.rules import kit as kits
from games.malleus.rules import moves
from games.malleus.rules.actions import price
from games.malleus.rules.declaring.means import Means, means_of
from games.malleus.rules.moves import Move
from games.malleus.state import MOUNTED, PRONE, Cost, MalleusFighter
from games.malleus.types import maneuvers as do
from games.malleus.types.events import Kit, KitChanged
from games.malleus.types.sheet import DODGE_SKILLS, GENERAL, Spell, Talent, Weapon

Known = TypeVar("Known", Spell, Talent)
_ERRANDS = do.Moving | do.UseSkill


class Plan(Struct):
    """What a declaration comes to. `kit` is as its draws and grips leave it."""

    fighter: MalleusFighter
    maneuvers: Sequence[do.MalleusManeuver]
    kit: Kit
    kit_changes: list[KitChanged] = []
    moves: dict[int, Move] = {}  # by the index of their maneuver
    precedence: list[int] = []  # the keys of `moves`: the base maneuver's first, and the off hand's last
    talents: list[Talent] = []
    spell: Spell | None = None
    reloading: Weapon | None = None
    picking_up: list[Weapon] = []
    cost: Cost = {}
    guard: tuple[do.Guard, ...] = ()  # what a desperate defence would continue (M37)
    errands: list[do.Moving | do.UseSkill] = []  # what waits until the blows have fallen
    ignored: list[str | None] = []  # M29
    aim: str | None = None
    passes: bool = False


def plan_of(fighter: MalleusFighter, maneuvers: Sequence[do.MalleusManeuver]) -> Plan:
    """The plan that a declaration comes to. Plans are cached, so no caller may change one."""
    plan = _remembered(means_of(fighter), tuple(maneuvers))
    if isinstance(plan, tuple):
        raise AgainstRule(*plan)
    return structs.replace(plan, fighter=fighter)


@lru_cache(maxsize=4096)
def _remembered(means: Means, maneuvers: Sequence[do.MalleusManeuver]) -> Plan | tuple[str, str, str | None]:
    """The plan, or else the rule, the detail and the field of its refusal."""
    try:
        return read_plan(means.stand_in(), maneuvers)
    except AgainstRule as refusal:
        return refusal.rule or "", refusal.detail, refusal.field


def read_plan(fighter: MalleusFighter, maneuvers: Sequence[do.MalleusManeuver]) -> Plan:
    _check_shape(maneuvers)
    plan = Plan(fighter, maneuvers, fighter.kit, passes=isinstance(maneuvers[0], do.Pass))
    actions: list[str] = []
    index = 0
    try:
        # Weapons are readied before they are used, and rolls are known before what rides on them.
        for index, maneuver in enumerate(maneuvers):  # noqa: B007 - a refusal names the index
            _ready(plan, maneuver)
        for index, maneuver in enumerate(maneuvers):
            if isinstance(maneuver, do.Opposed):
                plan.moves[index] = _move(plan, maneuver)
        for index, move in plan.moves.items():  # noqa: B007
            if isinstance(move.maneuver, do.OffHandAttack):
                _pair(plan, move)
        for index, maneuver in enumerate(maneuvers):
            actions += [plan.moves[index].pool] if index in plan.moves else _take(plan, maneuver)
            if isinstance(maneuver, do.Guard):
                plan.guard += (_as_guard(maneuver),)
            if isinstance(maneuver, _ERRANDS):
                plan.errands.append(maneuver)
    except AgainstRule as refusal:
        raise refusal.within(f"maneuvers[{index}]") from None
    plan.precedence = sorted(plan.moves, key=lambda index: _precedence(plan.moves[index]))
    if plan.passes:
        plan.cost = {pool: left for pool, left in fighter.bonus.items() if left}
    else:
        plan.cost = price(fighter, actions)
    return plan


def _precedence(move: Move) -> tuple[bool, bool]:
    return move.maneuver.role != "base", move.purpose == "offhand_attack"


def _as_guard(maneuver: do.Guard) -> do.Guard:
    """The maneuver without what was said about one foe in one phase, which does not hold for the next."""
    return structs.replace(maneuver, target=None, situation=do.NOTHING_SPECIAL)


def _check_shape(maneuvers: Sequence[do.MalleusManeuver]) -> None:
    """Refuse maneuvers whose roles may not share a declaration (M10)."""
    if not maneuvers:
        raise AgainstRule("M10", "A fighter with actions left spends at least one each phase.", "maneuvers")
    bases = [maneuver for maneuver in maneuvers if maneuver.role == "base"]
    seen = set()
    for index, maneuver in enumerate(maneuvers):
        name, field = maneuver.tag(), f"maneuvers[{index}]"
        if maneuver.role == "special" and len(maneuvers) > 1:
            raise AgainstRule("M10", f"`{name}` cannot be combined with anything.", field)
        if maneuver.role == "base" and len(bases) > 1:
            both = " and ".join(f"`{base.tag()}`" for base in bases[:2])
            last = max(i for i, other in enumerate(maneuvers) if other.role == "base")
            raise AgainstRule("M10", f"{both} are both base maneuvers; choose one.", f"maneuvers[{last}]")
        if maneuver.role == "extra" and maneuver.needs_base and not bases:
            raise AgainstRule("M10", f"`{name}` needs a base maneuver beside it.", field)
        if maneuver.needs_target and maneuver.target is None:
            raise AgainstRule(maneuver.rule, f"`{name}` needs a `target`.", f"{field}.target")
        if subject := _subject(maneuver):
            if (name, subject) in seen:
                raise AgainstRule(maneuver.rule, f"`{name}` is declared twice.", field)
            seen.add((name, subject))


def _subject(maneuver: do.MalleusManeuver) -> str | None:
    """What tells two errands of one type apart."""
    if not isinstance(maneuver, do.Errand):
        return None
    match maneuver:
        case do.Walk():
            return "walk"
        case do.UseSkill():
            return maneuver.skill
        case do.UseTalent():
            return maneuver.talent
        case do.Draw():
            return maneuver.hand
    return None


def _ready(plan: Plan, maneuver: do.MalleusManeuver) -> None:
    if isinstance(maneuver, do.Draw):
        plan.kit_changes += kits.drawing(plan.fighter, plan.kit, maneuver)
    elif isinstance(maneuver, do.ChangeGrip):
        plan.kit_changes += kits.regripping(plan.fighter, plan.kit, maneuver)
    else:
        return
    plan.kit = plan.kit_changes[-1].kit


def _move(plan: Plan, maneuver: do.Opposed) -> Move:
    move = moves.declared(plan.fighter, plan.kit, maneuver)
    if move.target and not isinstance(maneuver, do.OffHandAttack):
        for other in plan.moves.values():
            if other.target == move.target and not isinstance(other.maneuver, do.OffHandAttack):
                raise AgainstRule("M11", "A fighter has one roll against each foe in a phase.", "target")
    return move


def _pair(plan: Plan, second: Move) -> None:
    """M35: the off hand joins an attack that the other hand makes on the same foe."""
    others = [move for move in plan.moves.values() if move is not second]
    first = next(
        (
            move
            for move in others
            if isinstance(move.maneuver, (do.Attack, do.ExtraAttack))
            and second.target in (None, move.target)
            and move.pool != second.pool
        ),
        None,
    )
    if first is None:
        raise AgainstRule("M35", "An off-hand attack goes with a main-hand attack on the same foe.")
    if any(move.target == first.target and move is not first for move in others):
        raise AgainstRule("M11", "Two weapons give two attacks on a foe, and no more.")
    second.target = first.target


def _take(plan: Plan, maneuver: do.MalleusManeuver) -> list[str]:
    """Take in a maneuver with no roll against a foe. Returns, for each action, the pool that may pay."""
    fighter = plan.fighter
    match maneuver:
        case do.Walk():
            pass
        case do.Run():
            _check_feat(fighter, maneuver)
        case do.Rider():
            return [_ride(plan, maneuver)]
        case do.Cast():
            plan.spell = spell = _known(fighter, fighter.sheet.spells, maneuver.spell, "M19", "spell")
            if maneuver.target is None and fighter.spellwork.get(spell.id, 0) + 1 >= spell.phases:
                raise AgainstRule("M19", f"This phase finishes `{spell.id}`: name its `target`.", "target")
        case do.Draw(stow=True):
            return [GENERAL, GENERAL]
        case do.UseSkill() if maneuver.skill in DODGE_SKILLS:
            return [maneuver.skill]
        case do.UseTalent():
            talent = _known(fighter, fighter.sheet.talents, maneuver.talent, "M27", "talent")
            plan.talents.append(talent)
            return [] if talent.tied_to else [GENERAL]
        case do.Ignore():
            plan.ignored.append(maneuver.target)
            return []
        case do.PickUp():
            plan.picking_up.append(_to_pick_up(plan, maneuver))
        case do.Reload() | do.Aim():
            return [_handle(plan, maneuver).id]
        case do.Pass() if fighter.general:
            raise AgainstRule("M10", f"{fighter.name} has general actions left, and has to spend one.")
    return [GENERAL]


def _is_base_attack(move: Move) -> bool:
    return isinstance(move.maneuver, do.Attack)


def _is_blow(move: Move) -> bool:
    return move.strikes and not move.shoots


def _is_blow_or_parry(move: Move) -> bool:
    return move.weapon is not None and not move.shoots


# The rolls that each rider can go with.
_MOUNTS: dict[type[do.Rider], tuple[Callable[[Move], bool], str]] = {
    do.PowerBlow: (_is_base_attack, "the base maneuver `attack`"),
    do.AimedBlow: (_is_base_attack, "the base maneuver `attack`"),
    do.PulledBlow: (_is_blow, "a melee attack"),
    do.Disarm: (_is_blow, "a melee attack on that foe"),
    do.CloseIn: (_is_blow_or_parry, "an attack or a parry that names that foe"),
    do.BreakAway: (_is_blow_or_parry, "an attack or a parry that names that foe"),
    do.Feint: (lambda move: True, "an attack, a parry or a dodge that names that foe"),
}


def _ride(plan: Plan, rider: do.Rider) -> str:
    kind, name = type(rider), rider.tag()
    suits, what = _MOUNTS[kind]
    suitable = [
        move
        for move in plan.moves.values()
        if move.target and suits(move) and rider.target in (None, move.target)
        if rider.weapon in (None, move.pool)
    ]
    if not suitable:
        raise AgainstRule(rider.rule, f"`{name}` goes with {what}.")
    move = min(suitable, key=lambda move: (move.maneuver.role != "base", move.purpose == "offhand_attack"))
    if any(kind in other.riders for other in plan.moves.values() if other.target == move.target):
        raise AgainstRule(rider.rule, f"`{name}` is declared twice against one foe.")
    if kind in (do.CloseIn, do.BreakAway) and (move.target in plan.fighter.contacts) == (kind is do.CloseIn):
        state = "already" if kind is do.CloseIn else "not"
        raise AgainstRule("M22", f"{plan.fighter.name} is {state} in body contact with that foe.", "target")
    for ridden in suitable if kind is do.PulledBlow else (move,):
        ridden.riders += (kind,)
    return GENERAL if kind in (do.CloseIn, do.BreakAway) else move.pool


def _check_feat(fighter: MalleusFighter, run: do.Run) -> None:
    if run.feat == "stand_up" and not fighter.has(PRONE):
        raise AgainstRule("M18", f"{fighter.name} is not prone.", "feat")
    if run.feat == "dismount" and not fighter.has(MOUNTED):
        raise AgainstRule("M18", f"{fighter.name} is not mounted.", "feat")
    if run.feat == "mount" and (fighter.has(MOUNTED) or fighter.has(PRONE)):
        raise AgainstRule("M18", "Only someone who stands on the ground can mount.", "feat")
    if run.to and run.feat in ("stand_up", "mount", "dismount"):
        raise AgainstRule("M18", f"`{run.feat}` takes the place of the run; add a `walk` to move.", "to")


def _known(fighter: MalleusFighter, known: tuple[Known, ...], id: str, rule: str, noun: str) -> Known:
    for candidate in known:
        if candidate.id == id:
            return candidate
    hint = Spellings.suggestion(id, [candidate.id for candidate in known])
    raise AgainstRule(rule, f"{fighter.name} has no {noun} `{id}`.{hint}", noun)


def _to_pick_up(plan: Plan, pick_up: do.PickUp) -> Weapon:
    fighter, taken = plan.fighter, [weapon.id for weapon in plan.picking_up]
    for id, _ in fighter.kit.dropped:
        weapon = kits.find(fighter.sheet, fighter.kit, id)
        if weapon and id not in taken and pick_up.weapon in (None, id):
            return weapon
    what = f"`{pick_up.weapon}`" if pick_up.weapon else "weapon"
    raise AgainstRule("M32", f"{fighter.name} has no {what} on the ground to pick up.", "weapon")


def _handle(plan: Plan, maneuver: do.Reload | do.Aim) -> Weapon:
    """M34: the ranged weapon that he reloads or aims."""
    weapon = kits.at_hand(plan.fighter, plan.kit, maneuver.weapon, "M34")
    if not weapon.ranged:
        raise AgainstRule("M34", f"`{weapon.id}` is not a ranged weapon.", "weapon")
    if isinstance(maneuver, do.Reload):
        if not kits.is_empty(plan.kit, weapon):
            raise AgainstRule("M34", f"`{weapon.id}` needs no loading.", "weapon")
        plan.reloading = weapon
    else:
        plan.aim = maneuver.target
    return weapon
