"""`clashlog import`: send exported logs to a running service."""

import gzip
from collections.abc import Iterator
from pathlib import Path

import click
import httpx

from events.log.files import export
from events.log.files.jsonlines import GZIP
from events.log.values import kind_of
from events.refusal import Refusal
from service.cli import options
from service.cli.progress import ProgressBar
from service.runtime.client import client_for
from service.runtime.terminal import printable

_OUTCOMES = {"imported": "imported", "extended": "extended", "unchanged": "already there"}
# The service verifies a whole log before it answers.
_TIMEOUT_SECONDS = 600


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@options.url
@options.key(required=True, help="The operator key, or an `open` key.")
@click.option("--opened-by", metavar="ID", help="The `open` key that is to own the combats.")
def command(paths: tuple[Path, ...], url: str, key: str, opened_by: str | None) -> None:
    """Import full exports into the service at URL. A folder stands for the .jsonl files in it.

    Each file goes in whole or not at all, and one that is refused does not stop the others.
    """
    files = list(_files_in(paths))
    refused = 0
    try:
        with client_for(url, key, seconds=_TIMEOUT_SECONDS) as service, ProgressBar("Importing") as bar:
            for file in bar.track(files):
                try:
                    bar.echo(printable(f"{file}: {_send(service, file, opened_by)}"))
                except Refusal as refusal:
                    bar.echo(printable(f"{file}: refused. {refusal.detail}"), err=True)
                    refused += 1
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise click.ClickException(printable(f"The service at --url does not answer: {error}")) from None
    if refused:
        raise click.ClickException(f"{refused} of {len(files)} refused.")


def _files_in(paths: tuple[Path, ...]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
        elif logs := sorted(file for file in path.rglob("*") if file.name.lower().endswith(export.SUFFIXES)):
            yield from logs
        else:
            raise click.BadParameter(printable(f"There is no .jsonl file in {path}."), param_hint="PATHS")


def _send(service: httpx.Client, file: Path, opened_by: str | None) -> str:
    data = export.contents_of(file)
    packed = data if data.startswith(GZIP) else gzip.compress(data, 1)
    answer = service.post(
        "/v1/imports",
        content=packed,
        params={} if opened_by is None else {"opened_by": opened_by},
        headers={"Content-Type": "application/octet-stream"},
    )
    try:
        body = answer.json()
        if answer.is_success:
            return f"{_OUTCOMES[body['outcome']]}: {kind_of(body['id'])} {body['id']}, {body['seq']} events"
        refusal = Refusal(body["code"], body["detail"])
    except (ValueError, KeyError, TypeError):
        detail = f"What answers at --url ({answer.status_code}) does not look like a Clashlog service."
        raise click.ClickException(detail) from None
    if refusal.code in ("unauthorised", "forbidden"):
        raise click.ClickException(printable(f"The service refuses the key: {refusal.detail}"))
    raise refusal
