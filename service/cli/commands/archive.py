"""`clashlog archive`: move closed combats out of Redis into files."""

import gzip
from collections.abc import Iterator
from pathlib import Path

import click

from events.log.files import export
from events.log.values import is_campaign, kind_of
from events.refusal import Refusal, WrongMoment
from service.admin.operator_client import OperatorClient
from service.cli import options
from service.cli.progress import ProgressBar
from service.runtime.local import Unready
from service.runtime.local.folder import DataFolder, replacing
from service.runtime.terminal import printable


@click.command("archive")
@click.argument("combats", nargs=-1, type=options.combat_id)
@click.option("--all-closed", is_flag=True, help="Archive every closed combat.")
@click.option(
    "--to",
    "destination",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to fill.",
)
@options.url
@options.data_dir
def command(
    combats: tuple[str, ...], all_closed: bool, destination: Path, url: str, folder: DataFolder
) -> None:
    """Move closed combats or campaigns out of Redis, into a file each.

    A combat is dropped only once its file is on disk and has been read back. `clashlog import` brings it
    back. The key is CLASHLOG_API_KEY, or else the data folder's. An `open` key archives what it opened.
    """
    if bool(combats) == all_closed:
        raise click.UsageError("Give either combat ids or --all-closed.")
    operator = OperatorClient(url, folder)
    ids = list(dict.fromkeys(combats or _closed(operator)))
    destination.mkdir(parents=True, exist_ok=True)
    kept = 0
    with ProgressBar("Archiving") as bar:
        for id in bar.track(ids):
            try:
                bar.echo(printable(f"{id}: {_archive(operator, id, destination)}"))
            except Unready:
                raise
            except Refusal as refusal:
                bar.echo(printable(f"{id}: {refusal.detail}"), err=True)
                kept += 1
    if kept:
        raise click.ClickException(f"{kept} of {len(ids)} not archived.")
    if not ids:
        click.echo("There is no closed combat.")


def _closed(operator: OperatorClient) -> Iterator[str]:
    query = {"status": "closed"}
    while True:
        page = operator.call("GET", "/v1/combats", params=query).json()
        yield from (options.combat_id(combat["id"]) for combat in page["items"])
        if page["next"] is None:
            return
        query["after"] = page["next"]


def _archive(operator: OperatorClient, id: str, destination: Path) -> Path:
    kind = kind_of(id)
    state = operator.call("GET", f"/v1/{kind}s/{id}").json()
    if not (state["closed"] if is_campaign(id) else state["status"] == "closed"):
        raise WrongMoment("not_closed", f"Only a closed {kind} can be archived. Close it first.")
    log = operator.call("GET", f"/v1/{kind}s/{id}/export").content
    path = destination / f"{id}.jsonl.gz"
    # The same id may have been archived before, and have come back from a backup with another ending.
    if path.exists() and export.load(path).header.head not in {
        entry.hash for entry in export.parse(log).entries
    }:
        raise WrongMoment("archive_differs", f"{path} holds other events. Move it away first.")
    with replacing(path) as file:
        file.write(gzip.compress(log))
    operator.call("POST", "/v1/archivals", json={"combat": id, "receipt": export.load(path).header.head})
    return path
