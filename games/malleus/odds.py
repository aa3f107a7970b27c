"""Exact odds in Malleus: every face of each d20, graded by the game's own functions.

What a hit rolls for damage, and what is taken off it, is read from a rehearsal of that very hit.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple, cast

from clashlog.game import Contested, Dice, Hurt, Mark, OddsModel, Outcome, Prospect, Rehearsal
from games.malleus.rules import checks, damage, kit, rounds
from games.malleus.rules.checks import D20, Result
from games.malleus.rules.declaring import offers
from games.malleus.rules.declaring.declaration import plan_of
from games.malleus.state import MalleusFighter, MalleusPlay
from games.malleus.types.events import Kit
from games.malleus.types.maneuvers import Attack, OffHandAttack
from games.malleus.types.options import CriticalValue, MalleusOptions

Fight = Rehearsal[MalleusFighter, MalleusOptions]
Outcomes = Mapping[Outcome, Fraction]
Declarations = Mapping[str, tuple[Any, ...]]

_FACES = range(1, D20[0] + 1)
_FAILING: dict[tuple[int, ...], tuple[int, ...]] = {D20: (20,)}
_WOUNDING = ("melee", "ranged")
_PROOF = 10**6  # temporary HP that nothing gets through
_PLENTY = 100  # actions, for a foe whose own are secret
_NO_BLOW = (Dice(()), 0)
_SEEN = ("guard", "desperate_rolls", "feints", "aim", "contacts")


class _Best(NamedTuple):
    """The roll that counts among one side's rolls, and its place among them."""

    which: int
    result: Result


@lru_cache(maxsize=1024)
def _side(skills: tuple[int, ...], critical: CriticalValue) -> dict[_Best | None, list[tuple[int, ...]]]:
    """Every set of faces that one side can roll, grouped by the roll that counts."""
    found = defaultdict(list)
    for faces in product(_FACES, repeat=len(skills)):
        rolls = [_Best(i, checks.grade(faces[i], skill, critical)) for i, skill in enumerate(skills)]
        found[checks.best(rolls)].append(faces)
    return found


def _outcome(own: Result, opposing: _Best | None, *, wounds: bool) -> Outcome:
    return checks.outcome(own, opposing.result if opposing else None, wounds=wounds)


@lru_cache(maxsize=8192)
def _outcomes(
    own: tuple[int, ...], opposing: tuple[int, ...], critical: CriticalValue, wounds: bool
) -> Outcomes:
    counts: Counter[Outcome] = Counter()
    for ours, our_faces in _side(own, critical).items():
        assert ours
        for theirs, their_faces in _side(opposing, critical).items():
            counts[_outcome(ours.result, theirs, wounds=wounds)] += len(our_faces) * len(their_faces)
    return OddsModel.shares(counts)


@lru_cache(maxsize=4096)
def hits(own: int, opposing: int | None, critical: CriticalValue) -> Mapping[tuple[bool, int], float]:
    """The chance of each kind of hit: whether it is a winning critical, and the value that parries it."""
    theirs = _side(() if opposing is None else (opposing,), critical)
    counts: Counter[tuple[bool, int]] = Counter()
    for face, (best, faces) in product(_FACES, theirs.items()):
        outcome = _outcome(checks.grade(face, own, critical), best, wounds=True)
        if outcome in checks.HITS:
            counts[outcome == "critical", best.result.standing if best else 0] += len(faces)
    cases = len(_FACES) * sum(map(len, theirs.values()))
    return {kind: count / cases for kind, count in counts.items()}


def _sides_of(contest: Contested) -> tuple[list[Mark], list[Mark]]:
    own = [mark for mark in contest.marks if mark.combatant == contest.attacker]
    return own, list(contest.marks[len(own) :])


def _skills(marks: Sequence[Mark]) -> tuple[int, ...]:
    return tuple(mark.effective for mark in marks)


class _Rehearsals:
    """One phase, played again with other faces for the rolls of one contest. All other checks fail."""

    def __init__(self, fight: Fight, declarations: Declarations) -> None:
        self._fight, self._declarations = fight, declarations
        self._critical = fight.play.options.critical_value
        self.first = self._play({})
        self._keys = {seq: roll.key for seq, roll in self.first.rolls.items()}

    def _play(self, script: Mapping[str, tuple[int, ...]]) -> Fight:
        return self._fight.run(self._fight.play.step, self._declarations, _FAILING, script)

    def prospect(self, contest: Contested, own: Mark, opposing: list[Mark]) -> Prospect:
        wounds, skills = contest.kind in _WOUNDING, _skills(opposing)
        # Hits differ only in their outcome and in the roll that parries them: one rehearsal does for each.
        alike: dict[tuple[Outcome, _Best | None] | None, list[tuple[int, ...]]] = defaultdict(list)
        for face, (theirs, their_faces) in product(_FACES, _side(skills, self._critical).items()):
            outcome = _outcome(checks.grade(face, own.effective, self._critical), theirs, wounds=wounds)
            parried_by = theirs if theirs and theirs.result.succeeded else None
            kind = (outcome, parried_by) if outcome in checks.HITS else None
            alike[kind] += [(face, *faces) for faces in their_faces]
        blows: Counter[tuple[Dice, int]] = Counter()
        for kind, rolls in alike.items():
            blows[self._blow((own, *opposing), rolls[0]) if kind else _NO_BLOW] += len(rolls)
        taken: dict[int, Fraction] = defaultdict(Fraction)
        for (dice, protection), chance in OddsModel.shares(blows).items():
            for rolled, roll_chance in dice.totals().items():
                taken[damage.taken(rolled, protection)] += chance * roll_chance
        off_hand = own.purpose == "offhand_attack"
        weapon = self._off_hand(contest.attacker) if off_hand else contest.weapon
        outcomes = _outcomes((own.effective,), skills, self._critical, wounds)
        return Prospect(contest.kind, contest.defender, weapon, (own, *opposing), outcomes, taken)

    def _off_hand(self, id: str) -> str | None:
        return plan_of(self._fight.play.fighters[id], self._declarations[id]).kit.off_hand

    def _blow(self, marks: Sequence[Mark], faces: Sequence[int]) -> tuple[Dice, int]:
        """The dice and the protection of the blow that the first mark strikes, given these faces."""
        keys = [self._keys[mark.roll or 0] for mark in marks]
        played = self._play({key: (face,) for key, face in zip(keys, faces, strict=True)})
        rolls = played.rolls
        contest = next(
            str(event.seq)
            for event in played.contests
            if event.attacker == marks[0].combatant
            if any(rolls[mark.roll or 0].key == keys[0] for mark in event.marks)
        )
        purpose = "offhand_damage" if marks[0].purpose == "offhand_attack" else "damage"
        attacker = marks[0].combatant
        both_hands = any(isinstance(it, OffHandAttack) for it in self._declarations[attacker])
        off_hand = self._off_hand(attacker) if both_hands else None
        for hurt in played.events:
            if isinstance(hurt, Hurt) and hurt.contest == contest and hurt.by == marks[0].combatant:
                protection = -sum(term.value for term in hurt.terms)
                if not hurt.rolls:  # a fixed amount; only the weapon tells which hand dealt it
                    if (hurt.weapon == off_hand) == (purpose == "offhand_damage"):
                        return Dice((), hurt.rolled), protection
                elif (roll := rolls[hurt.rolls[0]]).purpose == purpose:
                    return Dice(roll.dice, hurt.rolled - sum(roll.faces)), protection
        return _NO_BLOW


def outcomes(contest: Contested) -> Outcomes:
    """The chances that a contest had before its dice fell."""
    own, opposing = _sides_of(contest)
    critical = cast(CriticalValue, contest.options.get("critical_value", "face"))
    return _outcomes(_skills(own), _skills(opposing), critical, contest.kind in _WOUNDING)


class MalleusOdds(OddsModel[MalleusFighter, MalleusOptions]):
    stand_in = "bandit"
    caveat = "No other blow of the phase lands first. The damage of a fall from a horse is left out."

    def prospects(self, fight: Fight, attacker: str, declarations: Declarations) -> list[Prospect]:
        fighter = fight.play.fighters[attacker]
        fighter.temp_hp = _PROOF
        rehearsals = _Rehearsals(fight, declarations)
        prospects = []
        for contest in rehearsals.first.contests:
            if contest.attacker == attacker and contest.kind != "disarm":
                own, opposing = _sides_of(contest)
                prospects += [rehearsals.prospect(contest, mark, opposing) for mark in own]
        return prospects

    def check(self, play: MalleusPlay, fighter: MalleusFighter, maneuvers: tuple[Any, ...]) -> None:
        rounds.check(play, fighter, maneuvers)

    def plain_attack(self, target: str) -> tuple[Any, ...]:
        return (Attack(target=target),)

    def expected(self, play: MalleusPlay, foe: MalleusFighter) -> tuple[Any, ...]:
        return offers.fallback(foe)

    def weapons_seen(self, foe: MalleusFighter) -> tuple[str, ...]:
        seen = foe.kit
        return (*filter(None, (seen.main_hand, seen.off_hand)), *dict(seen.dropped), *seen.broken)

    def dress(self, stand_in: MalleusFighter, foe: MalleusFighter) -> None:
        sheet, seen = stand_in.sheet, foe.kit

        def held(id: str | None, assumed: str | None) -> str | None:
            """The weapon with this id. If the assumed sheet lacks it, the one that it has in that hand."""
            return id if id is None or kit.find(sheet, seen, id) else assumed

        stand_in.kit = Kit(
            main_hand=held(seen.main_hand, sheet.main_hand),
            off_hand=held(seen.off_hand, sheet.off_hand),
            shield=seen.shield,
            regripped=seen.regripped,
        )
        stand_in.general = _PLENTY
        for field in _SEEN:
            setattr(stand_in, field, getattr(foe, field))
