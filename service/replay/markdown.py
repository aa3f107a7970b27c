"""A report in Markdown, for a forum or a chat."""

import re
from collections.abc import Iterator

from service.replay import report as r
from service.runtime.terminal import printable

# Markup anywhere, what would become a link, and what opens a block at the start of a line.
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&@$]|:(?=//)|(?<=www)\.|^[-+=]")
_NUMBERED = re.compile(r"^(\d+)([.)])")


def render(report: r.Report) -> str:
    """The report as Markdown, in which users' text stays text."""
    return "\n\n".join(_blocks(report)) + "\n"


def _escaped(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", printable(text).strip()))


def _blocks(report: r.Report) -> Iterator[str]:
    yield f"# {_escaped(report.title)}"
    yield _escaped(report.subtitle)
    for chapter in report.chapters:
        yield f"## {chapter.title}"
        for section in chapter.sections:
            note = f" ({_escaped(r.voided_note(section.undo))})" if section.undo else ""
            yield f"### {section.title}{note}"
            yield "\n".join(_items(section))
        for dispute in chapter.disputes:
            yield f"### {_escaped(r.dispute_heading(dispute))}"
            yield "\n".join(f"- {_escaped(text)}" for text in r.dispute_lines(dispute))
        if chapter.standings:
            yield "\n".join(_table(chapter))
    if report.rules:
        yield "## Rules cited"
        yield "\n".join(
            f"- {it.id}: {_escaped(it.title)}, from {r.ORIGINS[it.origin]}" for it in report.rules
        )
    yield _escaped(report.colophon)


def _items(section: r.Section) -> Iterator[str]:
    headlines = {contest.seq: contest.headline for contest in section.phase.contests}
    for line in section.lines:
        text = _escaped(line.text)
        if line.seq in headlines:
            text = f"**Contest {line.seq}: {_escaped(headlines[line.seq])}.** {text}"
        yield f"- ~~{text}~~" if line.voided else f"- {text}"
        yield from (f"  - {_escaped(note)}" for note in section.notes.get(line.seq, ()))


def _table(chapter: r.Chapter) -> Iterator[str]:
    yield "| Fighter | Side | HP | Damage taken | Conditions |"
    yield "|---|---|--:|--:|---|"
    for it in chapter.standings:
        cells = (it.name, it.side, r.hit_points(it), str(it.taken), r.conditions(it))
        yield f"| {' | '.join(map(_escaped, cells))} |"
