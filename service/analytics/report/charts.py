"""The report's charts. Each prints its figures too, so nothing rests on colour or on a pointer."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import NamedTuple
from xml.etree.ElementTree import Element

from service.runtime.html import add

_MAX_LABELLED_FACES = 20


class Line(NamedTuple):
    """One line of a chart: a `value`, printed as `text`, with a range from `low` to `high`."""

    label: str
    sample: str
    value: float
    text: str
    low: float = 0
    high: float = 0
    interval: str | None = None


class Cell(NamedTuple):
    """One rate of a matrix, with its interval and sample in words. A `faint` one rests on little."""

    rate: float
    interval: str
    sample: str
    faint: bool


def figure(parent: Element, title: str, explanation: str) -> Element:
    """A titled frame for one chart."""
    frame = add(parent, "figure")
    caption = add(frame, "figcaption")
    add(caption, "h3", text=title)
    add(caption, "p", "quiet", explanation)
    return frame


def bars(frame: Element, lines: Sequence[Line], axis: str) -> None:
    """Amounts, as bars from 0."""
    most = 2 * _round_up(max(line.value for line in lines) / 2)

    def draw(plot: Element, line: Line) -> None:
        _span(plot, "amount", 0, line.value / most, height=14)

    _lines(frame, lines, draw, ("0", f"{most // 2:,}", f"{most:,}"), axis)


def rates(frame: Element, lines: Sequence[Line], axis: str) -> None:
    """Rates, as dots on their intervals."""

    def draw(plot: Element, line: Line) -> None:
        _span(plot, "interval", line.low, line.high, height=8)
        add(plot, "circle", cx=_percent(line.value), cy="14", r="5")

    _lines(frame, lines, draw, ("0%", "50%", "100%"), axis)


def deviations(frame: Element, lines: Sequence[Line], axis: str) -> None:
    """Amounts on either side of 0, each over the band that chance would keep it in."""
    most = _round_up(max(max(abs(line.value), line.high) for line in lines))

    def draw(plot: Element, line: Line) -> None:
        low, high, value = ((it / most + 1) / 2 for it in (line.low, line.high, line.value))
        _span(plot, "band", low, high, height=22)
        _span(plot, "gain" if line.value > 0 else "loss", *sorted((0.5, value)), height=10)

    _lines(frame, lines, draw, (f"−{most:,}", "0", f"+{most:,}"), axis)


def _lines(
    frame: Element,
    lines: Sequence[Line],
    draw: Callable[[Element, Line], None],
    ticks: Sequence[str],
    axis: str,
) -> None:
    chart = add(frame, "div", "lines")
    for line in lines:
        label = add(chart, "div", "label")
        add(label, "bdi", text=line.label)
        add(label, "small", "quiet", line.sample)
        plot = add(chart, "svg", height="28", **{"aria-hidden": "true"})
        for x in ("0%", "50%", "100%"):
            add(plot, "line", "grid", x1=x, x2=x, y1="0", y2="28")
        draw(plot, line)
        value = add(chart, "div", "value", line.text)
        if line.interval:
            add(value, "small", "quiet", line.interval)
    scale = add(chart, "div", "scale quiet")
    for tick in ticks:
        add(scale, "span", text=tick)
    add(scale, "span", "axis", axis)


def _span(plot: Element, kind: str, start: float, end: float, *, height: int) -> None:
    size = {"width": _percent(end - start), "height": str(height)}
    add(plot, "rect", kind, x=_percent(start), y=str(14 - height // 2), rx="3", **size)


def matrix(frame: Element, cells: Mapping[tuple[str, str], Cell], corner: str) -> None:
    """Rates by row and column, shaded by size. Both come in the order in which `cells` first has them."""
    rows, columns = (list(dict.fromkeys(pair[side] for pair in cells)) for side in (0, 1))
    table = add(add(frame, "div", "wide", tabindex="0"), "table", "matrix")
    headings = add(table, "tr")
    add(headings, "td", "quiet", corner)
    for column in columns:
        add(headings, "th", text=column, scope="col")
    for row in rows:
        line = add(table, "tr")
        add(line, "th", text=row, scope="row")
        for column in columns:
            box = add(line, "td")
            if cell := cells.get((row, column)):
                box.attrib |= {"class": "faint"} if cell.faint else {"style": f"--rate:{cell.rate:.2f}"}
                add(box, "b", text=f"{cell.rate:.0%}")
                add(box, "small", text=cell.interval)
                add(box, "small", text=cell.sample)


def histogram(frame: Element, counts: Sequence[int]) -> None:
    """How often each face came up, with a line at what a fair die gives."""
    most, sides = max(counts), len(counts)
    description = f"Throws of each face from 1 to {sides}: {', '.join(map(str, counts))}"
    plot = add(frame, "svg", "histogram", height="150", role="img", **{"aria-label": description})
    for index, count in enumerate(counts):
        height, middle = 100 * count / most, _percent((index + 0.5) / sides)
        size = {"width": _percent(0.8 / sides), "height": f"{height:.1f}"}
        bar = add(plot, "rect", "amount", x=_percent((index + 0.1) / sides), y=f"{116 - height:.1f}", **size)
        add(bar, "title", text=f"Throws of {index + 1}: {count:,}")
        if sides <= _MAX_LABELLED_FACES or index == 0 or (index + 1) % (sides // 5) == 0:
            add(plot, "text", text=str(index + 1), x=middle, y="130")
        if index == counts.index(most):
            add(plot, "text", text=f"{most:,}", x=middle, y="11")
    fair = sum(counts) / sides
    level = f"{116 - 100 * fair / most:.1f}"
    add(plot, "line", "fair", x1="0", x2="100%", y1=level, y2=level)
    add(
        plot, "text", text=f"Throws by face. Dashed: the {fair:,.1f} that a fair die gives.", x="50%", y="147"
    )


def _round_up(number: float) -> int:
    """A round number for the end of an axis: at least 1, and a multiple of half its power of ten."""
    step = max(1, int(10 ** (len(str(ceil(number))) - 1)) // 2)
    return max(1, ceil(number / step)) * step


def _percent(share: float) -> str:
    return f"{share:.2%}"
