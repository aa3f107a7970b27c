"""Who meets whom (M16, M36 to M38), and the rolls that they make."""

from operator import attrgetter

from msgspec import Struct

from clashlog.game import Modifier, Outcome
from games.malleus.rules import checks, modifiers, moves
from games.malleus.rules.checks import Result
from games.malleus.rules.declaring.ground import shot_distance
from games.malleus.rules.kit import main_weapon
from games.malleus.rules.moves import Move
from games.malleus.rules.resolving.phase import Check, Phase
from games.malleus.state import MELEE_DISTANCE, MalleusFighter
from games.malleus.types import maneuvers as do
from games.malleus.types.events import GuardSet
from games.malleus.types.sheet import Weapon

_CHECK = attrgetter("check")


class Attempt:
    """One d20 against one foe. `check` and its `result` are there once it is rolled."""

    check: Check
    result: Result
    penalty: tuple[Modifier, ...] = ()
    contest: str | None = None

    def __init__(self, fighter: MalleusFighter, move: Move, foe: MalleusFighter) -> None:
        self.fighter, self.move, self.foe = fighter, move, foe
        self.purpose = move.purpose
        self.strikes = move.strikes

    @property
    def from_afar(self) -> bool:
        return self.move.shoots and (shot_distance(self.fighter, self.foe, self.move) or 0) > MELEE_DISTANCE


class Exchange(Struct):
    """One fighter's rolls against a foe, and the foe's that meet them. Two weapons make two (M35)."""

    attacks: list[Attempt]
    answers: list[Attempt]
    sides: list[tuple[Attempt, Attempt | None]] = []  # each roll, once made, with the one that it has to beat
    blows: list[tuple[Attempt, Attempt | None, Outcome]] = []  # those of them that could wound
    contest: str | None = None

    @property
    def is_shot(self) -> bool:
        return self.attacks[0].move.shoots

    def match_rolls(self) -> None:
        """Pair the phase's rolls into exchanges. A blow at a shooter has one of its own (M38)."""
        attack, answer = checks.best(self.attacks), checks.best(self.answers)
        met = [it for it in self.answers if not it.strikes] if self.is_shot else self.answers
        for own in self.attacks:
            self.sides.append((own, answer))
        for own in met:
            self.sides.append((own, attack))
        for own, other in self.sides:
            if own.strikes:
                self.blows.append((own, other, checks.outcome(own.result, other.result if other else None)))


class Meeting:
    """Pairs every attack of a phase with its defence."""

    def __init__(self, phase: Phase) -> None:
        self.phase = phase
        self.exchanges: list[Exchange] = []
        self.lone_feints: list[Attempt] = []
        self._aimed: dict[tuple[str, str], list[Attempt]] = {}
        self._unspent: dict[str, list[Move]] = {}
        self._rolling: dict[Attempt, None] = {}  # an ordered set
        for id, plan in phase.plans.items():
            self._unspent[id] = []
            for index in plan.precedence:
                move = plan.moves[index]
                if move.target:
                    attempt = Attempt(plan.fighter, move, phase.fighters[move.target])
                    self._aimed.setdefault((id, move.target), []).append(attempt)
                else:
                    self._unspent[id].append(move)
        self._meet_attacks()
        self._add_what_riders_need()

    @property
    def attempts(self) -> list[Attempt]:
        return list(self._rolling)

    def _add(self, attacks: list[Attempt], answers: list[Attempt]) -> None:
        self.exchanges.append(Exchange(attacks, answers))
        for attempt in attacks + answers:
            self._rolling[attempt] = None

    def _meet_attacks(self) -> None:
        met: list[list[Attempt]] = []
        for attacks in self._aimed.values():
            if not attacks[0].strikes or attacks in met:
                continue
            answers = self._answer(attacks[0])
            self._add(attacks, answers)
            if not attacks[0].move.shoots:
                met.append(answers)
            elif answers and answers[0].strikes and answers[0].purpose == "desperate":
                self._add(answers, [])

    def _add_what_riders_need(self) -> None:
        """Roll a defence that meets nothing only if it closes in, breaks away or feints (M36)."""
        ridden = [attempts[0] for attempts in self._aimed.values() if attempts[0].move.riders]
        for attempt in ridden:
            if attempt not in self._rolling and {do.CloseIn, do.BreakAway}.intersection(attempt.move.riders):
                back = self._aimed.get((attempt.foe.id, attempt.fighter.id), ())
                self._add([attempt], [it for it in back if not it.strikes])
        for attempt in ridden:
            if attempt not in self._rolling and do.Feint in attempt.move.riders:
                self._rolling[attempt] = None
                self.lone_feints.append(attempt)

    def _answer(self, attack: Attempt) -> list[Attempt]:
        """The defence to an attack: one aimed at the attacker, else untargeted, else desperate (M36)."""
        attacker, defender = attack.fighter, attack.foe
        if aimed := self._aimed.get((defender.id, attacker.id)):
            if not aimed[0].move.shoots and _can_meet(aimed[0].move, attack):
                return aimed
            if aimed[0].move.shoots and not aimed[0].from_afar:
                return []  # M38: a shooter has no defence
        if move := self._untargeted(attack):
            return [Attempt(defender, move, attacker)]
        return self._desperate(attack) if defender.active else []

    def _untargeted(self, attack: Attempt) -> Move | None:
        plan = self.phase.plans.get(attack.foe.id)
        if plan is None or attack.fighter.id in plan.ignored:
            return None
        unspent = self._unspent[attack.foe.id]
        for move in plan.moves.values():
            if _shelters(move, attack):
                if move in unspent:
                    unspent.remove(move)  # from now on it meets only the shots that M16 gives it
                return Move(move.maneuver, None, None, move.skill)  # a roll of its own, with no riders
        for index, move in enumerate(unspent):
            if _can_meet(move, attack):
                return unspent.pop(index)
        return None

    def _desperate(self, attack: Attempt) -> list[Attempt]:
        """The desperate defence with which the attack's target meets it, if he has one (M37)."""
        attacker, defender = attack.fighter, attack.foe
        rolls = defender.desperate_rolls + 1
        weapon = attack.move.weapon or main_weapon(attacker)
        best, greatest = None, 0
        for guard in defender.guard:
            attempt = Attempt(defender, moves.continued(defender, guard), attacker)
            if _can_meet(attempt.move, attack):
                attempt.purpose = "desperate"
                attempt.strikes &= self.phase.options.desperate_damage and defender.in_reach_of(attacker)
                if not _shelters(attempt.move, attack):
                    attempt.penalty = (Modifier("M37", -modifiers.STEP * rolls),)
                height = self._height(attempt, weapon)
                if best is None or height > greatest:
                    best, greatest = attempt, height
        if best is None or greatest + self._one_off_left(defender) <= 0:
            return []  # he has none, or it could only fumble
        self.phase.emitter.emit(GuardSet(combatant=defender.id, guard=defender.guard, desperate_rolls=rolls))
        return [best]

    def _one_off_left(self, fighter: MalleusFighter) -> int:
        """The game master's modifier, unless an earlier roll of this phase will spend it."""
        is_spent = fighter.one_off and any(attempt.fighter is fighter for attempt in self._rolling)
        return 0 if is_spent else fighter.one_off

    def _height(self, attempt: Attempt, foes_weapon: Weapon) -> int:
        fighter, skill = attempt.fighter, attempt.move.skill
        common = modifiers.on_any_check(fighter, skill, attempt.foe, self.phase.talents_of(fighter))
        effects = fighter.modifiers(*modifiers.purposes(attempt.purpose, skill)) if fighter.effects else ()
        terms = (*self._modifiers(attempt, foes_weapon), *common, *effects)
        return fighter.sheet.level(skill) + checks.total(self.phase.options.house_ruled(terms))

    def _modifiers(self, attempt: Attempt, foes_weapon: Weapon) -> tuple[Modifier, ...]:
        intent = self.phase.emitter.play.intents.get(attempt.fighter.id)
        by = intent.by if intent else None
        return (
            *modifiers.on_move(attempt.fighter, attempt.move, attempt.foe, foes_weapon, by),
            *attempt.penalty,
        )

    def roll(self) -> None:
        """Roll every check at once, with the modifiers as things now stand (M12)."""
        attempts = self.attempts
        facing = {(it.fighter.id, it.foe.id): it.move.weapon for it in reversed(attempts)}
        asks = []
        for attempt in attempts:
            fighter, foe = attempt.fighter, attempt.foe
            own = self._modifiers(attempt, facing.get((foe.id, fighter.id)) or main_weapon(foe))
            asks.append(self.phase.ask(fighter, attempt.purpose, foe, attempt.move.skill, *own))
        for attempt, check in zip(attempts, self.phase.roll(*asks), strict=True):
            attempt.check, attempt.result = check, check.result
        for exchange in self.exchanges:
            exchange.match_rolls()
            self._record(exchange)
        for attempt in self.lone_feints:
            self.phase.note(attempt.check, "M26")

    def _record(self, exchange: Exchange) -> None:
        first = exchange.attacks[0]
        exchange.contest, _ = self.phase.record(
            "ranged" if exchange.is_shot else "melee" if first.strikes else "contact",
            list(map(_CHECK, exchange.attacks)),
            list(map(_CHECK, exchange.answers)),
            self._deciding_rule(exchange),
            first.move.pool,
            wounds=first.strikes,
        )
        for attempt in exchange.attacks + exchange.answers:
            attempt.contest = attempt.contest or exchange.contest

    def _deciding_rule(self, exchange: Exchange) -> str:
        first = exchange.attacks[0]
        if not first.strikes:
            return "M22"
        outcomes = [outcome for _, _, outcome in exchange.blows]
        if "partial_win" in outcomes:
            return "M41"
        if "critical" in outcomes:
            return "M40"
        if "tie" in outcomes and "win" not in outcomes:
            return "M44"
        if len(exchange.attacks) > 1 or len(exchange.answers) > 1:
            return "M35"
        back = self._aimed.get((first.foe.id, first.fighter.id))
        return "M38" if back and back[0].move.shoots and not exchange.answers else "M02"


def _can_meet(move: Move, attack: Attempt) -> bool:
    """Whether a move can meet an attack. A shot from afar takes a dodge or a shield (M38)."""
    return not attack.from_afar or move.weapon is None or (move.parries and attack.foe.kit.shield)


def _shelters(move: Move, attack: Attempt) -> bool:
    """Whether a move takes cover from this attack (M16)."""
    return move.takes_cover and attack.move.shoots and not attack.move.maneuver.situation.around_cover
