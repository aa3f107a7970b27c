"""What `export` and `stats` share: logs come from the files named, or else from a service."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from click.core import ParameterSource

from events.refusal import Refusal
from service.analytics.exporting import Progress
from service.analytics.sources import LogRef, from_files
from service.cli import options
from service.cli.progress import ProgressBar
from service.runtime.terminal import printable


def source_options(command: options.Command) -> options.Command:
    """Add the PATHS argument, and the `--url` and `--key` options."""
    paths = click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
    key = options.key(
        help="The operator key, or an `open` or `read` key; or a game master's token, for what it rules.",
    )
    return paths(options.url(key(command)))


def logs_from(paths: tuple[Path, ...], url: str, key: str | None, progress: Progress) -> Iterator[LogRef]:
    """The logs in `paths`, or with no paths those of the service at `url`."""
    if paths:
        refuse_url()
        return from_files(paths, progress.refuse)
    if not key:
        raise click.UsageError("Name exported logs, or give the --key of the service at --url.")
    # Only here, since httpx is slow to import, and each of an export's processes would.
    from service.analytics.remote import from_service
    from service.runtime.client import client_for

    return from_service(click.get_current_context().with_resource(client_for(url, key, seconds=120)), key)


def refuse_url() -> None:
    """Refuse a `--url` on the command line, which would be ignored since files are named."""
    if click.get_current_context().get_parameter_source("url") is ParameterSource.COMMANDLINE:
        raise click.UsageError("Give files or --url, not both.")


@contextmanager
def reading() -> Iterator[Progress]:
    """An export's counts. During the block they are shown as a bar, and each refused log is named."""
    with ProgressBar("Reading logs") as bar:

        def name(place: str, refusal: Refusal) -> None:
            bar.echo(printable(f"{place}: left out. {refusal.detail}"), err=True)

        yield Progress(name, bar.update)


def fail_if_refused(progress: Progress) -> None:
    if progress.refused:
        raise click.ClickException(f"{progress.refused:,} could not be read.")
