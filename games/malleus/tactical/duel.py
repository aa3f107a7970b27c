"""The rolls between a tactical bot and one foe, and what the foe is expected to do."""

from functools import lru_cache

from clashlog.game import Dice, Modifier
from games.malleus.rules import checks, damage, kit, modifiers, moves
from games.malleus.rules.moves import Move
from games.malleus.state import MELEE_DISTANCE, PRONE, MalleusFighter
from games.malleus.tactical import harm
from games.malleus.tactical.harm import Body, Roll
from games.malleus.tactics import View, free_talents
from games.malleus.types import maneuvers as do
from games.malleus.types.events import Kit
from games.malleus.types.options import MalleusOptions
from games.malleus.types.sheet import MalleusSheet, Weapon

_YARDSTICK = Body(armour=5, left=20, half=None, stability=None, agility=10)
_PRESENCE = 0.05  # the might of one who can wound nobody: he still draws blows
_JOINING_IN = 0.5  # the chance that a friend strikes at the same foe, and is met first


def might(fighter: MalleusFighter, options: MalleusOptions) -> float:
    """How dangerous a fighter is: the harm that his best weapon would do to a middling, helpless foe."""
    handicap = checks.total(modifiers.on_any_check(fighter, "", None))
    return _might(fighter.sheet, fighter.kit, handicap, options)


@lru_cache(maxsize=4096)
def _might(sheet: MalleusSheet, gear: Kit, handicap: int, options: MalleusOptions) -> float:
    weapons = [it for it in kit.carried(sheet, gear) if not kit.is_empty(gear, it)]
    return _PRESENCE + max([might_with(sheet, it, handicap, options) for it in weapons], default=0)


def might_with(sheet: MalleusSheet, weapon: Weapon, handicap: int, options: MalleusOptions) -> float:
    """The harm that this weapon would do to a middling, helpless foe."""
    roll = Roll(sheet.level(weapon.skill) + handicap, damage.damage_dice(sheet, weapon), "none")
    return harm.expected(roll, None, _YARDSTICK, options)


class Duel:
    """`threat` is the chance that the foe strikes at the bot in this phase."""

    def __init__(self, observation: View, foe: MalleusFighter) -> None:
        me, options = observation.me, observation.options
        self.foe, self._me, self._options = foe, me, options
        self._body, self._might = Body.of(foe, options), might(foe, options)
        self._rolls: dict[tuple[type[do.Opposed], Weapon | None], Roll] = {}
        held = kit.main_weapon(foe)
        self._blade = held
        if held.ranged or held is kit.FISTS:
            self._blade = next((it for it in kit.carried(foe.sheet, foe.kit) if not it.ranged), kit.FISTS)
        self.attack = self._roll(foe, do.Attack(), self._blade, me, kit.main_weapon(me))

        acts = foe.id in observation.declarers
        reach = MELEE_DISTANCE + (0 if held.ranged else foe.sheet.movement)
        near = [it for it in (me, *observation.friends) if it.active and (foe.distance_to(it) or 0) <= reach]
        strikes = acts and near and near[0] is me and not foe.has(PRONE)
        self.threat = observation.threat(foe) if strikes else 0
        # M37: one who runs, shoots or casts has no defence, and each blow before this one wears it down.
        rivals = sum(it is not me and it.id in observation.declarers for it in near)
        earlier = round(_JOINING_IN * rivals) + (0 if acts else foe.desperate_rolls)
        self._guard = self.attack.continued(earlier + 1) if (near if acts else foe.guard) else None

    def dealt(self, roll: Roll, *, from_afar: bool) -> float:
        """The worth of an attack on him, whether he strikes back or is busy with another."""
        if from_afar:  # M38: few can meet a shot
            return self._might * harm.expected(roll, None, self._body, self._options)
        met = harm.expected(roll, self.attack, self._body, self._options) if self.threat else 0
        busy = harm.expected(roll, self._guard, self._body, self._options)
        return self._might * (self.threat * met + (1 - self.threat) * busy)

    def roll(self, made: do.Opposed, weapon: Weapon | None) -> Roll:
        """The bot's roll against him. A dodge has no weapon."""
        key = type(made), weapon
        if (roll := self._rolls.get(key)) is None:
            roll = self._rolls[key] = self._roll(self._me, made, weapon, self.foe, self._blade)
        return roll

    def _roll(
        self,
        roller: MalleusFighter,
        made: do.Opposed,
        weapon: Weapon | None,
        foe: MalleusFighter,
        met: Weapon,
    ) -> Roll:
        sheet = roller.sheet
        move = Move(made, foe.id, weapon, weapon.skill if weapon else moves.dodge_skill(sheet, do.Dodge()))
        talents = free_talents(roller, move.skill) if weapon else []
        terms = (
            *modifiers.on_move(roller, move, foe, met),
            *modifiers.on_any_check(roller, move.skill, foe, talents),
            *roller.modifiers(*modifiers.purposes(move.purpose, move.skill)),
        )
        effective = sheet.level(move.skill) + checks.total(self._options.house_ruled(terms))
        if weapon is None:
            return Roll(effective, None, "none")
        share, _ = damage.parry_share(sheet, weapon, shield=roller.kit.shield)
        more = sum(it.damage_dice for it in talents) + damage.EXTRA_ATTACK * isinstance(made, do.ExtraAttack)
        return Roll(effective, damage.damage_dice(sheet, weapon, more) if move.strikes else None, share)


def with_rider(roll: Roll, rider: do.PowerBlow | do.AimedBlow, options: MalleusOptions) -> Roll:
    """An attack as a power blow or an aimed one (M30, M31)."""
    assert roll.dice
    aimed = isinstance(rider, do.AimedBlow)
    care = checks.total(options.house_ruled([Modifier("M31", -modifiers.STEP)])) if aimed else 0
    more = (6,) * (damage.AIMED_BLOW if aimed else damage.POWER_BLOW)
    return Roll(roll.effective + care, Dice(roll.dice.sides + more, roll.dice.bonus), roll.share)
