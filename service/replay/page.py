"""A report as one HTML page: no script, and nothing fetched. It is built as a tree, so text stays text."""

from importlib.resources import files
from xml.etree.ElementTree import Element, SubElement, tostring

from projections.audit.contests import AuditedMark, Contest
from projections.audit.standings import Standing
from projections.audit.story import house_rule_note, words
from service.replay import report as r
from service.runtime.terminal import printable

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def render(report: r.Report) -> str:
    """The report as an HTML document."""
    page = Element("html", lang="en")
    head = SubElement(page, "head")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY})
    _add(head, "title", text=report.title)
    SubElement(head, "style").text = files(__package__).joinpath("page.css").read_text("utf-8")
    main = _add(_add(page, "body"), "main")
    header = _add(main, "header")
    _add(header, "h1", text=report.title)
    _add(header, "p", "quiet", report.subtitle)
    for chapter in report.chapters:
        _chapter(_add(main, "article"), chapter)
    if report.rules:
        _rules(_add(main, "article"), report)
    _add(main, "footer", "quiet", report.colophon)
    return f"<!doctype html>\n{tostring(page, encoding='unicode', method='html')}\n"


def _add(parent: Element, tag: str, classes: str = "", text: str | None = None) -> Element:
    element = SubElement(parent, tag, {"class": classes} if classes else {})
    element.text = text and printable(text)
    return element


def _chapter(article: Element, chapter: r.Chapter) -> None:
    _add(article, "h2", text=chapter.title)
    for dispute in chapter.disputes:
        aside = _add(article, "aside", "dispute")
        _add(aside, "h3", text=r.dispute_heading(dispute))
        for text in r.dispute_lines(dispute):
            _add(aside, "p", text=text)
    for section in chapter.sections:
        _section(_add(article, "section", "voided" if section.undo else ""), section)
    if chapter.standings:
        table = _add(article, "table", "standings")
        headings = _add(table, "tr")
        for heading in ("Fighter", "Side", "HP", "Took", "Conditions"):
            _add(headings, "th", text=heading)
        for fighter in chapter.standings:
            _standing(_add(table, "tr"), fighter)


def _section(element: Element, section: r.Section) -> None:
    heading = _add(element, "h3", text=section.title)
    if section.undo:
        _add(heading, "span", "note", r.voided_note(section.undo))
    contests = {contest.seq: contest for contest in section.phase.contests}
    in_cards = {mark.roll for contest in contests.values() for mark in contest.marks}
    story = _add(element, "ul", "story")
    for line in section.lines:
        if line.seq in contests:
            _card(_add(story, "li", "card"), contests[line.seq], line.text)
        elif line.seq not in in_cards or line.seq in section.notes:
            item = _add(story, "li", f"{line.type} struck" if line.voided else line.type, line.text)
            for note in section.notes.get(line.seq, ()):
                _add(item, "span", "note", note)


def _card(card: Element, contest: Contest, verdict: str) -> None:
    card.set("id", f"contest-{contest.id}")
    top = _add(card, "p", "top")
    _add(top, "span", "quiet", f"Contest {contest.id}: {words(contest.kind)}")
    _add(top, "span", "outcome hit" if contest.damage else "outcome", contest.headline)
    marks = _add(card, "div", "marks")
    for mark in contest.marks:
        won = mark.combatant == contest.winner and mark.grade not in ("failure", "fumble")
        _mark(_add(marks, "div", "mark won" if won else "mark"), mark, contest)
    _add(card, "p", "verdict", verdict)


def _mark(box: Element, mark: AuditedMark, contest: Contest) -> None:
    _add(box, "h4", text=f"{mark.name}: {words(mark.purpose)}")
    table = _add(box, "table")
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
        row = _add(table, "tr")
        _add(row, "td", text=label)
        _add(row, "td", "figure", figure)
    result = _add(box, "p", "result")
    for face in mark.faces:
        _add(result, "span", "die", str(face))
    _add(result, "span", text=", ".join(filter(None, (mark.grade, f"counts as {mark.value}"))))
    if roll:
        amended = f", amended from {'+'.join(map(str, roll.amends.faces))}" if roll.amends else ""
        _add(result, "span", "quiet source", f"{roll.source} dice{amended}")


def _standing(row: Element, fighter: Standing) -> None:
    _add(row, "td", text=fighter.name)
    _add(row, "td", text=fighter.side)
    health = _add(row, "td", text=r.hit_points(fighter))
    if fighter.hp is not None and fighter.max_hp:
        bar = _add(_add(health, "span", "bar"), "span")
        bar.set("style", f"width:{100 * fighter.hp // fighter.max_hp}%")
    _add(row, "td", text=str(fighter.taken))
    _add(row, "td", text=r.conditions(fighter))


def _rules(article: Element, report: r.Report) -> None:
    _add(article, "h2", text="Rules cited")
    rules = _add(article, "dl")
    for rule in report.rules:
        term = _add(rules, "dt", text=f"{rule.id}: {rule.title}")
        _add(term, "span", "note", f"from {r.ORIGINS[rule.origin]}")
        _add(rules, "dd", text=rule.text)
