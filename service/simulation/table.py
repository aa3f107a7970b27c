"""A simulation's report as tables for a terminal."""

from collections import Counter
from collections.abc import Iterator

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from rules.simulation.report import Figures, Rate, Report
from service.runtime.terminal import printable


def rendered(report: Report) -> Iterator[RenderableType]:
    """The report's headings and tables, for a Rich console to print."""
    yield Text(f"{report.runs:,} runs, seed {report.seed}. Ranges are {report.confidence:.0%} intervals.")
    yield from _scenario(report.baseline, "", report.max_rounds)
    if report.variant:
        yield from _scenario(report.variant, "Variant: ", report.max_rounds)
        yield Text("Under each rate is its change in points. * marks one that is beyond chance.")


def _scenario(figures: Figures, prefix: str, max_rounds: int) -> Iterator[RenderableType]:
    yield Text(f"\n{prefix}{printable(figures.name)} ({figures.ruleset})", style="bold")
    sides = _table("Side", "Wins", "Someone falls", "Someone dies")
    for side in figures.sides:
        sides.add_row(Text(printable(side.side)), *map(_cell, (side.wins, side.any_falls, side.any_dies)))
    for label, rate in (("nobody left", figures.draw), (f"cut off at {max_rounds} rounds", figures.cut_off)):
        if rate.count:
            sides.add_row(Text(f"({label})", style="italic"), _cell(rate))
    yield sides
    fighters = _table("Fighter", "Falls", "Dies", "Mean HP left")
    names = Counter(fighter.name for fighter in figures.fighters)
    for fighter in figures.fighters:
        name = Text(printable(fighter.name + f" ({fighter.id})" * (names[fighter.name] > 1)))
        hp = f"{fighter.mean_hp:.1f} of {fighter.max_hp}"
        fighters.add_row(name, _cell(fighter.falls), _cell(fighter.dies), hp)
    yield fighters
    if rounds := figures.rounds:
        yield Text(
            f"Rounds: mean {rounds.mean:.1f}, median {rounds.median}, "
            f"nine in ten within {rounds.p90}, longest {rounds.longest}."
        )
    if won := [f"run {s.wins.first_run} for {printable(s.side)}" for s in figures.sides if s.wins.count]:
        yield Text(f"Wins to --export: {', '.join(won)}.")


def _table(first: str, *others: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD)
    table.add_column(first, overflow="fold")
    for heading in others:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _cell(rate: Rate) -> Text:
    cell = Text.assemble(f"{rate.rate:.1%} ", (f"({rate.low * 100:.1f}-{rate.high * 100:.1f})", "dim"))
    if change := rate.change:
        clear = change.low > 0 or change.high < 0
        reach = (change.high - change.low) / 2
        cell.append(
            f"\n{'* ' * clear}{change.rate * 100:+.1f} ±{reach * 100:.1f}", "bold" if clear else "dim"
        )
    return cell
