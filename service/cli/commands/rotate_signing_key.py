"""`clashlog rotate-signing-key`: have a running service sign its checkpoints with a new key."""

import click

from service.admin.operator_client import OperatorClient
from service.cli import options
from service.runtime.local.folder import DataFolder


@click.command("rotate-signing-key")
@options.url
@options.data_dir
def command(url: str, folder: DataFolder) -> None:
    """Replace the key that signs checkpoints.

    Prints the new public key, which every worker uses at once. Earlier checkpoints stay valid.
    """
    click.echo(OperatorClient(url, folder).call("POST", "/v1/signing-keys").json()["key"])
