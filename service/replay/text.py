"""A report for a terminal. Colour is added here and taken off again by click when there is none."""

from collections.abc import Iterator

from click import style
from rich.cells import cell_len

from service.replay import report as r
from service.runtime.terminal import printable

_COLOURS = {"contested": "cyan", "hurt": "red", "disputed": "yellow", "ruled": "yellow", "undone": "yellow"}


def render(report: r.Report) -> str:
    """The report as lines of text with ANSI colours."""
    return "\n".join(_lines(report)) + "\n"


def _lines(report: r.Report) -> Iterator[str]:
    yield style(printable(report.title), bold=True)
    yield printable(report.subtitle)
    for chapter in report.chapters:
        yield ""
        yield style(chapter.title, bold=True, underline=True)
        for section in chapter.sections:
            yield from _section(section)
        for dispute in chapter.disputes:
            yield style(f"  {printable(r.dispute_heading(dispute))}", fg="yellow", bold=True)
            yield from (f"{'':11}{printable(text)}" for text in r.dispute_lines(dispute))
        yield from _standings(chapter)
    if report.rules:
        yield ""
        yield style("Rules cited", bold=True)
        yield from (f"  {rule.id:4} {rule.title}, from {r.ORIGINS[rule.origin]}" for rule in report.rules)
    yield ""
    yield style(printable(report.colophon), dim=True)


def _section(section: r.Section) -> Iterator[str]:
    note = f" ({printable(r.voided_note(section.undo))})" if section.undo else ""
    yield style(f"  {section.title}{note}", bold=True, dim=bool(note))
    headlines = {contest.seq: f"{contest.headline}. " for contest in section.phase.contests}
    for line in section.lines:
        margin = style(f"{line.seq:8} {'x' if line.voided else ' '} ", dim=True)
        text = headlines.get(line.seq, "") + line.text
        yield margin + style(printable(text), fg=_COLOURS.get(line.type), dim=line.voided)
        yield from (f"{'':13}{printable(note)}" for note in section.notes.get(line.seq, ()))


def _standings(chapter: r.Chapter) -> Iterator[str]:
    if not chapter.standings:
        return
    yield style("  Standing", bold=True)
    labels = [printable(f"{fighter.name}, {fighter.side}") for fighter in chapter.standings]
    width = max(map(cell_len, labels))
    for label, fighter in zip(labels, chapter.standings, strict=True):
        notes = filter(None, (f"took {fighter.taken}" if fighter.taken else "", r.conditions(fighter)))
        padding = " " * (width - cell_len(label))
        yield f"{'':11}{label}{padding} {r.hit_points(fighter):>7} HP  {printable('; '.join(notes))}".rstrip()
