"""`clashlog keys`: issue, list, limit, reissue and revoke `open` and `read` keys."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import quote

import click

from service.admin.operator_client import OperatorClient
from service.cli import options
from service.runtime.local.folder import DataFolder
from service.runtime.terminal import printable

_QUOTAS = {
    "combats": "The most combats that it may have in the store.",
    "campaigns": "The most campaigns that it may have in the store.",
    "events": "The most events in each of its logs.",
}


def _as_operator(function: Callable[..., None]) -> Callable[..., None]:
    """Give a subcommand the options that find the service, and an `OperatorClient` in their place."""

    @options.url
    @options.data_dir
    @wraps(function)
    def run(url: str, folder: DataFolder, **arguments: Any) -> None:
        function(OperatorClient(url, folder), **arguments)

    return run


def _with_quotas(function: Callable[..., None]) -> Callable[..., None]:
    for name, help in reversed(_QUOTAS.items()):
        function = click.option(f"--{name}", type=int, metavar="N", help=help)(function)
    return function


def _path(id: str) -> str:
    return f"/v1/keys/{quote(id, safe='')}"


def _line(key: dict[str, Any]) -> str:
    """A key as `GET /v1/keys/{key}` gives it, in one line."""
    if key["scope"] == "open":
        quotas = ", ".join(f"{most:,} {name}" for name, most in key["quotas"].items() if most is not None)
        reach = f"combats: {key['combats']:,}; campaigns: {key['campaigns']:,}; quotas: {quotas or 'none'}"
    elif "opened_by" in key:
        reach = f"reads what {key['opened_by']} opened"
    elif "campaign" in key:
        reach = f"reads {key['campaign']}"
    else:
        reach = "reads everything"
    return printable(f"{key['id']}  {key['scope']}  {key['name']}  ({reach})")


def _show_token(key: dict[str, Any]) -> None:
    click.echo(key["token"])
    click.echo(f"That is the token of key {key['id']}. It is not shown again.", err=True)


@click.group("keys")
def command() -> None:
    """Manage the `open` and `read` keys of a running service.

    The operator key is CLASHLOG_API_KEY, or else the data folder's.
    """


@command.command("list")
@_as_operator
def list_keys(operator: OperatorClient) -> None:
    """List the keys in force, with their quotas and limits."""
    for key in operator.call("GET", "/v1/keys").json()["items"]:
        click.echo(_line(operator.call("GET", _path(key["id"])).json()))


@command.command()
@click.argument("scope", type=click.Choice(["open", "read"]))
@click.argument("name")
@_with_quotas
@click.option("--opened-by", metavar="ID", help="Limit a `read` key to what this `open` key opened.")
@click.option("--campaign", metavar="ID", help="Limit a `read` key to this campaign and its fights.")
@_as_operator
def issue(operator: OperatorClient, scope: str, name: str, **limits: Any) -> None:
    """Issue a key, and print its token."""
    quotas = {quota: limits.pop(quota) for quota in _QUOTAS}
    request = {"name": name, "scope": scope, "quotas": quotas, **limits}
    _show_token(operator.call("POST", "/v1/keys", json=request).json())


@command.command()
@click.argument("id")
@_with_quotas
@click.option("--lift", type=click.Choice(list(_QUOTAS)), multiple=True, help="Take this quota away.")
@_as_operator
def limit(operator: OperatorClient, id: str, lift: tuple[str, ...], **given: int | None) -> None:
    """Change an `open` key's quotas. Those that are not named stay."""
    quotas = operator.call("GET", _path(id)).json()["quotas"] | dict.fromkeys(lift)
    quotas |= {name: most for name, most in given.items() if most is not None}
    click.echo(_line(operator.call("PATCH", _path(id), json={"quotas": quotas}).json()))


@command.command()
@click.argument("id")
@_as_operator
def reissue(operator: OperatorClient, id: str) -> None:
    """Replace a key's token, and print the new one. The key keeps what it opened."""
    _show_token(operator.call("POST", f"{_path(id)}/reissue").json())


@command.command()
@click.argument("id")
@_as_operator
def revoke(operator: OperatorClient, id: str) -> None:
    """Revoke a key. The combats that it opened go on."""
    key = operator.call("DELETE", _path(id)).json()
    click.echo(printable(f"Revoked key {key['id']}, {key['name']}."))
