"""`clashlog replay`: an exported fight, blow by blow."""

import sys
from pathlib import Path

import click

from events.log.files import export
from events.log.files.jsonlines import MAX_BYTES
from service.cli.progress import ProgressBar
from service.replay import markdown, page, text
from service.replay.report import report_on

_FORMATS = {"text": text.render, "markdown": markdown.render, "html": page.render}


@click.command("replay")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@click.option("--round", type=click.IntRange(min=0), metavar="N", help="Only this round; 0 is the set-up.")
@click.option("--format", type=click.Choice(list(_FORMATS)), default="text", show_default=True)
def command(file: Path, round: int | None, format: str) -> None:
    """Print an exported fight blow by blow.

    FILE is a game master's or a seat's export, or - for standard input. No server is needed.
    """
    data = sys.stdin.buffer.read(MAX_BYTES + 1) if file == Path("-") else export.contents_of(file)
    with ProgressBar("Reading the log") as bar:
        log = export.parse(data)
        bar.begin("Telling the fight")
        written = _FORMATS[format](report_on(log, round))
    # A page or a post is UTF-8 whatever the locale; a terminal gets what it can show.
    encoding = sys.stdout.encoding if format == "text" else "utf-8"
    encoded = written.encode(encoding, "replace")
    click.echo(encoded.decode(encoding) if format == "text" else encoded, nl=False)
