"""Weapons: what is in which hand, in which grip, and what has been dropped, emptied or broken."""

from collections.abc import Collection
from functools import lru_cache

from msgspec import structs

from clashlog.game import AgainstRule, EventEmitter
from games.malleus.state import IN_COVER, MOUNTED, PRONE, MalleusFighter
from games.malleus.types.events import Kit, KitChange, KitChanged
from games.malleus.types.maneuvers import ChangeGrip, Draw, Hand
from games.malleus.types.options import MalleusOptions
from games.malleus.types.sheet import BARE_HANDS, SHIELD, Grip, MalleusSheet, Weapon

MalleusEmitter = EventEmitter[MalleusFighter, MalleusOptions]

FISTS = Weapon(id=BARE_HANDS, skill="wrestling", length=0, damage_dice=-1, parry="none")
SHIELD_ARM = Weapon(id=SHIELD, skill="shield", length=0)

_POSTURES = (PRONE, MOUNTED, IN_COVER)  # each is both a field of the sheet and a condition


@lru_cache(maxsize=1024)
def _gripped(weapon: Weapon, hands: int) -> Weapon:
    grip = next((grip for grip in weapon.grips if grip.hands == hands), None)
    if grip is None:
        return weapon
    figures = {name: figure for name, figure in structs.asdict(grip).items() if figure is not None}
    if grip.damage:
        figures["damage_dice"] = 0
    elif grip.damage_dice is not None:
        figures["damage"] = None
    return structs.replace(weapon, **figures)


def find(sheet: MalleusSheet, kit: Kit, id: str | None) -> Weapon | None:
    """A weapon of the sheet, with the figures of the grip that it is in."""
    for weapon in sheet.weapons:
        if weapon.id == id:
            if not weapon.grips:
                return weapon
            return _gripped(weapon, 3 - weapon.hands if id in kit.regripped else weapon.hands)
    return None


def main_weapon(fighter: MalleusFighter) -> Weapon:
    return find(fighter.sheet, fighter.kit, fighter.kit.main_hand) or FISTS


def holds(kit: Kit, id: str | None) -> bool:
    return id is not None and id in (kit.main_hand, kit.off_hand)


def in_hands(sheet: MalleusSheet, kit: Kit) -> list[Weapon]:
    return [weapon for id in (kit.main_hand, kit.off_hand) if (weapon := find(sheet, kit, id))]


def carried(sheet: MalleusSheet, kit: Kit) -> list[Weapon]:
    """The weapons that a fighter has in his hands or his belt."""
    gone = (*dict(kit.dropped), *kit.broken)
    return [find(sheet, kit, weapon.id) or weapon for weapon in sheet.weapons if weapon.id not in gone]


def is_empty(kit: Kit, weapon: Weapon) -> bool:
    return weapon.id in dict(kit.empty)


def at_hand(fighter: MalleusFighter, kit: Kit, id: str | None, rule: str) -> Weapon:
    """The weapon that a maneuver names, or else the main hand's."""
    if id == BARE_HANDS or (id is None and kit.main_hand is None):
        return FISTS
    if id == SHIELD:
        if not kit.shield:
            raise AgainstRule(rule, f"{fighter.name} has no shield.", "weapon")
        return SHIELD_ARM
    weapon = owned(fighter, kit, id or kit.main_hand, rule)
    if not holds(kit, weapon.id):
        raise AgainstRule("M23", f"{fighter.name} has to draw `{weapon.id}` first.", "weapon")
    return weapon


def owned(fighter: MalleusFighter, kit: Kit, id: str | None, rule: str) -> Weapon:
    """The weapon with this id, or a refusal if the fighter does not carry it."""
    weapon = find(fighter.sheet, kit, id)
    if weapon is None:
        detail = f"{fighter.name} has no weapon `{id}`." if id else "Name the `weapon`."
        raise AgainstRule(rule, detail, "weapon")
    if id in kit.broken:
        raise AgainstRule("M44", f"`{id}` is broken.", "weapon")
    if kit.dropped and id in dict(kit.dropped):
        detail = f"`{id}` is on the ground, and cannot be used until the phase after it is picked up."
        raise AgainstRule("M32", detail, "weapon")
    return weapon


# Changes. Each gives the kit that results.


def _put(kit: Kit, hand: Hand, id: str | None) -> Kit:
    return structs.replace(kit, main_hand=id) if hand == "main" else structs.replace(kit, off_hand=id)


def _held_in(kit: Kit, hand: Hand) -> str | None:
    return kit.main_hand if hand == "main" else kit.off_hand


def dropping(kit: Kit, id: str) -> Kit:
    hand: Hand = "main" if kit.main_hand == id else "off"
    return structs.replace(_put(kit, hand, None), dropped=(*kit.dropped, (id, hand)))


def _off_the_ground(kit: Kit, id: str) -> Kit:
    return structs.replace(kit, dropped=tuple([entry for entry in kit.dropped if entry[0] != id]))


def breaking(kit: Kit, id: str) -> Kit:
    kit = _off_the_ground(dropping(kit, id) if holds(kit, id) else kit, id)
    return structs.replace(kit, broken=(*kit.broken, id))


def needing_reloads(kit: Kit, id: str, actions: int) -> Kit:
    others = tuple([entry for entry in kit.empty if entry[0] != id])
    return structs.replace(kit, empty=(*others, (id, actions)) if actions else others)


def _fits(sheet: MalleusSheet, kit: Kit, weapon: Weapon, hand: Hand) -> bool:
    """Whether his other hand leaves room for this weapon."""
    if hand == "main":
        return weapon.hands == 1 or kit.off_hand is None
    main = find(sheet, kit, kit.main_hand)
    return weapon.hands == 1 and (main is None or main.hands == 1)


def picking_up(sheet: MalleusSheet, kit: Kit, weapon: Weapon) -> Kit:
    """The kit once a weapon is back in the hand that it fell from, or else in the belt (M32)."""
    hand = dict(kit.dropped)[weapon.id]
    kit = _off_the_ground(kit, weapon.id)
    return _put(kit, hand, weapon.id) if not _held_in(kit, hand) and _fits(sheet, kit, weapon, hand) else kit


def drawing(fighter: MalleusFighter, kit: Kit, draw: Draw) -> list[KitChanged]:
    """The changes of kit that drawing a weapon makes, or a refusal (M23)."""
    weapon = owned(fighter, kit, draw.weapon, "M23")
    if holds(kit, weapon.id):
        raise AgainstRule("M23", f"{fighter.name} already holds `{weapon.id}`.", "weapon")
    if not _fits(fighter.sheet, kit, weapon, draw.hand) or (weapon.hands == 2 and kit.shield):
        raise AgainstRule("M21", "A two-handed weapon needs a free off hand and no shield.", "weapon")
    changes = []
    if (old := _held_in(kit, draw.hand)) and not draw.stow:
        kit = dropping(kit, old)
        changes.append(change(fighter, "dropped", old, "M23", kit))
    return [*changes, change(fighter, "drew", weapon.id, "M23", _put(kit, draw.hand, weapon.id))]


def regripping(fighter: MalleusFighter, kit: Kit, wanted: ChangeGrip) -> list[KitChanged]:
    """The changes of kit that a change of grip makes, or a refusal (M21)."""
    weapon = at_hand(fighter, kit, wanted.weapon, "M21")
    id, hands = weapon.id, "one hand" if wanted.hands == 1 else "two hands"
    if weapon.hands == wanted.hands:
        raise AgainstRule("M21", f"`{id}` is held in {hands} already.", "hands")
    if id not in kit.regripped and all(grip.hands != wanted.hands for grip in weapon.grips):
        raise AgainstRule("M21", f"`{id}` has no grip for {hands}.", "hands")
    if wanted.hands == 2 and (kit.off_hand or kit.shield):
        raise AgainstRule("M21", "The other hand is busy with a weapon or a shield.", "hands")
    kit = structs.replace(kit, regripped=tuple(sorted({id}.symmetric_difference(kit.regripped))))
    return [change(fighter, "changed_grip", id, "M21", kit)]


def change(
    fighter: MalleusFighter, what: KitChange, id: str | None, rule: str | None, kit: Kit
) -> KitChanged:
    return KitChanged(combatant=fighter.id, change=what, weapon=id, rule=rule, kit=kit)


def drop(emitter: MalleusEmitter, fighter: MalleusFighter, id: str, rule: str) -> None:
    """Have a fighter drop a weapon that he holds. A shield and bare hands are never dropped."""
    if holds(fighter.kit, id):
        emitter.emit(change(fighter, "dropped", id, rule, dropping(fighter.kit, id)))


# The sheet and the kit


def on_sheet_set(emitter: MalleusEmitter, fighter: MalleusFighter, changed: Collection[str] | None) -> None:
    sheet, old = fighter.sheet, fighter.kit
    ids = {weapon.id for weapon in sheet.weapons}
    reloaded = {weapon.id for weapon in sheet.weapons if weapon.reload_actions}
    kit = Kit(
        main_hand=sheet.main_hand,
        off_hand=sheet.off_hand,
        shield=sheet.shield,
        dropped=tuple(it for it in old.dropped if it[0] in ids - {sheet.main_hand, sheet.off_hand}),
        empty=tuple(it for it in old.empty if it[0] in reloaded),
    )
    if kit != old:
        emitter.emit(change(fighter, "outfitted", None, None, kit))
    postures = [posture for posture in _POSTURES if changed is None or posture in changed]
    held = [posture for posture in postures if getattr(sheet, posture)]
    emitter.change_conditions(fighter, None, held, [posture for posture in postures if posture not in held])


def current_sheet(fighter: MalleusFighter) -> MalleusSheet:
    """The sheet with the fighter's present kit. It keeps dropped weapons, but not broken ones."""
    kit = fighter.kit
    return structs.replace(
        fighter.sheet,
        weapons=tuple(
            _in_other_grip(weapon) if weapon.id in kit.regripped else weapon
            for weapon in fighter.sheet.weapons
            if weapon.id not in kit.broken
        ),
        main_hand=kit.main_hand,
        off_hand=kit.off_hand,
        shield=kit.shield,
        **{posture: fighter.has(posture) for posture in _POSTURES},
    )


def lasting_sheet(fighter: MalleusFighter) -> MalleusSheet:
    """His sheet once he has got up, left cover and picked up what he dropped. A rider stays mounted."""
    kit = fighter.kit
    for id, _ in reversed(fighter.kit.dropped):  # what a hand held last goes back into it
        if weapon := find(fighter.sheet, kit, id):
            kit = picking_up(fighter.sheet, kit, weapon)
    return structs.replace(current_sheet(structs.replace(fighter, kit=kit)), prone=False, in_cover=False)


def _in_other_grip(weapon: Weapon) -> Weapon:
    """The weapon in its other grip. The grip that it leaves is listed, so that he can go back."""
    listed = any(grip.hands == weapon.hands for grip in weapon.grips)
    grips = weapon.grips if listed else (Grip(hands=weapon.hands), *weapon.grips)
    return structs.replace(weapon, hands=3 - weapon.hands, grips=grips)
