"""What the rolls do besides wounding: spent missiles, ties, fumbles and body contact."""

from clashlog.game import Ask
from games.malleus.rules import checks, kit
from games.malleus.rules.resolving.meeting import Attempt, Exchange
from games.malleus.rules.resolving.phase import Phase
from games.malleus.rules.resolving.wounds import end_contacts, floor, set_contacts
from games.malleus.types import maneuvers as do
from games.malleus.types.sheet import Weapon


def spend_missiles(phase: Phase, attempts: list[Attempt]) -> None:
    """Empty each weapon that was shot, and take each thrown one from its hand (M17, M34)."""
    for attempt in attempts:
        fighter, weapon, rule = attempt.fighter, attempt.move.weapon, attempt.move.maneuver.rule
        if not (weapon and attempt.move.shoots):
            continue
        with phase.emitter.following(attempt.contest):
            if weapon.reload_actions:
                empty = kit.needing_reloads(fighter.kit, weapon.id, weapon.reload_actions)
                phase.emitter.emit(kit.change(fighter, "fired", weapon.id, rule, empty))
            elif weapon.kind == "thrown":
                thrown = kit.dropping(fighter.kit, weapon.id)
                phase.emitter.emit(kit.change(fighter, "threw", weapon.id, rule, thrown))


def settle_ties(phase: Phase, exchanges: list[Exchange]) -> None:
    """Clash the weapons of tied rolls, if the option `ties_break_weapons` is on (M44)."""
    if not phase.options.ties_break_weapons:
        return
    for exchange in exchanges:
        for attack in exchange.attacks:
            for answer in exchange.answers:
                if attack.result.succeeded and attack.result.standing == answer.result.standing:
                    with phase.emitter.following(exchange.contest):
                        _clash(phase, attack, answer)


def _breakable(attempt: Attempt) -> Weapon | None:
    weapon = attempt.move.weapon
    if weapon is None or weapon.ranged or weapon is kit.FISTS or weapon is kit.SHIELD_ARM:
        return None
    return None if weapon.id in attempt.fighter.kit.broken else weapon


def _clash(phase: Phase, one: Attempt, other: Attempt) -> None:
    ours, theirs = _breakable(one), _breakable(other)
    if not (ours and theirs):
        return
    strengths = [ours.quality, theirs.quality]
    if ours.quality == theirs.quality:
        asks = [Ask(it.fighter.id, "tiebreak", it.foe.id, checks.D20) for it in (one, other)]
        strengths = [roll.total for roll in phase.emitter.roll_together(asks)]
    for fighter, weapon, strength in zip(
        (one.fighter, other.fighter), (ours, theirs), strengths, strict=True
    ):
        if strength == min(strengths):
            phase.emitter.emit(
                kit.change(fighter, "broke", weapon.id, "M44", kit.breaking(fighter.kit, weapon.id))
            )


def settle_fumbles(phase: Phase, attempts: list[Attempt]) -> None:
    """Have each fighter who fumbled drop his weapon, or fall if he used none (M50)."""
    for attempt in attempts:
        if attempt.result.grade == "fumble":
            with phase.emitter.following(attempt.contest):
                if attempt.move.weapon:
                    kit.drop(phase.emitter, attempt.fighter, attempt.move.weapon.id, "M50")
                else:
                    floor(phase.emitter, attempt.fighter, "M50")


def settle_contact(phase: Phase, exchanges: list[Exchange]) -> None:
    """Begin or end body contact for each fighter who won a roll to close in or break away (M22)."""
    for exchange in exchanges:
        for attempt, opposing in exchange.sides:
            closing = do.CloseIn in attempt.move.riders
            if not (closing or do.BreakAway in attempt.move.riders):
                continue
            pair = attempt.fighter, attempt.foe
            won = checks.outcome(attempt.result, opposing.result if opposing else None) in checks.WINS
            if won and all(fighter.standing for fighter in pair):
                with phase.emitter.following(exchange.contest):
                    for fighter, foe in (pair, pair[::-1]):
                        others = tuple(id for id in fighter.contacts if id != foe.id)
                        set_contacts(phase.emitter, fighter, (*others, foe.id) if closing else others)
    end_contacts(phase.emitter, before_moves=True)
