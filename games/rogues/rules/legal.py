"""The maneuvers that a prompt lists. Any listed target goes with any listed weapon."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct, structs

from clashlog.game import Input, Legal, Maneuver
from games.rogues.rules.checks import NO_ACTION, RULE_OF
from games.rogues.rules.rounds import STANCES
from games.rogues.rules.skills import cannot_fight, sees_clearly
from games.rogues.rules.sums import farthest_shot
from games.rogues.rules.tables import WALK
from games.rogues.rules.upkeep import ARM_OF, held_in
from games.rogues.state import Rogue, RoguesPlay
from games.rogues.types import maneuvers as m
from games.rogues.types.sheet import BARE_HANDS, PARTS

Ids = tuple[str, ...]
Hands = tuple[m.Hand, ...]

_CALLS = (Input("part", "choice", choices=PARTS), Input("precise", "flag"))
_ANY_ATTACK = (Input("situation.stationary", "flag"), Input("situation.surprise", "flag"))
_MELEE = (
    *_ANY_ATTACK,
    Input("situation.from", "choice", choices=("side", "behind")),
    Input("situation.above", "flag"),
)


class Shots(Struct, frozen=True):
    """The shots that are open to a fighter. `farthest` is set if a target's distance has to be given."""

    targets: Ids = ()
    weapons: Ids = ()
    farthest: float | None = None


class Outlook(Struct, frozen=True, kw_only=True):
    """All that the choices in a turn depend on, small enough to be a cache key."""

    in_reach: Ids
    infighting: Ids
    melee_weapons: Ids
    off_hand: str | None
    shots: Shots
    aimable: Ids
    ranged_weapons: Ids
    drawable: Ids
    drawing_hands: Hands
    armed_hands: Hands
    lame: bool
    on_map: bool


def legal(play: RoguesPlay, rogue: Rogue) -> tuple[Legal, ...]:
    if play.step == STANCES:
        shield, drawable = rogue.sheet.shield, _drawable(rogue, "main")
        return _stances(rogue.lame, shield.parts if shield and rogue.has_shield else 0, drawable)
    return _actions(_outlook(play, rogue))


def _drawable(rogue: Rogue, hand: m.Hand) -> Ids:
    held = held_in(rogue, hand)
    spare = [weapon.id for weapon in rogue.sheet.weapons if weapon.id != held]
    return tuple(spare) if rogue.can_use(ARM_OF[hand]) else ()


def _outlook(play: RoguesPlay, rogue: Rogue) -> Outlook:
    drawable = {hand: ids for hand in ARM_OF if (ids := _drawable(rogue, hand))}
    able = not cannot_fight(rogue, play.options)
    foes = play.foes_of(rogue) if able else []
    held = rogue.held
    melee = [weapon.id for weapon in held if weapon.range is None]
    ranged = {weapon.id: farthest_shot(weapon.range) for weapon in held if weapon.range}
    if BARE_HANDS.id not in (rogue.main_hand, rogue.off_hand):
        melee.append(BARE_HANDS.id)
    return Outlook(
        in_reach=tuple([foe.id for foe in foes if rogue.in_reach_of(foe)]) if melee else (),
        infighting=rogue.infighting if able and melee else (),
        melee_weapons=tuple(melee),
        off_hand=rogue.off_hand if rogue.two_weapons and rogue.off_hand in melee and melee[1:] else None,
        shots=_shots(rogue, foes, ranged) if ranged else Shots(),
        aimable=tuple([foe.id for foe in foes]) if ranged and sees_clearly(rogue, play.options) else (),
        ranged_weapons=tuple(ranged),
        drawable=next(iter(drawable.values()), ()),
        drawing_hands=tuple(drawable),
        armed_hands=tuple([hand for hand in ARM_OF if held_in(rogue, hand)]),
        lame=rogue.lame,
        on_map=rogue.position is not None,
    )


def _shots(rogue: Rogue, foes: list[Rogue], carries: dict[str, float]) -> Shots:
    longest = max(carries.values())
    distances = {foe.id: d for foe in foes if ((d := rogue.distance_to(foe)) or 0) <= longest}
    needed = max([distance or 0 for distance in distances.values()], default=0)
    weapons = {id: metres for id, metres in carries.items() if metres >= needed}
    farthest = min(weapons.values()) if None in distances.values() else None
    return Shots(tuple(distances), tuple(weapons), farthest)


@lru_cache(maxsize=1024)
def _stances(lame: bool, guardable: int, drawable: Ids) -> tuple[Legal, ...]:
    entries = [] if lame else [_entry(m.Sidestep())]
    if guardable:
        parts = Input("parts", "choices", required=True, choices=PARTS, most=guardable)
        entries.append(_entry(m.Guard(parts=PARTS[:guardable]), fields=(parts,)))
    entries.append(_entry(m.QuickDraw(), weapons=drawable))
    return _combined(entries)


@lru_cache(maxsize=4096)
def _actions(outlook: Outlook) -> tuple[Legal, ...]:
    return _combined([*_melee(outlook), *_ranged(outlook), *_footwork(outlook), *_handling(outlook)])


def _melee(outlook: Outlook) -> Iterator[Legal]:
    foes, weapons = outlook.in_reach, outlook.melee_weapons
    if foes:
        attack = m.Attack(target=foes[0], weapon=weapons[0])
        yield _entry(attack, foes, weapons, _CALLS + _MELEE)
    if foes and outlook.off_hand:
        lead = m.Attack(target=foes[0], weapon=next(id for id in weapons if id != outlook.off_hand))
        follow_up = m.OffHandAttack(target=foes[0])
        entry = _entry(follow_up, foes, (outlook.off_hand,), _CALLS + _MELEE)
        yield structs.replace(entry, alone=False, needs=(lead.tag(),), example=(lead, follow_up))
    if apart := tuple(id for id in foes if id not in outlook.infighting):
        yield _entry(m.CloseIn(target=apart[0]), apart, weapons, _MELEE)
    if outlook.infighting:
        yield _entry(m.BreakAway(target=outlook.infighting[0]), outlook.infighting, weapons, _MELEE)


def _ranged(outlook: Outlook) -> Iterator[Legal]:
    shots = outlook.shots
    if shots.targets:
        fields = _CALLS + _ANY_ATTACK + (() if outlook.lame else (Input("situation.running", "flag"),))
        situation = m.PLAIN
        if shots.farthest is not None:
            fields += (Input("situation.distance", "number", required=True, most=shots.farthest),)
            situation = m.RoguesSituation(distance=min(10, shots.farthest))
        shot = m.Shoot(target=shots.targets[0], weapon=shots.weapons[0], situation=situation)
        yield _entry(shot, shots.targets, shots.weapons, fields)
    if outlook.aimable:
        aim = m.Aim(target=outlook.aimable[0], weapon=outlook.ranged_weapons[0])
        yield _entry(aim, outlook.aimable, outlook.ranged_weapons)


def _footwork(outlook: Outlook) -> Iterator[Legal]:
    run = () if outlook.lame else (Input("run", "flag"),)
    to = (Input("to", "position", most=WALK),) if outlook.on_map else ()
    yield _entry(m.Move(), fields=run + to)


def _handling(outlook: Outlook) -> Iterator[Legal]:
    if hands := outlook.drawing_hands:
        draw = m.Draw(weapon=outlook.drawable[0], hand=hands[0])
        yield _entry(draw, weapons=outlook.drawable, fields=(_hand_among(hands),))
    if hands := outlook.armed_hands:
        yield _entry(m.Stow(hand=hands[0]), fields=(_hand_among(hands),))


def _hand_among(hands: Hands) -> Input:
    return Input("hand", "choice", required="main" not in hands, choices=hands)


def _entry(example: Maneuver, targets: Ids = (), weapons: Ids = (), fields: tuple[Input, ...] = ()) -> Legal:
    return Legal(
        type=example.tag(),
        rule=RULE_OF[type(example)],
        role="stance" if isinstance(example, m.Stance) else "action",
        cost=0 if isinstance(example, NO_ACTION) else 1,
        alone=True,
        example=(example,),
        targets=targets,
        target_required=bool(targets),
        weapons=weapons,
        fields=fields,
    )


def _combined(entries: list[Legal]) -> tuple[Legal, ...]:
    """The entries, each marked as combining with the others. An action may be repeated, a stance not."""
    return tuple(
        structs.replace(
            entry, combines_with=tuple(e.type for e in entries if e is not entry or entry.role == "action")
        )
        for entry in entries
    )
