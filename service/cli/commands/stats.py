"""`clashlog stats`: ready answers about play, or your own SQL."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from decimal import Decimal
from pathlib import Path
from textwrap import wrap
from typing import Any

import click
import msgspec
from click.core import ParameterSource
from rich.cells import cell_len

from events.reading import suggestion
from service.analytics.answers import ANSWERS
from service.analytics.database import Database, Records, Scope
from service.analytics.exporting import export_tables
from service.analytics.report import render
from service.analytics.sources import MANIFEST
from service.cli.progress import ProgressBar
from service.cli.sources import fail_if_refused, logs_from, reading, refuse_url, source_options
from service.runtime.terminal import encodable, printable, printable_json

CHART_LINES = 10


@click.command("stats")
@source_options
@click.option("--only", type=click.Choice(list(ANSWERS)), multiple=True, help="Give just these answers.")
@click.option("--sql", metavar="QUERY", help="Run this DuckDB query in place of the ready answers.")
@click.option(
    "--report",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Write the answers to this file, as one HTML page with charts.",
)
@click.option("--tag", "tags", multiple=True, help="Only combats with this tag; if repeated, with all.")
@click.option("--include-voided", "voided", is_flag=True, help="Count play that was undone.")
@click.option("--include-demo", "demo", is_flag=True, help="Count combats tagged `demo`.")
@click.option(
    "--include-inherited", "inherited", is_flag=True, help="Count what forks took from their origins."
)
@click.option(
    "--limit",
    type=click.IntRange(1),
    default=20,
    show_default=True,
    help=f"Lines printed of a ready answer. In a chart, {CHART_LINES} unless it is given.",
)
@click.option("--json", "as_json", is_flag=True, help="Print every row, as JSON.")
def command(
    paths: tuple[Path, ...],
    url: str,
    key: str | None,
    only: tuple[str, ...],
    sql: str | None,
    report: Path | None,
    limit: int,
    as_json: bool,
    **scope: Any,
) -> None:
    """Analyse play: a folder that `export` wrote, exported logs, or the service at URL."""
    if sql is not None and not sql.strip():
        raise click.BadParameter("The query is empty.", param_hint="--sql")
    if only and sql is not None:
        raise click.UsageError("Give --only or --sql, not both.")
    if report and (only or sql or as_json):
        raise click.UsageError("--report writes the whole page, so it takes no --only, --sql or --json.")
    if report:
        _require_place_for(report)
    progress = None
    with ExitStack() as stack:
        if any((path / MANIFEST).is_file() for path in paths):
            if len(paths) > 1:
                raise click.UsageError("A folder of tables is analysed on its own.")
            refuse_url()
            folder = paths[0]
        else:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="clashlog-stats-")))
            with reading() as progress:
                export_tables(logs_from(paths, url, key, progress), folder, progress)
            if not progress.written:
                fail_if_refused(progress)
        database = stack.enter_context(closing(Database(folder, Scope(**scope))))
        notes = list(_notes(database, Scope(**scope)))
        if report:
            source = click.get_current_context().get_parameter_source("limit")
            lines = CHART_LINES if source is ParameterSource.DEFAULT else limit
            page = render(database, _answers(database, ()), lines, [_in_words(Scope(**scope)), *notes])
            report.write_text(page, "utf-8")
            click.echo(encodable(printable(f"Wrote {report}.")))
        elif sql is None:
            answers = _answers(database, only)
            click.echo(_json(answers) if as_json else _text(_printed(answers, limit)))
        else:
            with ProgressBar("Running the query"):
                found = _json(database.records(sql)) if as_json else _text(_grid(*database.query(sql)))
            click.echo(found)
        for note in notes:
            click.echo(printable(note), err=True)
    if progress:
        fail_if_refused(progress)


def _answers(database: Database, only: Sequence[str]) -> dict[str, Records]:
    names = list(only or ANSWERS)
    with ProgressBar("Answering", len(names)) as bar:
        return {name: ANSWERS[name].find(database) for name in bar.track(names)}


def _require_place_for(report: Path) -> None:
    """Refuse a missing folder before the work is done, and a file that is no page, such as a log."""
    if not report.parent.is_dir():
        raise click.BadParameter(f"There is no folder {report.parent}.", param_hint="--report")
    if report.is_file() and report.stat().st_size:
        with report.open("rb") as file:
            if file.read(14).lower() != b"<!doctype html":
                raise click.BadParameter(
                    f"{report} is no HTML page, and would be lost.", param_hint="--report"
                )


def _in_words(scope: Scope) -> str:
    """What is counted, for a reader who did not give the options."""
    tagged = f" Only combats tagged {' and '.join(scope.tags)} are counted." if scope.tags else ""
    return f"Play that was undone is {'counted' if scope.voided else 'left out'}.{tagged}"


def _notes(database: Database, scope: Scope) -> Iterator[str]:
    """Why the answers may hold less than was expected."""
    tags = [tag for (tag,) in database.query("SELECT DISTINCT unnest(tags) FROM all_combats")[1]]
    for tag in scope.tags:
        if tag not in tags:
            yield f"No combat has the tag `{tag}`.{suggestion(tag, tags)}"
    if database.is_old:
        yield "These tables are of an earlier release. Export again for players, campaigns and initiative."
    if "demo" in tags and not scope.demo:
        yield "Demo combats are left out; --include-demo counts them."


def _json(value: object) -> bytes:
    return printable_json(msgspec.json.Encoder(decimal_format="number", enc_hook=str).encode(value))


def _text(lines: Iterator[str]) -> str:
    return encodable("\n".join(lines))


def _printed(answers: dict[str, Records], limit: int) -> Iterator[str]:
    for name, records in answers.items():
        yield click.style(ANSWERS[name].title, bold=True)
        shown = [tuple(record.values()) for record in records[:limit]]
        yield from _grid(list(records[0]), shown) if records else ["None."]
        if len(records) > limit:
            yield f"… and {len(records) - limit:,} more; see --limit."
        if records and (caveat := ANSWERS[name].caveat):
            yield from wrap(caveat, 110)
        verdicts = {record.get("verdict") for record in records}
        if "suspect" in verdicts:
            yield "Warning: a fair die would fall as unevenly as a `suspect` one less than once in 1,000."
        if "too_few" in verdicts:
            yield "Warning: where it says `too_few`, the sample is too small to judge the die."
        yield ""


def _grid(names: Sequence[str], rows: Sequence[Sequence[object]]) -> Iterator[str]:
    """Aligned columns. Nothing is cut off to fit a terminal, and no name is read as markup."""
    lines = [[_cell(value) for value in row] for row in (names, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    numeric = [any(type(row[n]) in (int, float, Decimal) for row in rows) for n in range(len(names))]
    for line in lines:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        cells = zip(line, gaps, numeric, strict=True)
        yield "  ".join(gap + cell if right else cell + gap for cell, gap, right in cells).rstrip()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 0.001 else f"{value:.3f}"
    return "-" if value is None else printable(str(value))
