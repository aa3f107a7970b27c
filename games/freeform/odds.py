"""Exact odds in Freeform: every total of the dice, put through the game's own verdicts and sums."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Any, TypeVar

from msgspec import structs

from clashlog.game import (
    AgainstRule,
    Contested,
    DiceError,
    Expression,
    Modifier,
    OddsModel,
    Outcome,
    Prospect,
    Rehearsal,
    dice_names,
    dice_odds,
    parse_dice,
    targets_of,
)
from games.freeform.rules import blows
from games.freeform.rules.attempts import margin_of
from games.freeform.rules.declaring import action_of, check_turn
from games.freeform.rules.turns import TURN
from games.freeform.rules.verdicts import HITS, Judge, Luck
from games.freeform.state import Character, FreeformPlay
from games.freeform.types.maneuvers import Act
from games.freeform.types.sheet import Action, Formula, FreeformOptions, FreeformSheet

MAX_PAIRS = 40_000  # of totals, which two rolls may make between them

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
Chances = Mapping[A, Fraction]
Verdicts = Chances[tuple[Outcome, int]]  # each with its margin

_SURE_HIT: Verdicts = {("win", 0): Fraction(1)}


def outcomes(contest: Contested) -> Chances[Outcome] | None:
    """The chances that a contest had before its dice fell, or None if they are too costly to work out."""
    try:
        return _grouped(_verdicts(contest), lambda verdict: verdict[0])
    except DiceError:
        return None


@lru_cache(maxsize=256)
def leads(roll: Expression, against: Expression, judge: Judge) -> Chances[tuple[int, Luck]]:
    """The chance of each lead of the kept roll over its mark, with each luck. Raises `DiceError`."""
    naturals = (judge.critical_on, judge.fumble_on) if judge.critical_on or judge.fumble_on else ()
    rolls = _grouped(dice_odds(roll, naturals), lambda it: (it[0], it[1][0] - it[1][1] if naturals else 0))
    if judge.edge:
        rolls = _kept_of_two(rolls, judge)
    return _combined(rolls, totals(against), lambda it, mark: (it[0] - mark, it[1]))


def totals(dice: Expression) -> Chances[int]:
    """The chance of each total. Raises `DiceError`."""
    return {total: chance for (total, _), chance in dice_odds(dice).items()}


def _verdicts(contest: Contested) -> Verdicts:
    judge, (attack, against) = Judge.from_options(contest.options), contest.marks

    def verdict(case: tuple[int, Luck]) -> tuple[Outcome, int]:
        margin = margin_of(judge, case[0], attack, against)
        return judge.outcome(margin, case[1]), margin

    roll, mark = (parse_dice(it.expression or "") for it in contest.marks)
    return _grouped(leads(roll, mark, judge), verdict)


def _kept_of_two(rolls: Chances[tuple[int, Luck]], judge: Judge) -> Chances[tuple[int, Luck]]:
    """A result is kept if neither roll is preferred to it, and it is not so that both are passed over."""
    kept, below = {}, Fraction()
    for result in sorted(rolls, key=lambda it: judge.preference(*it)):
        kept[result] = (below + rolls[result]) ** 2 - below**2
        below += rolls[result]
    return kept


def of_action(
    sheet: FreeformSheet,
    action: Action,
    target: FreeformSheet,
    lead: int,
    bonus: int,
    options: FreeformOptions,
) -> tuple[Fraction, Chances[int]]:
    """The chance that a plain use of an action hits, and of each amount of damage. Raises `DiceError`.

    Modifiers add `lead` to the margin, and `bonus` to the damage.
    """
    verdicts = _SURE_HIT
    if action.roll is not None:
        if action.against is None:
            mark = sheet.dice(action.needs or 0)
        else:
            mark = _readable(target, action.against, sheet).dice(action.against)
        judge = Judge.of(action, None)
        margins = _grouped(
            leads(sheet.dice(action.roll), mark, judge), lambda it: (judge.sign * it[0] + lead, it[1])
        )
        verdicts = _grouped(margins, lambda it: (judge.outcome(*it), it[0]))
    hit = sum((chance for (outcome, _), chance in verdicts.items() if outcome in HITS), Fraction())
    return hit, _damage(verdicts, sheet, action, bonus, target, options)


def _damage(
    verdicts: Verdicts,
    sheet: FreeformSheet,
    action: Action,
    bonus: int,
    target: FreeformSheet,
    options: FreeformOptions,
) -> Chances[int]:
    def ruled(rule: str, value: int) -> int:
        return options.house_ruled([Modifier(rule, value)])[0].value

    cases = _grouped(verdicts, lambda it: (it[0], ruled("F15", blows.margin_added(action, *it))))
    soak = _grouped(totals(target.dice(target.soak)), lambda it: ruled("F16", -max(0, it)))
    damage: dict[int, Fraction] = defaultdict(Fraction)
    for outcome in dict.fromkeys(outcome for outcome, _ in cases):
        added = {bonus + margin: chance for (it, margin), chance in cases.items() if it == outcome}
        formula = blows.damage_formula(action, outcome)
        if formula is None:
            damage[0] += sum(added.values())
            continue
        dealt = _combined(added, totals(sheet.dice(formula)), lambda extra, rolled: extra + rolled)
        halved: dict[int, Fraction] = defaultdict(Fraction)
        for amount, chance in dealt.items():
            halved[amount + ruled("F14", -blows.spared_by(outcome, amount))] += chance
        for amount, chance in _combined(halved, soak, lambda it, term: max(0, it + term)).items():
            damage[amount] += chance
    return damage


def _grouped(chances: Chances[A], key: Callable[[A], B]) -> Chances[B]:
    grouped: dict[B, Fraction] = defaultdict(Fraction)
    for case, chance in chances.items():
        grouped[key(case)] += chance
    return dict(grouped)


def _combined(left: Chances[A], right: Chances[B], join: Callable[[A, B], C]) -> Chances[C]:
    """The chances of `join` over two independent results."""
    if len(left) * len(right) > MAX_PAIRS:
        raise DiceError("The odds of this are too costly to work out. Try fewer or smaller dice.")
    pairs = {(a, b): left[a] * right[b] for a, b in product(left, right)}
    return _grouped(pairs, lambda pair: join(*pair))


def _readable(sheet: FreeformSheet, against: Formula, actor: FreeformSheet) -> FreeformSheet:
    """A stand-in's sheet, given each number that `against` reads and it lacks: the actor's own, or 0."""
    lacking = [name for name in dice_names(str(against)) if _number(sheet, name) is None]
    return structs.replace(sheet, stats=sheet.stats | {name: _number(actor, name) or 0 for name in lacking})


def _number(sheet: FreeformSheet, name: str) -> int | None:
    try:
        return sheet.dice(f"@{name}").bounds[0]
    except DiceError:
        return None


class FreeformOdds(OddsModel[Character, FreeformOptions]):
    stand_in = "bandit"
    caveat = (
        "A number that a stand-in's sheet lacks is taken to be the attacker's own, or else 0. "
        "For dice that explode, the highest total listed includes all above it."
    )

    def prospects(
        self,
        fight: Rehearsal[Character, FreeformOptions],
        attacker: str,
        declarations: Mapping[str, tuple[Any, ...]],
    ) -> list[Prospect]:
        act = next((it for it in declarations[attacker] if isinstance(it, Act)), None)
        if act is None:
            return []
        try:
            return _prospects(fight, fight.play.fighters[attacker], act)
        except DiceError as error:
            raise AgainstRule("F09", error.reason, "maneuvers") from None

    def check(self, play: FreeformPlay, fighter: Character, maneuvers: tuple[Any, ...]) -> None:
        check_turn(play, fighter, maneuvers)

    def plain_attack(self, target: str) -> tuple[Any, ...]:
        return (Act(target=target),)

    def dress(self, stand_in: Character, foe: Character) -> None:
        stand_in.turn, stand_in.picked = foe.turn, foe.picked

    def expected(self, play: FreeformPlay, foe: Character) -> tuple[Any, ...]:
        return ()


def _prospects(fight: Rehearsal[Character, FreeformOptions], actor: Character, act: Act) -> list[Prospect]:
    action = action_of(actor, act)
    targets = [fight.play.fighters[id] for id in targets_of(act) if id != actor.id]
    if action.against is not None:
        for target in targets:
            target.sheet = _readable(target.sheet, action.against, actor.sheet)
    contests = {it.defender: it for it in fight.run(TURN, {actor.id: (act,)}, {}).contests}
    options, prospects = fight.play.options, []
    claimed = options.house_ruled([Modifier("F12", act.situation.damage)])
    bonus = sum(it.value for it in (*claimed, *actor.modifiers("damage", check=False)))
    for target in targets:
        contest = contests.get(target.id)
        if contest or action.is_attack:
            verdicts = _verdicts(contest) if contest else _SURE_HIT
            kind, marks = (contest.kind, contest.marks) if contest else ("attack", ())
            chances = _grouped(verdicts, lambda verdict: verdict[0])
            damage = _damage(verdicts, actor.sheet, action, bonus, target.sheet, options)
            prospects.append(Prospect(kind, target.id, action.id, marks, chances, damage))
    return prospects
