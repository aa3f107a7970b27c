"""`clashlog export`: many combats as tidy tables, or as their logs."""

from pathlib import Path
from typing import get_args

import click

from service.analytics.exporting import Outcome, Progress, export_logs, export_tables
from service.analytics.formats import FORMATS
from service.cli.sources import fail_if_refused, logs_from, reading, source_options
from service.runtime.terminal import printable

SHORTEST_SECRET = 12


@click.command("export")
@source_options
@click.option(
    "--out",
    "-o",
    type=click.Path(file_okay=False, path_type=Path),
    default="clashlog-export",
    show_default=True,
    help="The folder to write, or to refresh.",
)
@click.option(
    "--format",
    type=click.Choice([*FORMATS, "logs"], case_sensitive=False),
    default="parquet",
    show_default=True,
    help="`logs` saves each combat's own log, for `import`, `verify` and `replay`.",
)
@click.option("--spreadsheet", is_flag=True, help="With --format csv: as Excel needs it for names and times.")
@click.option(
    "--pseudonyms",
    "secret",
    metavar="SECRET",
    envvar="CLASHLOG_PSEUDONYMS",
    show_envvar=True,
    help="Replace names and drop free text. The same secret gives the same pseudonyms.",
)
@click.option("--keep", is_flag=True, help="Keep the rows of combats that the source no longer has.")
def command(
    paths: tuple[Path, ...],
    url: str,
    key: str | None,
    out: Path,
    format: str,
    spreadsheet: bool,
    secret: str | None,
    keep: bool,
) -> None:
    """Write tidy tables of the logs in PATHS (files or folders), or of the service at URL.

    Run it again to refresh: only the combats that have changed are read.
    """
    if secret is not None and len(secret) < SHORTEST_SECRET:
        detail = f"A secret of under {SHORTEST_SECRET} characters could be guessed, and the names with it."
        raise click.BadParameter(detail, param_hint="--pseudonyms")
    if secret and format == "logs":
        raise click.UsageError("A log cannot have pseudonyms, since its hashes cover the names.")
    if spreadsheet and format != "csv":
        raise click.UsageError("--spreadsheet needs --format csv.")
    with reading() as progress:
        refs = logs_from(paths, url, key, progress)
        if format == "logs":
            export_logs(refs, out, progress)
        else:
            export_tables(
                refs, out, progress, format=format, spreadsheet=spreadsheet, secret=secret, keep=keep
            )
    click.echo(printable(f"Combats in {out}: {_counted(progress, 'combat')}."))
    if any(kind == "campaign" for kind, _ in progress.counts):
        click.echo(f"Campaigns: {_counted(progress, 'campaign')}.")
    fail_if_refused(progress)


def _counted(progress: Progress, kind: str) -> str:
    return ", ".join(f"{progress.counts[kind, outcome]:,} {outcome}" for outcome in get_args(Outcome))
