"""Options that several commands share."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from events.log.values import LOG_ID
from service.runtime.local.folder import DataFolder, default_folder

Command = Callable[..., Any]


def setting(flag: str, *names: str, **details: Any) -> Callable[[Command], Command]:
    """An option that can also be set in the environment: `--data-dir` as CLASHLOG_DATA_DIR."""
    variable = "CLASHLOG_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, envvar=variable, show_envvar=True, **{"show_default": True, **details})


data_dir = setting(
    "--data-dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default=default_folder,
    show_default="~/.local/share/clashlog",
    callback=lambda _context, _option, path: DataFolder(path),
    help="Holds the operator key and the private Redis.",
)
redis_url = setting("--redis-url", metavar="URL", help="A Redis of your own, in place of the private one.")
redis_cluster = setting("--redis-cluster", is_flag=True, help="The URL names one node of a Redis Cluster.")


def _address(_context: click.Context, _option: click.Parameter, url: str) -> str:
    """Check a service's URL. httpx lets a port over 65535 wrap round, and would send the key there."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if url.isprintable() and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url
    raise click.BadParameter("Give the service's address, such as http://127.0.0.1:8000.")


def _current_key(_context: click.Context, _option: click.Parameter, keys: str | None) -> str | None:
    """The first of the keys given, which is the current one. During a rotation there are several."""
    if keys is None:
        return None
    key = keys.partition(",")[0].strip()
    if not (key and key.isascii() and key.isprintable()):
        raise click.BadParameter("A key is made of visible ASCII characters.")
    return key


url = setting(
    "--url", default="http://127.0.0.1:8000", callback=_address, help="Where the service is running."
)


def key(**details: Any) -> Callable[[Command], Command]:
    """The `--key` option, which can also be set as CLASHLOG_API_KEY."""
    return click.option(
        "--key", envvar="CLASHLOG_API_KEY", show_envvar=True, callback=_current_key, **details
    )


def combat_id(text: str) -> str:
    """Check that an argument is a combat's or a campaign's id."""
    if not LOG_ID.fullmatch(text):
        raise ValueError("A combat's id is 20 hexadecimal digits. A campaign's has `campaign-` before them.")
    return text
