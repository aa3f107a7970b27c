"""`clashlog erase`: delete one combat for good."""

import click

from events.log.values import is_campaign, kind_of
from service.admin.operator_client import OperatorClient
from service.cli import options
from service.cli.progress import ProgressBar
from service.runtime.local.folder import DataFolder


@click.command("erase")
@click.argument("combat", type=options.combat_id)
@options.url
@options.data_dir
@click.option("--yes", is_flag=True, help="Do not ask first.")
def command(combat: str, url: str, folder: DataFolder, yes: bool) -> None:
    """Erase one combat, or a campaign and all its fights, with their tokens and seeds.

    The key is CLASHLOG_API_KEY, or else the data folder's. An `open` key erases only what it opened.
    """
    if not yes:
        what = "campaign and all its fights" if is_campaign(combat) else "combat"
        click.confirm(f"Erase this {what} for good?", abort=True)
    with ProgressBar("Erasing"):
        removed = OperatorClient(url, folder).call("POST", "/v1/erasures", json={"combat": combat}).json()
    click.echo(f"Erased {kind_of(combat)} {combat}, of {removed['seq']:,} events.")
