"""The content of a fight's report, which the text, Markdown and HTML renderers share."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction

from msgspec import Struct

from events.log.files.export import Log
from events.log.table import Forked, Opened, Retitled
from events.log.values import GM
from events.refusal import Missing
from projections.audit.contests import AuditedMark, Contest
from projections.audit.disputes import DisputeRecord
from projections.audit.event_index import EventIndex, Voiding
from projections.audit.free_rolls import FreeRoll, Replacements, free_rolls
from projections.audit.rounds import Phase, Round, rounds
from projections.audit.standings import Standing, standings
from projections.audit.story import Line, house_rule_note, words
from projections.book import Rule
from projections.game import rules_of
from rules.odds.free_rolls import with_chances

ORIGINS = {"book": "the book", "parent": "the parent game", "ruling": "a Clashlog ruling"}


class Section(Struct, frozen=True):
    """One phase of a round. `undo` is the undo that voided it, if any. `notes` are by a line's seq.

    Its `lines` are the phase's, with each contest's together.
    """

    title: str
    phase: Phase
    lines: list[Line]
    undo: Voiding | None
    notes: dict[int, list[str]]


class Chapter(Struct, frozen=True):
    """A round. Its sections are in the order in which they were played, voided ones among them."""

    title: str
    sections: list[Section]
    disputes: list[DisputeRecord]
    standings: list[Standing]


class Report(Struct, frozen=True):
    """A whole report: a chapter for each round, the rules that were cited, and a closing line."""

    title: str
    subtitle: str
    chapters: list[Chapter]
    rules: list[Rule]
    colophon: str


def report_on(log: Log, round: int | None = None) -> Report:
    """The report on a log, or on one round of it."""
    event_index = EventIndex(log.events)
    played = rounds(event_index)
    if round is not None:
        last = played[-1].round
        played = [it for it in played if it.round == round]
        if not played:
            known = f"it ends with round {last}" if last else "the fight had not started"
            raise Missing("unknown_round", f"The log has no round {round}; {known}.")
    after = dict(standings(event_index))
    header = log.header
    viewer = "the game master" if header.view == GM else event_index.actor(header.view)
    audited = free_rolls(event_index, log.events, Replacements(log.events))
    rolls = {roll.revealed_at or roll.seq: roll for roll in audited}
    chapters = [_chapter(it, after.get(it.round, []), rolls) for it in played]
    cited = {id for chapter in chapters for section in chapter.sections for id in _rules_in(section.phase)}
    return Report(
        title=next(
            event.name for event in reversed(log.events) if isinstance(event, Opened | Forked | Retitled)
        ),
        subtitle=f"{event_index.game.book.title}, as {viewer} saw it",
        chapters=chapters,
        rules=[rule for id, rule in rules_of(event_index.game.name).items() if id in cited],
        colophon=f"Combat {header.combat}, {header.events} events, receipt {header.head}",
    )


def _chapter(round: Round, after: list[Standing], rolls: Mapping[int, FreeRoll]) -> Chapter:
    def section(phase: Phase, undo: Voiding | None) -> Section:
        notes = {contest.seq: list(_footnotes(contest)) for contest in phase.contests}
        notes |= {line.seq: list(_roll_notes(rolls[line.seq])) for line in phase.lines if line.seq in rolls}
        return Section(_title(phase), phase, _by_contest(phase), undo, notes)

    sections = [section(phase, None) for phase in round.phases if phase.lines]
    sections += (section(phase, span.undo) for span in round.voided for phase in span.phases)
    sections.sort(key=lambda section: section.phase.last)
    return Chapter(f"Round {round.round}" if round.round else "Set-up", sections, round.disputes, after)


def _by_contest(phase: Phase) -> list[Line]:
    """A phase's lines, with each contest's rolls before it and its consequences after it.

    A game may settle all of a phase's contests before any blow lands. They are told in the order in which
    their consequences began, so that each fighter's HP still read from first to last.
    """
    place: dict[int, tuple[int, ...]] = {}
    for contest in phase.contests:
        begins = min((line.seq for line in contest.consequences), default=contest.seq)
        deciding = [*(mark.roll for mark in contest.marks if mark.roll), contest.seq]
        following = sorted([*(it.seq for it in contest.rolls), *(it.seq for it in contest.consequences)])
        for rank, seq in enumerate((*deciding, *following)):
            place.setdefault(seq, (begins, contest.seq, rank))
    return sorted(phase.lines, key=lambda line: place.get(line.seq, (line.seq,)))


def _title(phase: Phase) -> str:
    return f"Phase {phase.phase}" if phase.phase else "Before the fight"


def _rules_in(phase: Phase) -> Iterator[str]:
    """Every word that may be a rule's id. A fixed figure's modifiers are in no sentence."""
    for line in phase.lines:
        yield from re.findall(r"\w+", line.text)
    yield from (term.rule for contest in phase.contests for mark in contest.marks for term in mark.modifiers)


# Phrases that every format uses


def voided_note(undo: Voiding) -> str:
    return f"voided by {undo.by_name}" + (f": “{undo.reason}”" if undo.reason else "")


def dispute_heading(dispute: DisputeRecord) -> str:
    subject = f"contest {dispute.contest}" if dispute.contest else "the round"
    if dispute.roll:
        subject = f"free roll {dispute.roll}"
    return f"Dispute {dispute.id}: {dispute.by_name} on {subject}"


def dispute_lines(dispute: DisputeRecord) -> list[str]:
    ruling = dispute.ruling
    if ruling is None:
        return [f"“{dispute.note}”", "Not yet ruled on."]
    verdict = f"Ruling: {ruling.verdict}." + (f" “{ruling.note}”" if ruling.note else "")
    followed = (line.text + (" (since voided)" if line.voided else "") for line in ruling.followed)
    return [f"“{dispute.note}”", verdict, *followed]


def _footnotes(contest: Contest) -> Iterator[str]:
    """Notes on what a contest's sentences leave out: unrolled figures, and who asserted a modifier."""
    for mark in contest.marks:
        if mark.roll is None and mark.modifiers:
            yield f"{mark.name}'s {words(mark.purpose)}: {_working(mark)}, counting as {mark.value}."
        for term in mark.modifiers:
            if term.by_name:
                yield f"{mark.name}'s {term.value:+} ({term.title}) was asserted by {term.by_name}."


def _roll_notes(roll: FreeRoll) -> Iterator[str]:
    """Notes on a free roll: its odds, and what took its place if it was undone."""
    odds = with_chances(roll).odds or {}
    if "success" in odds:
        yield f"The chance of success was {_percent(odds['success'])}."
    elif "at_least" in odds and roll.dice:
        yield f"The chance of at least {roll.total} was {_percent(odds['at_least'])}."
    if roll.voided:
        yield f"In its place: {'; '.join(map(str, roll.replaced_by)) or 'nothing'}."


def _percent(fraction: str) -> str:
    chance = Fraction(fraction)
    if 0 < chance < 0.001 or 0.999 < chance < 1:
        return "under 0.1%" if chance < 0.5 else "over 99.9%"
    return f"{float(chance):.1%}"


def _working(mark: AuditedMark) -> str:
    terms = (
        f"{term.value:+} ({term.title}, {term.rule}{house_rule_note(term.before_house_rule)})"
        for term in mark.modifiers
    )
    return " ".join((f"{words(mark.skill or 'base')} {mark.base}", *terms))


def hit_points(fighter: Standing) -> str:
    if fighter.hp is None:
        return "?"
    return f"{fighter.hp}/{fighter.max_hp}" if fighter.max_hp else str(fighter.hp)


def conditions(fighter: Standing) -> str:
    return ", ".join(
        (*map(words, fighter.conditions), *fighter.effects.values(), *["hidden"] * fighter.hidden)
    )
