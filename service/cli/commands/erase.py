"""`clashlog erase`: delete one combat for good."""

import click

from service.admin.operator_client import OperatorClient
from service.cli import options
from service.runtime.local.folder import DataFolder


@click.command("erase")
@click.argument("combat", type=options.combat_id)
@options.url
@options.data_dir
@click.confirmation_option(prompt="Erase this combat for good?", help="Do not ask first.")
def command(combat: str, url: str, folder: DataFolder) -> None:
    """Erase one combat, with its tokens and seeds.

    The key is CLASHLOG_API_KEY, or else the data folder's. An `open` key erases only what it opened.
    """
    removed = OperatorClient(url, folder).call("POST", "/v1/erasures", json={"combat": combat}).json()
    click.echo(f"Erased combat {combat}, of {removed['seq']:,} events.")
