"""`clashlog rotate-key`: replace the operator key in the data folder."""

import click

from service.cli import options
from service.runtime.local import Unready, operator_key
from service.runtime.local.folder import DataFolder


@click.command("rotate-key")
@options.data_dir
@click.option("--retire", is_flag=True, help="Make no key, and drop all but the newest.")
def command(folder: DataFolder, retire: bool) -> None:
    """Replace the operator key in the data folder.

    Prints a new key. The old ones work too, until you run this again with --retire.
    Each step takes effect when the service is restarted.
    """
    if operator_key.from_environment():
        detail = f"The operator key comes from {operator_key.VARIABLE}. Set that to NEW,OLD and later to NEW."
        raise Unready("key_in_environment", detail)
    if not folder.key_file.exists():
        raise Unready("no_operator_key", f"There is no operator key in {folder.path}. Check --data-dir.")
    keys = operator_key.kept_in(folder)
    if retire:
        operator_key.keep(folder, keys[:1])
        click.echo(f"Old keys dropped: {len(keys) - 1}. They work until the service is restarted.", err=True)
    else:
        key = operator_key.new_key()
        operator_key.keep(folder, (key, *keys))
        click.echo(key)
        click.echo(
            "Restart the service, move your clients to this key, then run this with --retire.", err=True
        )
