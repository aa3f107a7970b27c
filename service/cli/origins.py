"""What `export` and `stats` share: logs come from the files named, or else from a service."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import click
import httpx
from click.core import ParameterSource

from events.refusal import Refusal
from service.analytics.exporting import Progress
from service.analytics.sources import Offer, from_files, from_service
from service.cli import options
from service.terminal import printable


def origin_options(command: options.Command) -> options.Command:
    paths = click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
    key = click.option(
        "--key",
        envvar="CLASHLOG_API_KEY",
        show_envvar=True,
        help="The operator key or a `read` key; or a game master's token, for his one combat.",
    )
    return paths(options.url(key(command)))


def offers_from(paths: tuple[Path, ...], url: str, key: str | None, progress: Progress) -> Iterator[Offer]:
    if paths:
        if click.get_current_context().get_parameter_source("url") is ParameterSource.COMMANDLINE:
            raise click.UsageError("Give files or --url, not both.")
        return from_files(paths, progress.refuse)
    if not key or not key.strip():
        raise click.UsageError("Name exported logs, or give the --key of the service at --url.")
    if not (key.strip().isascii() and key.strip().isprintable()):
        raise click.BadParameter("A key is made of visible ASCII characters.", param_hint="--key")
    # httpx alone would let a port over 65535 wrap round, and send the key there.
    with suppress(ValueError, httpx.InvalidURL):
        if httpx.URL(url).host and urlsplit(url).scheme in ("http", "https") and urlsplit(url).port != 0:
            return from_service(url, key.strip())
    raise click.BadParameter("Give the service's address, such as http://127.0.0.1:8000.", param_hint="--url")


def complain(place: str, refusal: Refusal) -> None:
    click.echo(printable(f"{place}: left out. {refusal.detail}"), err=True)


def fail_if_refused(progress: Progress) -> None:
    if progress.refused:
        raise click.ClickException(f"{progress.refused:,} could not be read.")
