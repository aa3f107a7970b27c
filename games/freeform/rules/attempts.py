"""Rolling an action against each of its targets (F09 to F12)."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct, structs

from clashlog.game import Contested, Expression, Mark, Modifier, Outcome, Throw, Thrown
from games.freeform.rules.verdicts import GRADES, HITS, Judge
from games.freeform.state import Character, Phase
from games.freeform.types.events import MarkCompared, RollDiscarded
from games.freeform.types.maneuvers import Act
from games.freeform.types.sheet import Action


class Deed(Struct, frozen=True):
    """A declared action, and those of its targets who are still there for it."""

    actor: Character
    act: Act
    action: Action
    targets: list[Character]
    declared_by: str

    def claimed(self, value: int) -> tuple[Modifier, ...]:
        """A figure of the situation as a modifier."""
        return (Modifier("F12", value, self.declared_by),) if value else ()


class Result(Struct, frozen=True):
    """How a deed went for one target. An action without a roll wins, in no contest."""

    target: Character
    outcome: Outcome = "win"
    margin: int = 0
    contest: str | None = None

    @property
    def hit(self) -> bool:
        return self.outcome in HITS


def attempt(phase: Phase, deeds: Sequence[Deed]) -> list[list[Result]]:
    """The results of each deed. All their rolls are asked of the table at once."""
    plans = [[_throws(phase, deed, target) for target in deed.targets] for deed in deeds]
    thrown = iter(phase.throw_together([throw for plan in plans for throws in plan for throw in throws]))
    return [list(_results(phase, deed, plan, thrown)) for deed, plan in zip(deeds, plans, strict=True)]


def margin_of(judge: Judge, lead: int, attack: Throw | Mark, against: Throw | Mark) -> int:
    """By how much a roll beats its mark, when the dice put it `lead` above. A bonus helps whoever has it."""
    return judge.sign * lead + _bonus(attack) - _bonus(against)


def _bonus(side: Throw | Mark) -> int:
    return sum(modifier.value for modifier in side.modifiers)


def _throws(phase: Phase, deed: Deed, target: Character) -> list[Throw]:
    """The actor's roll, twice with an edge, and then the mark that it must reach."""
    actor, action = deed.actor, deed.action
    if action.roll is None:
        return []
    claimed = phase.play.options.house_ruled(deed.claimed(deed.act.situation.modifier))
    modifiers = claimed + phase.modifiers(actor, "attack")
    other = None if target is actor else target
    roll = _throw(actor, "attack", other, actor.sheet.dice(action.roll), modifiers)
    if action.against is None:
        mark = _throw(actor, "difficulty", other, actor.sheet.dice(action.needs or 0), ())
    elif (defence := target.sheet.dice(action.against)).has_dice:
        mark = _throw(target, "defence", actor, defence, phase.modifiers(target, "defence"))
    else:
        mark = _throw(target, "defence", actor, defence, target.modifiers("defence", check=False))
    return [roll, roll, mark] if deed.act.edge else [roll, mark]


def _throw(
    roller: Character,
    purpose: str,
    other: Character | None,
    dice: Expression,
    modifiers: tuple[Modifier, ...],
) -> Throw:
    fixed = None if dice.has_dice else dice.bounds[0]
    return Throw(roller.id, purpose, other.id if other else None, dice, base=fixed, modifiers=modifiers)


def _results(phase: Phase, deed: Deed, plan: list[list[Throw]], thrown: Iterator[Thrown]) -> Iterator[Result]:
    for target, throws in zip(deed.targets, plan, strict=True):
        yield _judge(phase, deed, target, list(islice(thrown, len(throws)))) if throws else Result(target)


def _judge(phase: Phase, deed: Deed, target: Character, thrown: list[Thrown]) -> Result:
    actor, judge = deed.actor, Judge.of(deed.action, deed.act.edge)
    *rolls, against = thrown
    kept = max(rolls, key=lambda it: judge.preference(it.total, judge.luck(it.naturals)))
    luck = judge.luck(kept.naturals)
    margin = margin_of(judge, kept.total - against.total, kept.throw, against.throw)
    outcome = judge.outcome(margin, luck)
    # Where low is good the dice stand as they fell, and all modifiers move the mark.
    value = kept.total + _bonus(kept.throw) if judge.sign > 0 else kept.total
    marks = (kept.mark(value, GRADES[outcome]), against.mark(value - judge.sign * margin))
    rule, contest = "F10" if luck else "F09", None
    if target is not actor:
        contest = phase.record(
            Contested(
                kind="attack" if deed.action.is_attack else "attempt",
                attacker=actor.id,
                defender=target.id,
                weapon=deed.action.id,
                marks=marks,
                outcome=outcome,
                winner=actor.id
                if outcome in HITS
                else target.id
                if deed.action.against is not None
                else None,
                rule=rule,
                options=judge.as_options(),
            )
        )
    else:
        phase.emit(MarkCompared(combatant=actor.id, value=value, needed=marks[1].value))
        if kept.seq:
            phase.emit(structs.replace(marks[0], purpose=deed.action.id).as_check(rule))
    with phase.following(contest):
        for roll in rolls:
            if roll is not kept and roll.seq and judge.edge:
                phase.emit(
                    RollDiscarded(
                        combatant=actor.id, edge=judge.edge, roll=roll.seq, total=roll.total, kept=kept.total
                    )
                )
    return Result(target, outcome, margin, contest)
