"""`clashlog restore`: put a backup's combats back into the store."""

from pathlib import Path

import click

from service.admin.backup import check, restore
from service.admin.operator_client import with_store
from service.cli import options
from service.cli.progress import ProgressBar
from service.runtime.local.folder import DataFolder


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@options.data_dir
@options.redis_url
@options.redis_cluster
@click.option("--check", "only_check", is_flag=True, help="Only check that FILE is whole.")
def command(
    file: Path, folder: DataFolder, redis_url: str | None, redis_cluster: bool, only_check: bool
) -> None:
    """Put back the combats of a backup.

    FILE is checked to its end before anything is written. A combat that is in the store is left as it is.
    """
    if not file.is_file():
        raise click.BadParameter("It is read twice, so it must be an ordinary file.", param_hint="FILE")
    with ProgressBar("Checking combats") as bar:
        count = check(file, bar.update)
    if only_check:
        click.echo(f"The backup is whole. Combats: {count:,}")
        return
    with ProgressBar("Restoring combats", count) as bar:
        outcome = with_store(folder, redis_url, redis_cluster, lambda store: restore(store, file, bar.update))
    click.echo(f"Combats restored: {outcome.restored:,}. Already there: {outcome.already_there:,}.")
