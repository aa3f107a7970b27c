"""A report as one HTML page that stands alone."""

from importlib.resources import files
from xml.etree.ElementTree import Element

from projections.audit.contests import AuditedMark, Contest
from projections.audit.standings import Standing
from projections.audit.story import house_rule_note, words
from service.replay import report as r
from service.runtime.html import add, document, new_page


def render(report: r.Report) -> str:
    """The report as an HTML document."""
    page, main = new_page(report.title, files(__package__).joinpath("page.css").read_text("utf-8"))
    header = add(main, "header")
    add(header, "h1", text=report.title)
    add(header, "p", "quiet", report.subtitle)
    for chapter in report.chapters:
        _chapter(add(main, "article"), chapter)
    if report.rules:
        _rules(add(main, "article"), report)
    add(main, "footer", "quiet", report.colophon)
    return document(page)


def _chapter(article: Element, chapter: r.Chapter) -> None:
    add(article, "h2", text=chapter.title)
    for dispute in chapter.disputes:
        aside = add(article, "aside", "dispute")
        add(aside, "h3", text=r.dispute_heading(dispute))
        for text in r.dispute_lines(dispute):
            add(aside, "p", text=text)
    for section in chapter.sections:
        _section(add(article, "section", "voided" if section.undo else ""), section)
    if chapter.standings:
        table = add(article, "table", "standings")
        headings = add(table, "tr")
        for heading in ("Fighter", "Side", "HP", "Took", "Conditions"):
            add(headings, "th", text=heading)
        for fighter in chapter.standings:
            _standing(add(table, "tr"), fighter)


def _section(element: Element, section: r.Section) -> None:
    heading = add(element, "h3", text=section.title)
    if section.undo:
        add(heading, "span", "note", r.voided_note(section.undo))
    contests = {contest.seq: contest for contest in section.phase.contests}
    in_cards = {mark.roll for contest in contests.values() for mark in contest.marks}
    story = add(element, "ul", "story")
    for line in section.lines:
        if line.seq in contests:
            _card(add(story, "li", "card"), contests[line.seq], line.text)
        elif line.seq not in in_cards or line.seq in section.notes:
            item = add(story, "li", f"{line.type} struck" if line.voided else line.type, line.text)
            for note in section.notes.get(line.seq, ()):
                add(item, "span", "note", note)


def _card(card: Element, contest: Contest, verdict: str) -> None:
    card.set("id", f"contest-{contest.id}")
    top = add(card, "p", "top")
    add(top, "span", "quiet", f"Contest {contest.id}: {words(contest.kind)}")
    add(top, "span", "outcome hit" if contest.damage else "outcome", contest.headline)
    marks = add(card, "div", "marks")
    for mark in contest.marks:
        won = mark.combatant == contest.winner and mark.grade not in ("failure", "fumble")
        _mark(add(marks, "div", "mark won" if won else "mark"), mark, contest)
    add(card, "p", "verdict", verdict)


def _mark(box: Element, mark: AuditedMark, contest: Contest) -> None:
    add(box, "h4", text=f"{mark.name}: {words(mark.purpose)}")
    table = add(box, "table")
    roll = next((roll for roll in contest.rolls if roll.seq == mark.roll), None)
    rows = [("rolled", roll.breakdown)] if roll and roll.breakdown else []
    if mark.base or not rows:
        rows.append((words(mark.skill or "base"), str(mark.base)))
    for term in mark.modifiers:
        asserted = f", asserted by {term.by_name}" if term.by_name else ""
        note = house_rule_note(term.before_house_rule)
        rows.append((f"{term.title} ({term.rule}{note}{asserted})", f"{term.value:+}"))
    if mark.modifiers:
        rows.append(("effective", str(mark.effective)))
    for label, figure in rows:
        row = add(table, "tr")
        add(row, "td", text=label)
        add(row, "td", "figure", figure)
    result = add(box, "p", "result")
    for face in mark.faces:
        add(result, "span", "die", str(face))
    add(result, "span", text=", ".join(filter(None, (mark.grade, f"counts as {mark.value}"))))
    if roll:
        amended = f", amended from {'+'.join(map(str, roll.amends.faces))}" if roll.amends else ""
        add(result, "span", "quiet source", f"{roll.source} dice{amended}")


def _standing(row: Element, fighter: Standing) -> None:
    add(row, "td", text=fighter.name)
    add(row, "td", text=fighter.side)
    health = add(row, "td", text=r.hit_points(fighter))
    if fighter.hp is not None and fighter.max_hp:
        bar = add(add(health, "span", "bar"), "span")
        bar.set("style", f"width:{100 * fighter.hp // fighter.max_hp}%")
    add(row, "td", text=str(fighter.taken))
    add(row, "td", text=r.conditions(fighter))


def _rules(article: Element, report: r.Report) -> None:
    add(article, "h2", text="Rules cited")
    rules = add(article, "dl")
    for rule in report.rules:
        term = add(rules, "dt", text=f"{rule.id}: {rule.title}")
        add(term, "span", "note", f"from {r.ORIGINS[rule.origin]}")
        add(rules, "dd", text=rule.text)
