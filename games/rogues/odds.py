"""Exact odds in RogueS: every total of the dice, put through the game's own sums."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from copy import copy
from fractions import Fraction
from functools import lru_cache
from typing import Any

from msgspec import structs

from clashlog.game import AgainstRule, Contested, Dice, OddsModel, Outcome, Prospect, Rehearsal
from games.rogues.rules import checks, sums
from games.rogues.rules.rounds import STANCES, TURN
from games.rogues.rules.tables import CHECK_DICE, LOCATION
from games.rogues.rules.upkeep import hands_after_drawing
from games.rogues.rules.wounds import protection
from games.rogues.state import Rogue, RoguesPlay
from games.rogues.types.events import Skipped
from games.rogues.types.maneuvers import Aim, Attack, Attempt, Blow, Guard, QuickDraw, Sidestep, Stance
from games.rogues.types.sheet import BARE_HANDS, RoguesOptions, Shield, Weapon

Outcomes = Mapping[Outcome, Fraction]
Declarations = Mapping[str, tuple[Any, ...]]

_SEVENS: dict[tuple[int, ...], tuple[int, ...]] = {CHECK_DICE: (3, 4)}
_PROOF = 10**6  # temporary HP that nothing gets through
_USUAL_SHIELD = Shield(armour=4, parts=2)
_PLACE = re.compile(r"maneuvers\[(\d+)\](.*)")
_SEEN = (
    *("infighting", "aim_target", "aim_bonus", "tests", "takes_part"),
    *("sidestep", "guarded", "quick_draw", "turn_taken", "assailed"),
)


@lru_cache(maxsize=4096)
def chances(lead: int, *, shot: bool, rolled: bool) -> Outcomes:
    """The chance of each outcome, for an attacker who is `lead` ahead before any die."""
    counts: Counter[Outcome] = Counter()
    for attack, attack_ways in Dice(CHECK_DICE).ways().items():
        for defence, defence_ways in Dice(CHECK_DICE if rolled else ()).ways().items():
            lands = (sums.shot_lands if shot else sums.blow_lands)(lead + attack, defence)
            counts["win" if lands else "tie" if lead + attack == defence else "miss"] += (
                attack_ways * defence_ways
            )
    return OddsModel.shares(counts)


def _damage(
    hit: Fraction,
    weapon: Weapon,
    bonus: int,
    blow: Blow,
    foe: Rogue,
    options: RoguesOptions,
    *,
    surprise: bool,
) -> dict[int, Fraction]:
    """The chance of each amount of damage (R16, R24, R25). `bonus` is what effects add to it."""
    rolls = {sums.full_damage(weapon.dice): Fraction(1)} if surprise else weapon.dice.totals()
    parts = OddsModel.shares(Counter([blow.part] if blow.part else LOCATION.values()))
    damage = defaultdict(Fraction, {0: 1 - hit})
    for part, part_chance in parts.items():
        armour = -sum(term.value for term in protection(foe, part, options))
        for rolled, roll_chance in rolls.items():
            damage[sums.wounds_from(rolled + bonus, armour, part)] += hit * part_chance * roll_chance
    return damage


def _split(maneuvers: tuple[Any, ...]) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    """The maneuvers of a whole round, split into its stances and the actions of the turn."""
    first_action = next((i for i, it in enumerate(maneuvers) if not isinstance(it, Stance)), len(maneuvers))
    return maneuvers[:first_action], maneuvers[first_action:]


def outcomes(contest: Contested) -> Outcomes:
    """The chances that a contest had before its dice fell."""
    attack, against = contest.marks
    lead = attack.effective - against.effective
    return chances(lead, shot=against.purpose == "difficulty", rolled=against.roll is not None)


class RoguesOdds(OddsModel[Rogue, RoguesOptions]):
    stand_in = "bandit"
    caveat = (
        "Each attack finds its target as he is now, unharmed by those before it. "
        "A skill test that is due, and a close_in or break_away before an attack, roll 7."
    )

    def prospects(
        self, fight: Rehearsal[Rogue, RoguesOptions], attacker: str, declarations: Declarations
    ) -> list[Prospect]:
        stances = {id: _split(maneuvers)[0] for id, maneuvers in declarations.items()}
        if any(stances.values()):
            fight = fight.run(STANCES, stances, _SEVENS)
        as_they_are = fight.play.copy().fighters
        for rogue in fight.play.fighters.values():
            rogue.temp_hp = _PROOF
        actions = _split(declarations[attacker])[1]
        events = fight.run(TURN, {attacker: actions}, _SEVENS).events
        attempts = [it for it in actions if isinstance(it, Attempt) and not isinstance(it, Aim)]
        fates = [
            e
            for e in events
            if isinstance(e, Contested) or (isinstance(e, Skipped) and e.action != Aim.tag())
        ]
        return [
            self._prospect(
                contest, attempt, as_they_are[attacker], as_they_are[contest.defender], fight.play.options
            )
            for attempt, contest in zip(attempts, fates, strict=True)
            if isinstance(contest, Contested)
        ]

    def _prospect(
        self, contest: Contested, attempt: Attempt, rogue: Rogue, foe: Rogue, options: RoguesOptions
    ) -> Prospect:
        odds, damage = outcomes(contest), {0: Fraction(1)}
        if isinstance(attempt, Blow):
            weapon = rogue.sheet.weapon(contest.weapon) or BARE_HANDS
            surprise = any(term.rule == "R16" for term in contest.marks[0].modifiers)
            bonus = sum(term.value for term in rogue.modifiers("damage", check=False))
            damage = _damage(
                odds.get("win", Fraction()), weapon, bonus, attempt, foe, options, surprise=surprise
            )
        return Prospect(contest.kind, foe.id, contest.weapon, contest.marks, odds, damage)

    def check(self, play: RoguesPlay, fighter: Rogue, maneuvers: tuple[Any, ...]) -> None:
        stances, actions = _split(maneuvers) if play.step == STANCES else ((), maneuvers)
        checks.actions_in(play, fighter, stances)
        fighter = copy(fighter)
        for stance in stances:
            fighter.sidestep |= isinstance(stance, Sidestep)
            if isinstance(stance, Guard):
                fighter.guarded = stance.parts
            elif isinstance(stance, QuickDraw) and stance.weapon:
                fighter.main_hand, fighter.off_hand = hands_after_drawing(fighter, stance.weapon)
        try:
            checks.actions_in(structs.replace(play, step=TURN), fighter, actions)
        except AgainstRule as refusal:
            place = _PLACE.match(refusal.field or "")
            if place:
                refusal.field = f"maneuvers[{int(place[1]) + len(stances)}]{place[2]}"
            raise

    def plain_attack(self, target: str) -> tuple[Any, ...]:
        return (Attack(target=target),)

    def expected(self, play: RoguesPlay, foe: Rogue) -> tuple[Any, ...]:
        return ()

    def weapons_seen(self, foe: Rogue) -> tuple[str, ...]:
        return tuple(filter(None, (foe.main_hand, foe.off_hand)))

    def dress(self, stand_in: Rogue, foe: Rogue) -> None:
        sheet = stand_in.sheet
        stand_in.sheet = structs.replace(
            sheet, shield=(sheet.shield or _USUAL_SHIELD) if foe.has_shield else None
        )
        # A weapon that the assumed sheet lacks is taken to be the one that it has in that hand.
        stand_in.main_hand = foe.main_hand and (
            foe.main_hand if sheet.weapon(foe.main_hand) else sheet.main_hand
        )
        stand_in.off_hand = foe.off_hand and (foe.off_hand if sheet.weapon(foe.off_hand) else sheet.off_hand)
        for field in _SEEN:
            setattr(stand_in, field, getattr(foe, field))
