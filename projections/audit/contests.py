"""The audit log: each contest with its inputs and results, built from one viewer's events."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from events.log import play as p
from events.log.base import Event
from events.log.free_rolls import AnyRoll
from events.log.values import AnyManeuver, Modifier
from projections.audit import story
from projections.audit.event_index import EventIndex, Voiding, rolls_cited
from projections.audit.headlines import headline
from projections.book import RuleOrigin
from projections.game import rules_of
from projections.state.combat import Table


class Citation(Struct, frozen=True):
    """A reference to a rule: its id, its title and where it comes from."""

    id: str
    title: str
    origin: RuleOrigin


class Term(Struct, frozen=True, omit_defaults=True):
    """One modifier of a sum. Its `title` is its rule's, or the name of the effect that gives it.

    `by` is the actor who asserted it, if it rests on a claim about the map. If a house rule set its `value`,
    the book's figure is `before_house_rule`.
    """

    value: int
    rule: str
    title: str
    origin: RuleOrigin
    by: str | None
    by_name: str | None
    before_house_rule: int | None = None


class Amended(Struct, frozen=True):
    """The mistyped roll that this one replaces."""

    seq: int
    faces: tuple[int, ...]


class AuditedRoll(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A roll, with its modifiers and where its faces came from.

    `source` is who rolled the faces; only a what-if has `throwaway` dice. `carried_from` is the voided roll
    that they were taken from, if a what-if or an amendment played this one again. The roll of an
    `expression` has its `breakdown`, and in `dropped` the places in `faces` of the dice that do not count.
    It is `amendable` if the viewer could now give it other faces with `POST amendments`.
    """

    seq: int
    combatant: str
    name: str
    purpose: str
    against: str | None
    dice: tuple[int, ...]
    faces: tuple[int, ...]
    skill: str | None
    base: int | None
    modifiers: list[Term]
    effective: int | None
    grade: p.Grade | None
    source: p.RollSource | Literal["throwaway"]
    carried_from: int | None
    amends: Amended | None
    amendable: bool
    expression: str | None = None
    breakdown: str | None = None
    dropped: tuple[int, ...] = ()


class AuditedMark(Struct, frozen=True, kw_only=True):
    """One side's result in a contest. `value` is what was compared; with no `roll` it is fixed."""

    combatant: str
    name: str
    purpose: str
    skill: str | None
    base: int
    modifiers: list[Term]
    effective: int
    roll: int | None
    faces: tuple[int, ...]
    value: int
    grade: p.Grade | None


class AuditedDeclaration(Struct, frozen=True):
    """A declaration that led to a contest, with a sentence that describes it."""

    seq: int
    combatant: str
    maneuvers: tuple[AnyManeuver, ...]
    text: str


class Damage(Struct, frozen=True, kw_only=True):
    """The damage of one blow, and how it was worked out.

    `amount` is `rolled` plus `terms`, never under 0. HP is null for a viewer who may not know it.
    """

    seq: int
    combatant: str
    name: str
    by: str | None
    weapon: str | None
    part: str | None
    faces: tuple[int, ...]
    rolled: int
    terms: list[Term]
    amount: int
    bruises: int
    rule: Citation
    hp_before: int | None
    hp_after: int | None


class Contest(Struct, frozen=True, kw_only=True):
    """An attack, or another attempt on a fighter, with its declarations, rolls and consequences.

    `outcome` is the attacker's alone, and `headline` says how it went for both. `rule` is the one that
    decided, and `options` are those that counted.
    """

    id: str
    seq: int
    time: str
    round: int
    phase: int
    kind: str
    attacker: str
    attacker_name: str
    defender: str
    defender_name: str
    weapon: str | None
    declarations: list[AuditedDeclaration]
    marks: list[AuditedMark]
    rolls: list[AuditedRoll]
    outcome: p.Outcome
    headline: str
    winner: str | None
    rule: Citation
    options: dict[str, str]
    damage: list[Damage]
    consequences: list[story.Line]
    voided: bool
    voided_by: Voiding | None
    explanation: str
    odds: dict[str, str] | None = None


def contests(events: Iterable[Event], table: Table | None = None) -> list[Contest]:
    """Every contest in `events`, voided or not. Without the `table`, they must start with the opening."""
    event_index = EventIndex(events, table)
    return audit(event_index, event_index.events)


def audit(event_index: EventIndex, events: Sequence[Event]) -> list[Contest]:
    """The contests in `events`, which are some of those in the index."""
    following: defaultdict[str | None, list[Event]] = defaultdict(list)
    for event in events:
        following[event.contest].append(event)
    return [_contest(event_index, e, following[str(e.seq)]) for e in events if isinstance(e, p.Contested)]


def _contest(event_index: EventIndex, event: p.Contested, following: list[Event]) -> Contest:
    name = event_index.names_at(event.seq)
    voiding = event_index.voiding(event.seq)
    grades = {mark.roll: mark.grade for mark in event.marks}
    grades |= {check.roll: check.grade for check in following if isinstance(check, p.Checked)}
    cited = dict.fromkeys(seq for outcome in (event, *following) for seq in rolls_cited(outcome))
    blows = [blow for blow in following if isinstance(blow, p.Hurt)]
    narrated = [outcome for outcome in following if not isinstance(outcome, p.Rolled)]
    return Contest(
        id=str(event.seq),
        seq=event.seq,
        time=event.time,
        round=event.round,
        phase=event.phase,
        kind=event.kind,
        attacker=event.attacker,
        attacker_name=name(event.attacker),
        defender=event.defender,
        defender_name=name(event.defender),
        weapon=event.weapon,
        declarations=[
            AuditedDeclaration(
                it.seq,
                it.combatant,
                it.maneuvers,
                story.declaration(event_index, it.combatant, it.maneuvers, event.seq),
            )
            for it in map(event_index.by_seq.get, event.declared)
            if isinstance(it, p.Revealed | p.ClaimRuled)
        ],
        marks=[_mark(event_index, mark, name(mark.combatant)) for mark in event.marks],
        rolls=[
            audited_roll(event_index, roll, grades.get(seq))
            for seq in cited
            if (roll := event_index.roll(seq))
        ],
        outcome=event.outcome,
        headline=headline(event, blows, name),
        winner=event.winner,
        rule=_citation(event_index, event.rule),
        options=event.options,
        damage=[_damage(event_index, blow) for blow in blows],
        consequences=story.lines(event_index, narrated),
        voided=voiding is not None,
        voided_by=voiding,
        explanation=" ".join(line.text for line in story.lines(event_index, (event, *blows))),
    )


def audited_roll(event_index: EventIndex, roll: AnyRoll, grade: p.Grade | None = None) -> AuditedRoll:
    """A roll as the audit of a contest or a what-if shows it."""
    first = event_index.first_shown(roll)
    mistyped = event_index.roll(first.origin) if first.source == "table" else None
    ruled = roll if isinstance(roll, p.Rolled) else None
    return AuditedRoll(
        seq=roll.seq,
        combatant=roll.combatant or roll.actor,
        name=event_index.names_at(roll.seq)(roll.combatant)
        if roll.combatant
        else event_index.actor(roll.actor),
        purpose=roll.purpose,
        against=roll.against,
        dice=roll.dice,
        faces=roll.faces,
        skill=ruled.skill if ruled else None,
        base=ruled.base if ruled else None,
        modifiers=_terms(event_index, roll.modifiers),
        effective=ruled.effective if ruled else None,
        grade=grade,
        source=first.source,
        carried_from=roll.origin if roll.source == "carried" else None,
        amends=Amended(mistyped.seq, mistyped.faces) if mistyped else None,
        amendable=False,
        expression=roll.expression,
        breakdown=roll.breakdown,
        dropped=roll.dropped,
    )


def _mark(event_index: EventIndex, mark: p.Mark, name: str) -> AuditedMark:
    roll = event_index.roll(mark.roll)
    return AuditedMark(
        combatant=mark.combatant,
        name=name,
        purpose=mark.purpose,
        skill=mark.skill,
        base=mark.base,
        modifiers=_terms(event_index, mark.modifiers),
        effective=mark.effective,
        roll=mark.roll,
        faces=roll.faces if roll else (),
        value=mark.value,
        grade=mark.grade,
    )


def _damage(event_index: EventIndex, blow: p.Hurt) -> Damage:
    after = event_index.by_seq.get(blow.seq + 1)
    health = after if isinstance(after, p.HealthSet) else None
    return Damage(
        seq=blow.seq,
        combatant=blow.combatant,
        name=event_index.names_at(blow.seq)(blow.combatant),
        by=blow.by,
        weapon=blow.weapon,
        part=blow.part,
        faces=event_index.damage_faces(blow),
        rolled=blow.rolled,
        terms=_terms(event_index, blow.terms),
        amount=blow.amount,
        bruises=blow.bruises,
        rule=_citation(event_index, blow.rule),
        hp_before=health.hp_before if health else None,
        hp_after=health.hp if health else None,
    )


def _terms(event_index: EventIndex, modifiers: Iterable[Modifier]) -> list[Term]:
    cited = ((modifier, _citation(event_index, modifier.rule)) for modifier in modifiers)
    return [
        Term(
            it.value,
            rule.id,
            it.name or rule.title,
            rule.origin,
            it.by,
            it.by and event_index.actor(it.by),
            it.before_house_rule,
        )
        for it, rule in cited
    ]


def _citation(event_index: EventIndex, id: str) -> Citation:
    """The citation of a rule, even one that a later release added and this one's book lacks."""
    rule = rules_of(event_index.game.name).get(id)
    return Citation(id, rule.title, rule.origin) if rule else Citation(id, id, "ruling")
