"""`clashlog backup`: save the whole store to a file."""

from pathlib import Path

import click

from service.admin.backup import back_up
from service.admin.operator_client import with_store
from service.cli import options
from service.cli.progress import ProgressBar
from service.runtime.local import Unready
from service.runtime.local.folder import DataFolder, replacing


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@options.data_dir
@options.redis_url
@options.redis_cluster
def command(file: Path, folder: DataFolder, redis_url: str | None, redis_cluster: bool) -> None:
    """Save every combat to FILE, whether or not the service is running.

    FILE holds the dice seeds of fights in progress, so keep it from the players.
    """
    if not redis_url and not folder.redis.is_dir():
        raise Unready(
            "no_store", f"There is no store in {folder.path}. Check --data-dir, or pass --redis-url."
        )
    if file.exists() and not file.is_file():
        raise click.BadParameter("It must be an ordinary file.", param_hint="FILE")
    with replacing(file) as draft, ProgressBar("Saving combats") as bar:
        count = with_store(folder, redis_url, redis_cluster, lambda store: back_up(store, draft, bar.update))
    click.echo(f"Combats saved: {count:,}")
