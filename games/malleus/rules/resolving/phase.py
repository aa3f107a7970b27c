"""A phase being played out: everyone's plan, and the checks that any rule may call for."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct

from clashlog.game import Ask, Contested, Dice, Mark, Modifier, Outcome, Resolution
from games.malleus.rules import checks, modifiers
from games.malleus.rules.checks import D20, Result
from games.malleus.rules.declaring.declaration import Plan, plan_of
from games.malleus.state import MalleusFighter
from games.malleus.types.options import MalleusOptions
from games.malleus.types.sheet import Talent

_MARK = attrgetter("mark")


class Check(Struct, frozen=True):
    """A d20 that has been rolled and graded."""

    ask: Ask
    result: Result
    mark: Mark


class Phase:
    def __init__(self, emitter: Resolution[MalleusFighter, MalleusOptions], *, declared: bool = True) -> None:
        """Without `declared`, nobody has a plan: the declarations that are in may still be secret."""
        play = emitter.play
        self.emitter = emitter
        self.fighters = play.fighters
        self.options = play.options
        self.plans: dict[str, Plan] = {
            id: plan_of(fighter, play.intents[id].maneuvers)
            for id, fighter in play.fighters.items()
            if declared and id in play.intents
        }
        self.hit: set[str] = set()  # M32
        self.damaged: set[str] = set()  # M19

    def talents_of(self, fighter: MalleusFighter) -> Sequence[Talent]:
        plan = self.plans.get(fighter.id)
        return plan.talents if plan else ()

    def ask(
        self,
        roller: MalleusFighter,
        purpose: str,
        foe: MalleusFighter | None,
        skill: str,
        *own: Modifier,
        base: int | None = None,
    ) -> Ask:
        """A check as things now stand. `base` is for an attribute, which is not among the skills."""
        terms = (*own, *modifiers.on_any_check(roller, skill, foe, self.talents_of(roller)))
        if roller.effects or roller.one_off:
            terms += self.emitter.modifiers(roller, *modifiers.purposes(purpose, skill))
        level = roller.sheet.level(skill) if base is None else base
        return Ask(
            roller.id, purpose, foe.id if foe else None, D20, skill, level, self.options.house_ruled(terms)
        )

    def roll(self, *asks: Ask) -> list[Check]:
        if not asks:  # as for errands and spells, in most phases
            return []
        rolled = []
        for ask, roll in zip(asks, self.emitter.roll_together(asks), strict=True):
            result = checks.grade(roll.faces[0], ask.effective, self.options.critical_value)
            rolled.append(Check(ask, result, ask.mark(result.value, roll, result.grade)))
        return rolled

    def roll_damage(
        self, attacker: MalleusFighter, purpose: str, victim: MalleusFighter, dice: Dice
    ) -> tuple[int, tuple[int, ...]]:
        """Roll damage, and return the total and the roll's seq. A fixed amount has no roll."""
        if not dice.sides:
            return dice.bonus, ()
        roll = self.emitter.roll(Ask(attacker.id, purpose, victim.id, dice.sides))
        return roll.total + dice.bonus, (roll.seq,)

    def note(self, check: Check, rule: str) -> None:
        """Record a check that nobody opposes."""
        self.emitter.emit(check.mark.as_check(rule))

    def record(
        self,
        kind: str,
        own: Sequence[Check],
        opposing: Sequence[Check],
        rule: str,
        weapon: str | None = None,
        *,
        wounds: bool = False,
    ) -> tuple[str, Outcome]:
        """Record a contest. Returns its id and outcome. Only an attempt that `wounds` has partial wins."""
        attacker, defender = own[0].ask.combatant, own[0].ask.against
        ours, theirs = checks.best(own), checks.best(opposing)
        assert defender
        assert ours
        to_beat = theirs.result.standing if theirs else 0
        outcome = checks.outcome(ours.result, theirs.result if theirs else None, wounds=wounds)
        lead = ours.result.standing - to_beat
        rolled = (*own, *opposing)
        contest = Contested(
            kind=kind,
            attacker=attacker,
            defender=defender,
            weapon=weapon,
            marks=tuple(map(_MARK, rolled)),
            outcome=outcome,
            winner=attacker if lead > 0 else defender if lead < 0 else None,
            rule=rule,
            options=self._options_behind(rolled, tied=wounds and lead == 0 < to_beat),
        )
        return self.emitter.record(contest), outcome

    def _options_behind(self, rolled: Sequence[Check], *, tied: bool) -> dict[str, str]:
        options, used = self.options, {}
        # The odds that a contest had depend on it even where no critical was rolled.
        for check in rolled:
            if options.critical_value != "face" or check.result.grade == "critical":
                used["critical_value"] = str(options.critical_value)
            if check.ask.purpose == "desperate":
                used["desperate_damage"] = str(options.desperate_damage).lower()
        if tied:
            used["ties_break_weapons"] = str(options.ties_break_weapons).lower()
        return used
