"""One fight's statistics, from the events that are not voided and that one viewer may see."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import sqrt

from msgspec import Struct

from events.log import play as p
from events.log.base import Event, FighterEvent, PlayEvent, side_audience
from events.log.free_rolls import AnyRoll, FreeRolled
from events.log.values import DiceMode, is_campaign_seat
from projections.analytics import Attempt, Odds
from projections.analytics.fairness import Fairness, fairness
from projections.state.combat import Table
from projections.state.timeline import voided_by
from projections.views.visibility import Viewer

MAX_POINTS = 200


class Luck(Struct, frozen=True, kw_only=True):
    """A fighter's results compared with the exact odds.

    `net` is hits above expectation, less hits taken above it. `z` is `net` in standard deviations; it is null
    until chance has played a part.
    """

    attacks: int
    hits: int
    expected_hits: float
    defences: int
    hits_taken: int
    expected_hits_taken: float
    net: float
    z: float | None


class FighterStats(Struct, frozen=True, kw_only=True):
    """One fighter's statistics.

    `hp` and `damage` (the total taken so far) have a value for each of `rounds`. Both are null while the
    fighter is not in the fight, and `hp` also where the viewer may not know it.
    """

    id: str
    name: str
    side: str
    max_hp: int | None
    hp: list[int | None]
    damage: list[int | None]
    damage_dealt: int
    damage_taken: int
    criticals: int
    fumbles: int
    luck: Luck


class DieStats(Struct, frozen=True, kw_only=True):
    """How often each face of one kind of die came up. `counts[0]` is how often it showed 1."""

    source: DiceMode
    sides: int
    counts: list[int]
    fairness: Fairness


class CombatStats(Struct, frozen=True, kw_only=True):
    """A combat's statistics as of `seq`.

    `rounds` are sampled at their ends: 0 is the set-up, and the last is the present. A very long log takes
    several requests to count; ask again until `complete`.
    """

    seq: int
    complete: bool
    rounds: list[int]
    combatants: list[FighterStats]
    dice: list[DieStats]


class _Trials(Struct):
    count: int = 0
    hits: int = 0
    expected: float = 0

    def add(self, attempt: Attempt | None) -> None:
        if attempt and attempt.p_hit is not None:  # without odds, luck cannot be told
            self.count += 1
            self.hits += attempt.hit
            self.expected += attempt.p_hit


class _FighterTotals:
    def __init__(self, arrival: p.Enrolled | p.Shown) -> None:
        self.id, self.name, self.side, self.present = arrival.combatant, arrival.name, arrival.side, True
        self.known_as = arrival.name  # to everyone, while `name` may be the true one behind an alias
        self.external_id = arrival.external_id if isinstance(arrival, p.Enrolled) else None
        self.hp: int | None = None
        self.max_hp: int | None = None
        self.wounds: int | None = None
        self.dealt = self.taken = 0
        self.outcomes = Counter[str]()
        self.attacking, self.defending = _Trials(), _Trials()
        self.variance = 0.0

    def add_contest(self, own: Attempt | None, foes: Attempt | None) -> None:
        self.attacking.add(own)
        self.defending.add(foes)
        if own:
            self.outcomes[own.outcome] += 1
        # Assumes that an attack and its riposte never both hit. They seldom do, and `z` errs on the low side.
        gain, loss = (own and own.p_hit) or 0, (foes and foes.p_hit) or 0
        self.variance += gain + loss - (gain - loss) ** 2

    def luck(self) -> Luck:
        attacking, defending = self.attacking, self.defending
        net = (attacking.hits - attacking.expected) - (defending.hits - defending.expected)
        deviation = sqrt(self.variance)
        return Luck(
            attacks=attacking.count,
            hits=attacking.hits,
            expected_hits=round(attacking.expected, 4),
            defences=defending.count,
            hits_taken=defending.hits,
            expected_hits_taken=round(defending.expected, 4),
            net=round(net, 4),
            z=round(net / deviation, 4) if deviation else None,
        )


_Sample = dict[_FighterTotals, tuple[int | None, int]]  # HP and damage taken, by fighter


class StatsCollector:
    """Collects statistics from a log, a page at a time. Any new undo or redo makes it stale."""

    def __init__(self, table: Table, viewer: Viewer, odds: Odds) -> None:
        self._table, self._viewer, self._odds = table, viewer, odds
        self.seq = self._round = 0
        self._everyone: list[_FighterTotals] = []
        self._scores: dict[str, _FighterTotals] = {}  # of whoever had each id last
        self._departed: dict[tuple[str, ...], _FighterTotals] = {}  # by identity
        self._samples: dict[int, _Sample] = {}
        self._stride = 1
        self._faces: defaultdict[tuple[DiceMode, int], Counter[int]] = defaultdict(Counter)
        self._voided_sources: dict[int, DiceMode | None] = {}

    def count(self, events: Iterable[Event]) -> None:
        for event in events:
            self.seq = event.seq
            if not isinstance(event, PlayEvent) or not self._viewer.sees(event):
                continue
            if not voided_by(self._table, event.seq):
                self._apply(event)
            elif isinstance(event, AnyRoll):
                self._voided_sources[event.seq] = self._source(event)

    def _source(self, roll: AnyRoll) -> DiceMode | None:
        """Who first rolled these faces, if the viewer saw it."""
        return self._voided_sources.get(roll.origin or 0) if roll.source == "carried" else roll.source

    def _apply(self, event: PlayEvent) -> None:
        match event:
            case p.RoundBegan():
                self._end_round()
                self._round = event.number
            case p.Rolled() | FreeRolled() if source := self._source(event):
                for sides, face in zip(event.dice, event.faces, strict=True):
                    self._faces[source, sides][face] += 1
            case p.Contested():
                self._contest(event)
            case p.Enrolled() | p.Shown():
                self._arrive(event)
            case FighterEvent() if event.combatant in self._scores:
                self._update_fighter(self._scores[event.combatant], event)

    def _arrive(self, event: p.Enrolled | p.Shown) -> None:
        """Count a fighter who joins or comes into sight. Only one who left as the same person carries on."""
        score = self._scores.get(event.combatant)
        if score is None or not score.present or isinstance(event, p.Enrolled):
            if score and score.present:  # he left unseen
                self._depart(score)
            newcomer = _FighterTotals(event)
            score = self._scores[event.combatant] = self._departed.pop(self._identity(newcomer), newcomer)
            if score is newcomer:
                self._everyone.append(score)
        score.name = score.known_as = event.name
        score.side, score.present = event.side, True
        if isinstance(event, p.Enrolled):
            score.hp, score.max_hp, score.wounds = event.max_hp, event.max_hp, 0

    def _depart(self, score: _FighterTotals) -> None:
        score.present, score.hp, score.wounds = False, None, None
        self._departed[self._identity(score)] = score

    def _identity(self, score: _FighterTotals) -> tuple[str, ...]:
        """Who has this id: the campaign's character, else the external id, else the name."""
        seats = self._table.seats.values()
        if any(is_campaign_seat(seat.id) and score.id in seat.combatants for seat in seats):
            return (score.id,)
        if score.external_id:
            return score.id, "external_id", score.external_id
        return score.id, "name", score.known_as

    def _contest(self, contest: p.Contested) -> None:
        attempt, riposte = self._odds(contest)
        if attacker := self._scores.get(contest.attacker):
            attacker.add_contest(attempt, riposte)
        if defender := self._scores.get(contest.defender):
            defender.add_contest(riposte, attempt)

    def _update_fighter(self, score: _FighterTotals, event: FighterEvent) -> None:
        match event:
            case p.Hurt():
                # After a blow, HP is unknown until a visible event gives it.
                score.hp, score.wounds, score.taken = None, None, score.taken + event.amount
                if striker := self._scores.get(event.by or ""):
                    striker.dealt += event.amount
            case p.Healed():
                score.hp = score.wounds = None
            case p.HealthSet():
                score.hp, score.wounds = event.hp, event.wounds
            case p.SheetSet():
                score.max_hp = event.max_hp
                score.hp = None if score.wounds is None else max(0, event.max_hp - score.wounds)
            case p.SideChanged():
                score.side, viewer = event.side, self._viewer
                if not viewer.controls(event.combatant) and side_audience(event.side) not in viewer.audiences:
                    score.hp = score.wounds = None
            case p.Renamed():
                score.name = score.known_as = event.name
            case p.Aliased():
                score.name = event.name
            case p.Left():
                self._depart(score)

    def _sample(self) -> _Sample:
        return {score: (score.hp, score.taken) for score in self._scores.values() if score.present}

    def _end_round(self) -> None:
        """Sample the round. A long fight keeps every second, then every fourth, and so on."""
        if self._round % self._stride == 0:
            self._samples[self._round] = self._sample()
        if len(self._samples) >= MAX_POINTS:
            self._stride *= 2
            self._samples = {n: sample for n, sample in self._samples.items() if n % self._stride == 0}

    def stats(self, last_seq: int) -> CombatStats:
        samples = self._samples | {self._round: self._sample()}
        combatants = [
            FighterStats(
                id=score.id,
                name=score.name,
                side=score.side,
                max_hp=score.max_hp,
                hp=[sample[score][0] if score in sample else None for sample in samples.values()],
                damage=[sample[score][1] if score in sample else None for sample in samples.values()],
                damage_dealt=score.dealt,
                damage_taken=score.taken,
                criticals=score.outcomes["critical"],
                fumbles=score.outcomes["fumble"],
                luck=score.luck(),
            )
            for score in self._everyone
        ]
        dice = []
        for (source, sides), faces in sorted(self._faces.items()):
            counts = [faces[face] for face in range(1, sides + 1)]
            dice.append(DieStats(source=source, sides=sides, counts=counts, fairness=fairness(counts)))
        return CombatStats(
            seq=self.seq,
            complete=self.seq >= last_seq,
            rounds=list(samples),
            combatants=combatants,
            dice=dice,
        )
