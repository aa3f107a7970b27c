"""The damage to expect of a declaration, in any game that has odds."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from events.log.play import Contested, Hurt, Outcome, Rolled
from rules.dice.language import DiceError, parse
from rules.dice.notation import Dice
from rules.engine.plug_in.game import Game
from rules.odds.contests import HITS
from rules.odds.expressions import dice_odds
from rules.odds.model import Declarations, Rehearsal

Damage = Mapping[int, Fraction]
Fight = Rehearsal[Any, Any]

_PROOF = 10**6  # temporary HP that nothing gets through
# How far up their dice the attacker's faces are tried, with the defender's as far down. Good may be low.
_HEIGHTS = (0.75, 0.25, 0.5, 1, 0)


def damage_of(game: Game, fight: Fight, attacker: str, declarations: Declarations) -> list[Damage]:
    """For each of the attacker's rolls, the chance of each amount that gets through. Raises `Refusal`."""
    if game.odds_model:
        return [it.damage for it in game.odds_model.prospects(fight, attacker, declarations)]
    return _by_contests(game, fight, attacker, declarations)


def _by_contests(game: Game, fight: Fight, attacker: str, declarations: Declarations) -> list[Damage]:
    """Take each outcome's chance from the game's `odds`, and its damage from a rehearsal that gives it."""
    assert game.odds
    for fighter in fight.play.fighters.values():
        fighter.temp_hp = _PROOF
    first = fight.run(fight.play.step, declarations, {})
    odds = [game.odds(contest) or {} for contest in first.contests if contest.attacker == attacker]
    blows: list[dict[Outcome, Damage]] = [{} for _ in odds]
    for height in _HEIGHTS:
        if all(hit in found for it, found in zip(odds, blows, strict=True) for hit in HITS if it.get(hit)):
            break
        script = {
            roll.key: _faces(roll.dice, height if roll.combatant == attacker else 1 - height)
            for roll in first.rolls.values()
        }
        played = fight.run(fight.play.step, declarations, {}, script)
        contests = (contest for contest in played.contests if contest.attacker == attacker)
        for contest, found in zip(contests, blows, strict=False):
            if contest.outcome in HITS:
                found.setdefault(contest.outcome, _blow(played, contest))
    return [_mixed(chances, found) for chances, found in zip(odds, blows, strict=True)]


def _faces(dice: tuple[int, ...], height: float) -> tuple[int, ...]:
    return tuple(1 + round(height * (sides - 1)) for sides in dice)


def _blow(played: Fight, contest: Contested) -> Damage:
    """The damage that followed from a contest, with the chances of its dice in place of their faces."""
    for hurt in played.events:
        if isinstance(hurt, Hurt) and (hurt.contest, hurt.combatant) == (str(contest.seq), contest.defender):
            if len(hurt.rolls) != 1:
                return {hurt.amount: Fraction(1)}
            roll = played.rolls[hurt.rolls[0]]
            shown = sum(roll.faces) if roll.total is None else roll.total
            added = hurt.rolled - shown + sum(term.value for term in hurt.terms)
            damage: dict[int, Fraction] = defaultdict(Fraction)
            for total, chance in (_totals(roll) or {shown: Fraction(1)}).items():
                damage[max(0, total + added)] += chance
            return damage
    return {0: Fraction(1)}


def _totals(roll: Rolled) -> Damage | None:
    if roll.expression is None:
        return Dice(roll.dice).totals()
    try:
        return {total: chance for (total, _), chance in dice_odds(parse(roll.expression)).items()}
    except DiceError:
        return None


def _mixed(chances: Mapping[Outcome, Fraction], blows: dict[Outcome, Damage]) -> Damage:
    """The damage over all outcomes. A kind of hit that no rehearsal gave counts as the first that one did."""
    damage: dict[int, Fraction] = defaultdict(Fraction)
    none = {0: Fraction(1)}
    for outcome, chance in chances.items():
        blow = blows.get(outcome, next(iter(blows.values()), none)) if outcome in HITS else none
        for amount, share in blow.items():
            damage[amount] += chance * share
    return damage
