"""Whether a declaration is allowed, and what it costs."""

from collections.abc import Sequence

from msgspec import structs

from clashlog.game import AgainstRule, Maneuver
from games.rogues.rules.modifiers import melee_weapon
from games.rogues.rules.rounds import STANCES
from games.rogues.rules.skills import cannot_fight, sees_clearly
from games.rogues.rules.sums import farthest_shot
from games.rogues.rules.tables import MAX_ACTIONS, RUN, WALK
from games.rogues.rules.upkeep import ARM_OF, hands_after_drawing, hands_after_stowing, held_in
from games.rogues.state import MELEE_DISTANCE, Rogue, RoguesPlay
from games.rogues.types import maneuvers as m
from games.rogues.types.sheet import BARE_HANDS, Weapon

# The rule that each maneuver stands under.
RULE_OF: dict[type[Maneuver], str] = {
    m.Sidestep: "R11",
    m.Guard: "R12",
    m.QuickDraw: "R15",
    m.Attack: "R04",
    m.OffHandAttack: "R22",
    m.Shoot: "R08",
    m.Aim: "R10",
    m.Move: "R01",
    m.Draw: "R01",
    m.Stow: "R01",
    m.CloseIn: "R07",
    m.BreakAway: "R07",
}
NO_ACTION = (m.QuickDraw, m.OffHandAttack)


def actions_in(play: RoguesPlay, rogue: Rogue, maneuvers: Sequence[Maneuver]) -> int:
    """The number of actions in a declaration. Raises `AgainstRule` at the first illegal maneuver."""
    if not maneuvers:
        return 0
    rogue = structs.replace(rogue)  # walked through the declaration: a draw or a move changes what may follow
    actions, most = 0, MAX_ACTIONS - rogue.stance_actions
    for index, maneuver in enumerate(maneuvers):
        try:
            if play.step == STANCES:
                _check_stance(rogue, maneuver, maneuvers[:index])
            elif not (index and _repeats_attack(maneuver, maneuvers[index - 1])):
                _check_action(play, rogue, maneuver, maneuvers[:index])
            actions += not isinstance(maneuver, NO_ACTION)
            if actions > most:
                detail = f"A round holds at most {MAX_ACTIONS} actions, sidestep and guard included."
                raise AgainstRule("R03", detail)
        except AgainstRule as refusal:
            raise refusal.within(f"maneuvers[{index}]") from None
    return actions


def _repeats_attack(maneuver: Maneuver, before: Maneuver) -> bool:
    """Whether this is the attack that has just been allowed, once more."""
    return maneuver == before and isinstance(maneuver, m.Attack)


def weapon_for(rogue: Rogue, attempt: m.Attempt) -> Weapon:
    """The weapon that he makes the attempt with. Raises `AgainstRule` if he holds none that will do."""
    rule, named = RULE_OF[type(attempt)], attempt.weapon
    if isinstance(attempt, m.OffHandAttack):
        if named not in (None, rogue.off_hand):
            raise AgainstRule(rule, f"`{named}` is not in {rogue.name}'s off hand.", "weapon")
        named = rogue.off_hand
    if named is None and attempt.grapples:
        return melee_weapon(rogue)
    named = named or rogue.main_hand or BARE_HANDS.id
    weapon = rogue.sheet.weapon(named) if named in (rogue.main_hand, rogue.off_hand) else None
    if weapon is None and named == BARE_HANDS.id:
        weapon = BARE_HANDS
    if weapon is None:
        _carried(rogue, named, rule)
        raise AgainstRule("R01", f"{rogue.name} must draw `{named}` first.", "weapon")
    if attempt.ranged:
        if weapon.range is None:
            raise AgainstRule(rule, f"`{weapon.id}` is not a ranged weapon.", "weapon")
    elif weapon.range is not None:
        detail = f"`{weapon.id}` is a ranged weapon: shoot, draw another, or name the weapon `unarmed`."
        raise AgainstRule(rule, detail, "weapon")
    return weapon


def shot_distance(rogue: Rogue, foe: Rogue, shot: m.Shoot) -> float:
    """The distance of a shot: by the map if both are on it, or else as the shooter states it."""
    distance = rogue.distance_to(foe)
    if distance is None:
        distance = shot.situation.distance
    if distance is None:
        raise AgainstRule("R08", f"Say how many metres away {foe.name} is.", "situation.distance")
    return distance


def _check_stance(rogue: Rogue, stance: Maneuver, earlier: Sequence[Maneuver]) -> None:
    if not isinstance(stance, m.Stance):
        detail = f"`{stance.tag()}` waits for {rogue.name}'s turn. Now: sidestep, guard, quick_draw or none."
        raise AgainstRule("R01", detail, "type")
    if any(type(other) is type(stance) for other in earlier):
        raise AgainstRule("R01", f"`{stance.tag()}` is declared only once a round.", "type")
    match stance:
        case m.Sidestep() if rogue.lame:
            raise AgainstRule("R28", f"{rogue.name} cannot sidestep on a useless leg.", "type")
        case m.Guard():
            _check_guard(rogue, stance)
        case m.QuickDraw(weapon=str(weapon)):
            _draw(rogue, weapon, "main", "R15")


def _check_guard(rogue: Rogue, guard: m.Guard) -> None:
    shield = rogue.sheet.shield
    if shield is None:
        raise AgainstRule("R12", f"{rogue.name} has no shield to guard with.", "type")
    if not rogue.has_shield:
        raise AgainstRule("R28", f"{rogue.name} cannot hold a shield with a useless left arm.", "type")
    if len(set(guard.parts)) < len(guard.parts):
        raise AgainstRule("R12", "Name each body part once.", "parts")
    if not 1 <= len(guard.parts) <= shield.parts:
        detail = f"{rogue.name}'s shield guards at least 1 body part and at most {shield.parts}."
        raise AgainstRule("R12", detail, "parts")


def _check_action(play: RoguesPlay, rogue: Rogue, action: Maneuver, earlier: Sequence[Maneuver]) -> None:
    match action:
        case m.Attempt():
            _check_attempt(play, rogue, action, earlier)
        case m.Draw(weapon=weapon, hand=hand):
            _draw(rogue, weapon, hand, "R01")
        case m.Stow(hand=hand):
            _stow(rogue, hand)
        case m.Move():
            _move(rogue, action)
        case _:
            raise AgainstRule("R01", f"`{action.tag()}` is declared as the round starts.", "type")


def _carried(rogue: Rogue, weapon: str, rule: str) -> None:
    if rogue.sheet.weapon(weapon) is None:
        raise AgainstRule(rule, f"{rogue.name} has no weapon `{weapon}`.", "weapon")


def _draw(rogue: Rogue, weapon: str, hand: m.Hand, rule: str) -> None:
    _carried(rogue, weapon, rule)
    if not rogue.can_use(ARM_OF[hand]):
        arm = ARM_OF[hand].replace("_", " ")
        raise AgainstRule("R28", f"{rogue.name} cannot draw with a useless {arm}.", "weapon")
    rogue.main_hand, rogue.off_hand = hands_after_drawing(rogue, weapon, hand)


def _stow(rogue: Rogue, hand: m.Hand) -> None:
    if held_in(rogue, hand) is None:
        raise AgainstRule("R01", f"{rogue.name}'s {hand} hand is empty.", "hand")
    rogue.main_hand, rogue.off_hand = hands_after_stowing(rogue, hand)


def _move(rogue: Rogue, move: m.Move) -> None:
    if move.run and rogue.lame:
        raise AgainstRule("R28", f"{rogue.name} cannot run on a useless leg.", "run")
    if move.to is None:
        return
    if rogue.position is None:
        raise AgainstRule("R01", f"{rogue.name} is not on the map; leave `to` out.", "to")
    metres = rogue.measure(rogue.position, move.to)
    if metres > (RUN if move.run else WALK):
        raise AgainstRule("R01", f"That is {metres} m; one move covers {WALK} m, or {RUN} m at a run.", "to")
    rogue.position = move.to


def _check_attempt(play: RoguesPlay, rogue: Rogue, attempt: m.Attempt, earlier: Sequence[Maneuver]) -> None:
    rule = RULE_OF[type(attempt)]
    foe = play.target(play.fighters[rogue.id], attempt.target, rule, "target")
    if foe.out:
        raise AgainstRule("R01", f"{foe.name} is out of the fight already.", "target")
    if isinstance(attempt, m.Aim):
        if not sees_clearly(rogue, play.options):
            raise AgainstRule(rule, f"{rogue.name} cannot see clearly enough to aim.", "type")
    elif cannot_fight(rogue, play.options):
        raise AgainstRule("R21", f"{rogue.name} is not skilled enough to fight blind.", "type")
    if isinstance(attempt, m.OffHandAttack):
        _check_follow_up(rogue, earlier[-1] if earlier else None)
    weapon = weapon_for(rogue, attempt)
    if isinstance(attempt, m.Blow) and not attempt.part and attempt.is_precise:
        raise AgainstRule("R17", "A precise attack names the `part` that it goes for.", "part")
    if isinstance(attempt, m.Shoot):
        _check_shot(rogue, foe, attempt, weapon)
    elif not attempt.ranged and not rogue.in_reach_of(foe):
        detail = f"{foe.name} is {rogue.distance_to(foe)} m away; melee reaches {MELEE_DISTANCE} m."
        raise AgainstRule(rule, detail, "target")
    if attempt.grapples:
        _check_infighting(rogue, foe, attempt, earlier)


def _check_follow_up(rogue: Rogue, before: Maneuver | None) -> None:
    if not rogue.two_weapons:
        raise AgainstRule("R22", f"{rogue.name} does not hold a weapon in each hand.", "type")
    if not isinstance(before, m.Attack) or before.weapon == rogue.off_hand:
        raise AgainstRule("R22", "An off-hand attack comes straight after a main-hand `attack`.", "type")


def _check_shot(rogue: Rogue, foe: Rogue, shot: m.Shoot, weapon: Weapon) -> None:
    if shot.situation.running and rogue.lame:
        raise AgainstRule("R28", f"{rogue.name} cannot run on a useless leg.", "situation.running")
    distance, farthest = shot_distance(rogue, foe, shot), farthest_shot(weapon.range or 0)
    if distance > farthest:
        at = "target" if rogue.position and foe.position else "situation.distance"
        raise AgainstRule("R09", f"{foe.name} is {distance} m away; `{weapon.id}` carries {farthest} m.", at)


def _check_infighting(rogue: Rogue, foe: Rogue, attempt: m.Attempt, earlier: Sequence[Maneuver]) -> None:
    """Refuse to close in on a foe who is in infighting with him, or break away from one who is not.

    After an earlier try at the same foe only the dice can tell, so anything is accepted.
    """
    if any(isinstance(other, m.CloseIn | m.BreakAway) and other.target == foe.id for other in earlier):
        return
    infighting = foe.id in rogue.infighting
    if infighting == isinstance(attempt, m.CloseIn):
        state = "already" if infighting else "not"
        raise AgainstRule("R07", f"{rogue.name} is {state} infighting with {foe.name}.", "target")
